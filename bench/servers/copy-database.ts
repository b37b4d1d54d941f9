import Database from "better-sqlite3";
import { parseServerUrl } from "@/core/contract/server-address";
import { getDialectByName } from "@/core/sql/dialect-registry";
import { quoteIdentifier } from "@/core/sql/quote";
import type { SqlValue } from "@/core/sql/select-query";
import { executeAsSuperuser } from "@/test/servers/databases";

type Engine = ReturnType<typeof parseServerUrl>["engine"];

const rowsPerInsert = 1_000;

/** The native type that holds all of a column's values. */
function inferType(values: unknown[], engine: Engine): string {
  const present = values.filter((value) => value !== null);
  const matches = (pattern: RegExp): boolean =>
    present.length > 0 && present.every((value) => pattern.test(String(value)));
  if (present.length > 0 && present.every(Number.isInteger)) return "BIGINT";
  if (present.length > 0 && present.every((value) => typeof value === "number")) return "DOUBLE PRECISION";
  if (matches(/^\d{4}-\d\d-\d\d$/)) return "DATE";
  if (matches(/^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d$/)) return engine === "mysql" ? "DATETIME" : "TIMESTAMP(0)";
  return present.every((value) => String(value).length <= 200)
    ? "VARCHAR(200)"
    : engine === "trino"
      ? "VARCHAR"
      : "TEXT";
}

/** A query that returns `rows`, for an INSERT into columns of `types`. */
function formatRowSource(rows: SqlValue[][], types: string[], engine: Engine): string {
  const { formatLiteral } = getDialectByName(engine);
  const textRows = rows.map((row) => row.map((value) => (value === null ? null : String(value))));
  if (engine !== "trino") return `VALUES ${textRows.map((row) => `(${row.map(formatLiteral)})`)}`;
  // Trino takes minutes to plan a long VALUES list.
  const cells = types.map((type, index) => `CAST(cells[${index + 1}] AS ${type})`);
  const json = `json_parse(${formatLiteral(JSON.stringify(textRows))})`;
  return `SELECT ${cells} FROM UNNEST(CAST(${json} AS array(array(varchar)))) AS batch(cells)`;
}

/** Copies a SQLite file's tables and keys into the empty database at `url`. Binary values become NULL. */
export async function copyDatabase(path: string, url: string): Promise<void> {
  const { engine } = parseServerUrl(url);
  const { quoteIdentifier: quote } = getDialectByName(engine);
  const source = new Database(path, { readonly: true });
  const list = <Row>(sql: string, ...params: string[]): Row[] => source.prepare<string[], Row>(sql).all(...params);
  const tables = list<{ name: string }>(
    "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*'",
  );
  for (const { name } of tables) {
    const columns = list<{ name: string; pk: number }>("SELECT name, pk FROM pragma_table_info(?)", name);
    const rows = (
      source
        .prepare(`SELECT * FROM ${quoteIdentifier(name)}`)
        .raw()
        .all() as unknown[][]
    ).map((row) => row.map((value) => (value instanceof Uint8Array ? null : (value as SqlValue))));
    const types = columns.map((_, index) =>
      inferType(
        rows.map((row) => row[index]),
        engine,
      ),
    );
    const definitions = columns.map((column, index) => `${quote(column.name)} ${types[index]}`);
    const key = columns.filter(({ pk }) => pk > 0).map((column) => quote(column.name));
    if (key.length > 0 && engine !== "trino") definitions.push(`PRIMARY KEY (${key})`);
    const statements = [`CREATE TABLE ${quote(name)} (${definitions})`];
    for (let start = 0; start < rows.length; start += rowsPerInsert) {
      const batch = rows.slice(start, start + rowsPerInsert);
      statements.push(`INSERT INTO ${quote(name)} ${formatRowSource(batch, types, engine)}`);
    }
    await executeAsSuperuser(url, ...statements);
  }
  for (const { name } of engine === "trino" ? [] : tables) {
    const keys = list<Record<"table" | "from" | "to", string>>("SELECT * FROM pragma_foreign_key_list(?)", name);
    for (const { table, from, to } of keys) {
      const sql = `ALTER TABLE ${quote(name)} ADD FOREIGN KEY (${quote(from)}) REFERENCES ${quote(table)} (${quote(to ?? from)})`;
      // SQLite allows keys that a server rejects, such as one between different types.
      await executeAsSuperuser(url, sql).catch(() => {});
    }
  }
  if (engine === "postgres") await executeAsSuperuser(url, "ANALYZE");
  source.close();
}
