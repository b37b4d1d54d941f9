import type { Database } from "better-sqlite3";
import { quoteIdentifier } from "@/core/sql/quote";

/** A collation that is not built in, or the expression of a generated column. */
const applicationDefinition = /\bCOLLATE\b(?!\W*(?:BINARY|NOCASE|RTRIM)\b)|\bAS\s*\(/i;
const missingCollation = /^no such collation sequence: (.*)/s;

/** Empty for a statement that compiles. */
export function getCompileError(database: Database, sql: string): string {
  try {
    database.prepare(sql);
    return "";
  } catch (error) {
    return (error as Error).message;
  }
}

export function isMissingDefinitionError(message: string): boolean {
  return missingCollation.test(message) || /^(?:unknown|no such) function\b/.test(message);
}

/**
 * Shadows with a TEMP view each table that needs a collation or a function of the application that created it. The
 * view compares text with a built-in collation, and omits the generated columns that cannot be computed. Returns
 * whether it created any.
 */
export function createShadowTables(database: Database): boolean {
  const definitions = database
    .prepare<[], { table: string; sql: string }>(
      `SELECT tbl_name AS "table", sql FROM sqlite_schema
      WHERE type IN ('table', 'index') AND rootpage > 0 AND (sql LIKE '%collate%' OR sql LIKE '%(%as%(%')`,
    )
    .all();
  const tables = new Set(definitions.filter(({ sql }) => applicationDefinition.test(sql)).map(({ table }) => table));
  return [...tables].filter((table) => createShadowTable(database, table)).length > 0;
}

function createShadowTable(database: Database, table: string): boolean {
  const from = `FROM main.${quoteIdentifier(table)}`;
  const columns = database
    .prepare<[string], string>("SELECT name FROM pragma_table_xinfo(?, 'main')")
    .pluck()
    .all(table)
    .map(quoteIdentifier)
    .map((name) => ({ name, error: getCompileError(database, `SELECT ${name} = '' ${from}`) }));
  const errors = [...columns.map(({ error }) => error), getCompileError(database, `SELECT count(*) ${from}`)];
  if (!errors.some(isMissingDefinitionError)) return false;

  const items = columns.flatMap(({ name, error }) => {
    const [, collation] = missingCollation.exec(error) ?? [];
    if (collation === undefined) return error ? [] : name;
    return `${name} COLLATE ${/no_?case|insensitive|(?:\b|_)ci\b/i.test(collation) ? "NOCASE" : "BINARY"} AS ${name}`;
  });
  // Without a WHERE clause, count(*) reads the smallest index, even one whose collation is unknown.
  const select = `SELECT ${items.join(", ")} ${from} WHERE 1`;
  if (getCompileError(database, select)) return false;
  database.exec(`CREATE TEMP VIEW ${quoteIdentifier(table)} AS ${select}`);
  return true;
}
