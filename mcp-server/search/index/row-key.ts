import { decodeKeyValue } from "@/core/sql/dialects/sqlite-lookup";
import { quoteIdentifier } from "@/core/sql/quote";
import type { RowKey } from "@/core/sql/select-query";
import type { Connection } from "../../connectors/connection";
import type { SearchIndexTable } from "../index-table";

/** SQL to encode a row's key as JSON. The table's alias is `base`. */
export interface RowKeySql {
  /** The expression for the current row's key. */
  encode: string;
  /** For reading in key order, a page at a time. A view has no such order. */
  paging?: { orderBy: string; compare(operator: ">" | "<=", json: string): string };
}

/** Without a unique key, a row is identified by all its values. */
export async function resolveRowKey(connection: Connection, table: SearchIndexTable): Promise<RowKey> {
  const { id = { name: table.name }, primaryKey = [], columns } = table;
  const declaredKey = primaryKey.length > 0 ? { columns: primaryKey, isUnique: true } : { columns, isUnique: false };
  return (await connection.findUniqueKey?.(id)) ?? declaredKey;
}

/** In SQLite's dialect. */
export function compileRowKey({ columns, isRowId, isUnique }: RowKey): RowKeySql {
  if (!isRowId) return createCompositeKey(columns, isUnique);
  const column = `base.${columns[0]}`;
  return {
    encode: `CAST(${column} AS TEXT)`,
    paging: { orderBy: column, compare: (operator, json) => `${column} ${operator} CAST(${json} AS INTEGER)` },
  };
}

/** JSON has no BLOB type, so a BLOB is encoded as a one-element hex array. */
function createCompositeKey(names: string[], isUnique: boolean): RowKeySql {
  const columns = names.map((name) => `base.${quoteIdentifier(name)}`);
  const encoded = columns.map((column) => `iif(typeof(${column}) = 'blob', json_array(hex(${column})), ${column})`);
  const orderBy = columns.join(", ");
  const compare = (operator: string, json: string): string =>
    `(${orderBy}) ${operator} (${columns.map((_, index) => decodeKeyValue(json, index)).join(", ")})`;
  return {
    encode: `json_array(${encoded.join(", ")})`,
    paging: isUnique ? { orderBy, compare } : undefined,
  };
}
