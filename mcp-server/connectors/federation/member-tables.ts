import { AskliteError } from "@/core/contract/errors";
import { quoteTableId } from "@/core/sql/dialect";
import type { TableId } from "@/core/sql/select-query";
import type { Connection, DatabaseLocation, EngineValue, TableSchema } from "../connection";

/** A member's table or view. `name` and `id` are those that it has in the federation. */
export interface MemberTable extends Pick<TableSchema, "name" | "id"> {
  schema: TableSchema;
  location: DatabaseLocation;
  connection: Connection;
}

/** DuckDB resolves these to its own catalogs and schemas. */
const reservedIds = /^(?:system|temp|information_schema|pg_catalog)$/i;

export function validateMemberId(id: string): void {
  if (!reservedIds.test(id)) return;
  const message = `The id ${id} is reserved in DuckDB, so this source cannot be queried with others.`;
  throw new AskliteError("invalid_request", message, "Add its file under another name.");
}

/** The name and id in a federation of a member's table. */
export function qualifyTable(memberId: string, name: string): { name: string; id: TableId } {
  return { name: `${memberId}.${name}`, id: { schema: memberId, name } };
}

/** The structure of a member's table, with every table name in it qualified. */
export function qualifySchema(memberId: string, schema: TableSchema): TableSchema {
  const qualify = <Reference extends { table: string }>(reference: Reference): Reference => ({
    ...reference,
    table: qualifyTable(memberId, reference.table).name,
  });
  return {
    ...schema,
    ...qualifyTable(memberId, schema.name),
    // It is in the member's dialect.
    definition: undefined,
    foreignKeys: schema.foreignKeys.map((key) => ({ ...key, from: qualify(key.from), to: qualify(key.to) })),
    columns: schema.columns.map(({ dependsOn, typeOrigin, ...column }) => ({
      ...column,
      dependsOn: dependsOn?.map(qualify),
      typeOrigin: typeOrigin && qualify(typeOrigin),
    })),
  };
}

/** The table's name in its member's dialect. */
export function quoteMemberTable({ schema: { id }, connection }: MemberTable): string {
  return quoteTableId(connection.dialect, id);
}

/** Runs a statement of one row on the table's member. */
export async function selectMemberRow({ connection }: MemberTable, sql: string): Promise<EngineValue[]> {
  const batches = await Array.fromAsync(connection.executeRead({ sql }, { isGenerated: true }));
  return batches.flatMap(({ rows }) => rows)[0] ?? [];
}
