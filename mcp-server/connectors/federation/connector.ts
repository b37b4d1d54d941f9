import { createUnknownNameError } from "@/core/contract/similar-names";
import { duckdbDialect } from "@/core/sql/dialects/duckdb";
import type {
  CompiledQuery,
  Connect,
  Connection,
  ConnectOptions,
  DatabaseLocation,
  FederationLocation,
  ReadOptions,
  RowBatch,
} from "../connection";
import { translateDuckdbError } from "../duckdb/errors";
import { type MemberTable, qualifySchema, qualifyTable, validateMemberId } from "./member-tables";
import { FederatedStatement, type ListMemberTables } from "./statement";

/** For runners only. Each statement fetches what it needs from the members, and then runs in DuckDB. */
export async function connect(
  { members }: FederationLocation,
  options: ConnectOptions,
  connectMember: Connect<DatabaseLocation>,
): Promise<Connection> {
  for (const { id } of members) validateMemberId(id);
  const resources = new AsyncDisposableStack();
  // A runner is cancelled by SIGKILL, so a database server has to enforce the timeout itself.
  const memberOptions = { ...options, timeoutMs: options.timeoutMs ?? options.limits.queryTimeoutMs };
  const tablesByMember = new Map<string, Promise<MemberTable[]>>();

  const listMemberTables: ListMemberTables = async (isNeeded) => {
    const neededMembers = members.filter(({ id }) => isNeeded(id));
    const tables = await Array.fromAsync(neededMembers, ({ id, location }) =>
      tablesByMember.getOrInsertComputed(id, async () => {
        const connection = resources.use(await connectMember(location, memberOptions));
        const schemas = await connection.listTables();
        return schemas.map((schema) => ({ ...qualifyTable(id, schema.name), schema, location, connection }));
      }),
    );
    return tables.flat();
  };

  async function planStatement(
    query: CompiledQuery,
    readOptions: ReadOptions,
    needsValues = true,
  ): Promise<FederatedStatement> {
    const statement = await FederatedStatement.open(query, options);
    try {
      await statement.plan(listMemberTables, readOptions, needsValues);
      return statement;
    } catch (error) {
      statement[Symbol.dispose]();
      throw translateDuckdbError(error, options.limits, []);
    }
  }

  const listAllTables = (): Promise<MemberTable[]> => listMemberTables(() => true);

  return {
    dialect: duckdbDialect,
    async *executeRead(query, readOptions = {}): AsyncGenerator<RowBatch> {
      using statement = await planStatement(query, readOptions);
      try {
        yield* statement.execute(readOptions);
      } catch (error) {
        throw translateDuckdbError(error, options.limits, []);
      }
    },
    listTables: async () => (await listAllTables()).map(({ id, schema }) => qualifySchema(id.schema ?? "", schema)),
    listTableNames: async () => (await listAllTables()).map(({ name, id }) => ({ name, id })),
    sampleRows: async ({ name, id }, ...request) => {
      const tables = await listMemberTables((memberId) => memberId === id.schema);
      const table = tables.find((candidate) => candidate.name === name);
      if (!table) throw createUnknownNameError("table", name, []);
      return table.connection.sampleRows(table.schema, ...request);
    },
    getVersion: async () => {
      const connections = new Set((await listAllTables()).map(({ connection }) => connection));
      const versions = await Array.fromAsync(connections, (connection) => connection.getVersion());
      return { schema: versions.map(({ schema }) => schema).join() };
    },
    explainQuery: async (query) => {
      using statement = await planStatement(query, {});
      return await statement.explain();
    },
    traceLineage: async (query) => {
      using statement = await planStatement(query, {}, false);
      return await statement.traceLineage();
    },
    [Symbol.asyncDispose]: () => resources.disposeAsync(),
  };
}
