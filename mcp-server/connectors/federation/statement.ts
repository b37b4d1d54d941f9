import { AskliteError } from "@/core/contract/errors";
import type { Lineage } from "@/core/contract/lineage";
import { createUnknownNameError } from "@/core/contract/similar-names";
import { duckdbDialect } from "@/core/sql/dialects/duckdb";
import type { CompiledQuery, ConnectOptions, QueryPlan, ReadOptions, RowBatch } from "../connection";
import { DuckdbConnection } from "../duckdb/connector";
import { registerFunctions } from "../duckdb/functions";
import { guardRead, listCteNames, parseSelect, type SyntaxNode } from "../duckdb/guard";
import { bindParameters, replaceParameters } from "../duckdb/parameters";
import { openSandbox, type Sandbox } from "../duckdb/sandbox";
import { validateSqlText } from "../statement-errors";
import { resolveColumnTypes } from "./column-types";
import { InputTable, stagingCatalog } from "./input-table";
import { loadInputs } from "./load-inputs";
import type { MemberTable } from "./member-tables";
import { listScans } from "./scan-plan";

/** Lists the tables of the members that `isNeeded` accepts, by their ids. */
export type ListMemberTables = (isNeeded: (memberId: string) => boolean) => Promise<MemberTable[]>;

/** One statement, in a DuckDB instance of its own that holds only the tables that it names. */
export class FederatedStatement implements Disposable {
  private readonly duckdb: DuckdbConnection;
  private inputs: InputTable[] = [];

  private constructor(
    private readonly sandbox: Sandbox,
    private readonly query: CompiledQuery,
    private readonly options: ConnectOptions,
  ) {
    this.duckdb = new DuckdbConnection({ ...sandbox, paths: [], parquetTables: [] }, options);
  }

  static async open(query: CompiledQuery, options: ConnectOptions): Promise<FederatedStatement> {
    // The default catalog, `memory`, would conflict with a member of that id.
    const sandbox = await openSandbox(options, [], async (connection) => {
      await connection.run(`ATTACH ':memory:' AS asklite_federation; ATTACH ':memory:' AS ${stagingCatalog};
        USE asklite_federation; DETACH memory; SET allowed_configs = ['disabled_optimizers']`);
      registerFunctions(connection);
    });
    return new FederatedStatement(sandbox, query, options);
  }

  /** Guards the statement, declares its tables, and finds what it needs from each. It fetches no rows. */
  async plan(listTables: ListMemberTables, { maxRows, isGenerated }: ReadOptions, needsValues: boolean): Promise<void> {
    const { sql } = this.query;
    validateSqlText(sql, this.options.limits, isGenerated);
    const nodes = await parseSelect(this.sandbox.connection, sql);
    const tables = await findNamedTables(nodes, listTables);
    const text = sql.toLowerCase();
    const hasWildcard = nodes.some((node) => node.class === "STAR");
    const planScans = async (shouldInspect: (column: string) => boolean): Promise<boolean> => {
      await this.declareInputs(tables, shouldInspect);
      await this.assignScans(nodes, needsValues, maxRows);
      return this.inputs.every(({ columns, types }) => columns.every((name) => !types.get(name)?.isProvisional));
    };
    // A statement can also read a column without naming it, as in a natural join.
    const isPlanned = !hasWildcard && (await planScans((name) => text.includes(name.toLowerCase())).catch(() => false));
    if (!isPlanned) await planScans(() => true);
  }

  async *execute(options: ReadOptions): AsyncGenerator<RowBatch> {
    await loadInputs(this.sandbox.connection, this.listReadInputs());
    yield* this.duckdb.executeRead(this.query, options);
  }

  async explain(): Promise<QueryPlan> {
    const inputs = this.listReadInputs();
    const plan = inputs.map((input) => `FETCH ${input.table.name}: ${input.compileFetch(input.compileCondition())}`);
    const unfiltered = inputs.filter((input) => !input.compileCondition());
    return { plan, full_scans: unfiltered.map(({ table }) => table.name), indexes: [] };
  }

  async traceLineage(): Promise<Lineage> {
    const { reads, outputs } = await this.duckdb.traceLineage(this.query);
    const qualify = ({ table, column }: Lineage["reads"][number]): Lineage["reads"] => {
      // DuckDB omits the schema `main`, which is also a valid member id.
      const input = [table, `main.${table}`].map((name) => this.findInput(name)).find(Boolean);
      return column === input?.table.schema.rowId ? [] : [{ table: input?.table.name ?? table, column }];
    };
    return {
      reads: reads.flatMap(qualify),
      outputs: outputs.map(({ name, origin }) => ({ name, origin: origin && qualify(origin)[0] })),
    };
  }

  [Symbol.dispose](): void {
    this.sandbox[Symbol.dispose]();
  }

  private findInput(name: string): InputTable | undefined {
    return this.inputs.find(({ table }) => table.name.toLowerCase() === name.toLowerCase());
  }

  private listReadInputs(): InputTable[] {
    return this.inputs.filter(({ scans }) => scans.length > 0);
  }

  private async declareInputs(tables: MemberTable[], shouldInspect: (column: string) => boolean): Promise<void> {
    this.inputs = [];
    for (const table of tables) {
      const { rowId, error } = table.schema;
      if (error) throw new AskliteError("sql_error", `${table.name} cannot be read: ${error}`);
      if (this.findInput(table.name)) {
        const message = `Two tables are named ${table.name} apart from letter case, which DuckDB ignores.`;
        throw new AskliteError("invalid_request", message, "Query their source alone.");
      }
      const types = await resolveColumnTypes(table, shouldInspect);
      if (rowId && new RegExp(`\\b${rowId}\\b`, "i").test(this.query.sql))
        types.set(rowId, { name: "BIGINT", isComparable: true });
      const input = new InputTable(table, types, this.sandbox.connection, this.options.limits);
      await input.declare();
      this.inputs.push(input);
    }
  }

  /** Without `needsValues`, the parameters have no values, so the scans show only the columns. */
  private async assignScans(nodes: SyntaxNode[], needsValues: boolean, maxRows?: number): Promise<void> {
    const { connection } = this.sandbox;
    const { sql, params = [] } = this.query;
    const boundSql = replaceParameters(sql, nodes, (name) => (needsValues ? formatParameter(params, name) : "NULL"));
    {
      using statement = await connection.prepare(needsValues ? sql : boundSql);
      if (needsValues) bindParameters(statement, params);
    }
    const scans = await listScans(connection, boundSql, maxRows);
    for (const scan of scans ?? []) this.findInput(scan.table)?.scans.push(scan);
    for (const input of scans ? [] : this.inputs) {
      input.scans = [{ table: input.table.name, columns: [...input.types.keys()], filters: [], joinKeys: [] }];
    }
  }
}

/** A literal of the type that `bindParameters` gives the value. */
function formatParameter(params: NonNullable<CompiledQuery["params"]>, name: string): string {
  const value = (Array.isArray(params) ? params[Number(name) - 1] : (params[name] ?? params[`$${name}`])) ?? null;
  if (typeof value !== "number") return duckdbDialect.formatLiteral(value);
  return `('${value}'::${Number.isSafeInteger(value) ? "BIGINT" : "DOUBLE"})`;
}

/** The tables that a statement names. A member that it does not name is not contacted, unless a name is unknown. */
async function findNamedTables(nodes: SyntaxNode[], listTables: ListMemberTables): Promise<MemberTable[]> {
  const references = nodes
    .filter(({ type }) => type === "BASE_TABLE")
    .map((node) => [node.catalog_name, node.schema_name, node.table_name].filter(Boolean).join(".").toLowerCase());
  const isPrefix = (memberId: string): boolean =>
    references.some((name) => name.startsWith(`${memberId.toLowerCase()}.`));
  const tables = (await listTables(isPrefix)).filter(({ name }) => references.includes(name.toLowerCase()));
  const knownNames = new Set([...listCteNames(nodes), ...tables.map(({ name }) => name.toLowerCase())]);
  const unknownName = references.find((name) => !knownNames.has(name));
  if (unknownName === undefined) {
    guardRead(
      nodes,
      tables.flatMap((table) => [table, table.schema]),
    );
    return tables;
  }
  const names = (await listTables(() => true)).map(({ name }) => name);
  const qualifiedNames = names.filter((name) => name.toLowerCase().endsWith(`.${unknownName}`));
  if (qualifiedNames.length === 0) throw createUnknownNameError("table", unknownName, names);
  const hint = `Tables are named id.table: ${qualifiedNames.join(", ")}.`;
  throw new AskliteError("unknown_table", `No table named ${unknownName}.`, hint);
}
