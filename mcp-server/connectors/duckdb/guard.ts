import type { DuckDBConnection } from "@duckdb/node-api";
import { AskliteError } from "@/core/contract/errors";
import { createUnknownNameError } from "@/core/contract/similar-names";
import type { TableSchema } from "../connection";
import { createEmptySqlError, createMultipleStatementsError } from "../statement-errors";
import { walkObjects } from "./json-tree";
import { readText } from "./session";

/** The fields of DuckDB's syntax tree that Asklite reads. */
export interface SyntaxNode {
  type?: string;
  class?: string;
  table_name?: string;
  schema_name?: string;
  catalog_name?: string;
  /** A parameter's name, or its position from 1. */
  identifier?: string;
  function_name?: string;
  function?: SyntaxNode;
  cte_map?: { map?: { key: string }[] };
  /** In bytes. */
  query_location?: number;
  query_location_length?: number;
}

type ParseResult = { error: true; error_type: string; error_message: string } | { error: false; statements?: object[] };

/** The others read files, run SQL that is given as text, report paths or stored values, or change the instance. */
const allowedTableFunctions = new Set(
  "range generate_series unnest repeat json_each json_tree pg_timezone_names".split(" "),
);
const bannedFunctions = new Set(["current_setting", "json_serialize_plan", "write_log", "nextval", "setval"]);
const allowedSchemaViews = new Set(["schemata", "tables", "columns", "table_constraints", "key_column_usage"]);
const queryNodeTypes = /^(?:SELECT|SET_OPERATION|RECURSIVE_CTE|CTE)_NODE$/;

function createNotReadOnlyError(message: string): AskliteError {
  return new AskliteError("not_read_only", message, "A DuckDB or Parquet source takes one SELECT, and is read-only.");
}

/** Every node of `sql`, as DuckDB itself parses it. Throws unless it is one SELECT statement. */
export async function parseSelect(connection: DuckDBConnection, sql: string): Promise<SyntaxNode[]> {
  const serialize = "SELECT system.main.json_serialize_sql($1::VARCHAR, skip_null := true, skip_empty := true)";
  const result: ParseResult = JSON.parse(await readText(connection, serialize, sql));
  if (result.error && result.error_type === "parser") throw new AskliteError("sql_error", result.error_message);
  if (result.error) {
    const isPivot = /\bpivot\b/i.test(sql);
    throw createNotReadOnlyError(
      isPivot ? "PIVOT needs its values in an IN list." : "This is not one SELECT statement.",
    );
  }
  const { statements = [] } = result;
  if (statements.length === 0) throw createEmptySqlError();
  if (statements.length > 1) throw createMultipleStatementsError();
  return [...walkObjects<SyntaxNode>(statements)];
}

/** In lower case. */
export function listCteNames(nodes: SyntaxNode[]): string[] {
  return nodes.flatMap(({ cte_map }) => cte_map?.map ?? []).map(({ key }) => key.toLowerCase());
}

/** Throws unless the statement only reads `tables`. The sandbox would let it write to a source's own path. */
export function guardRead(nodes: SyntaxNode[], tables: Pick<TableSchema, "name" | "id">[]): void {
  const knownNames = new Set([...tables.map(({ id }) => id.name.toLowerCase()), ...listCteNames(nodes)]);
  for (const { type, table_name: table = "", schema_name: schema, function_name: name = "", function: call } of nodes) {
    if (typeof type !== "string") continue;
    if (type.endsWith("_NODE") && !queryNodeTypes.test(type)) {
      throw createNotReadOnlyError(`${type.split("_")[0]} is not a reading statement.`);
    }
    const tableFunction = type === "TABLE_FUNCTION" ? (call?.function_name ?? "").toLowerCase() : undefined;
    if (
      (tableFunction !== undefined && !allowedTableFunctions.has(tableFunction)) ||
      bannedFunctions.has(name.toLowerCase())
    ) {
      throw createNotReadOnlyError(`${tableFunction ?? name} is not allowed.`);
    }
    if (type !== "BASE_TABLE") continue;
    const names = schema?.toLowerCase() === "information_schema" ? allowedSchemaViews : knownNames;
    if (!names.has(table.toLowerCase())) {
      throw createUnknownNameError(
        "table",
        table,
        tables.map((candidate) => candidate.name),
      );
    }
  }
}
