import { createHash } from "node:crypto";
import { mysqlDialect } from "@/core/sql/dialects/mysql";
import type { CatalogRows, TableRow } from "../network/build-catalog";

export type RunSql = <Row>(sql: string, values?: unknown[]) => Promise<Row[]>;

interface KeyColumnRow extends TableRow {
  name: string;
  column: string | null;
}

/** Each row of `information_schema` that describes the schemas. None of these queries opens a table's statistics. */
function buildCatalogSql(
  schemas: string[],
): Record<"tables" | "views" | "columns" | "indexes" | "foreignKeys" | "routines", string> {
  const list = `(${schemas.map(mysqlDialect.formatLiteral).join(", ")})`;
  const selectFrom = (view: string, items: string): string =>
    `SELECT table_schema AS \`schema\`, table_name AS \`table\`, ${items} FROM information_schema.${view} WHERE table_schema IN ${list}`;
  return {
    tables: `${selectFrom("tables", "table_type AS type, table_comment AS comment")} AND table_type <> 'SEQUENCE' ORDER BY 1, 2`,
    views: `${selectFrom("views", "view_definition AS definition")} ORDER BY 1, 2`,
    columns: `${selectFrom(
      "columns",
      `column_name AS name, column_type AS type, is_nullable AS nullable, column_comment AS comment,
        generation_expression AS expression`,
    )} ORDER BY 1, 2, ordinal_position`,
    indexes: `${selectFrom("statistics", "index_name AS name, column_name AS `column`, non_unique AS nonUnique")}
      ORDER BY 1, 2, 3, seq_in_index`,
    foreignKeys: `${selectFrom(
      "key_column_usage",
      `constraint_name AS name, column_name AS \`column\`, referenced_table_schema AS targetSchema,
        referenced_table_name AS targetTable, referenced_column_name AS targetColumn`,
    )} AND referenced_table_name IS NOT NULL ORDER BY 1, 2, 3, ordinal_position`,
    routines: `SELECT routine_name AS name, coalesce(routine_definition, '') AS body FROM information_schema.routines
      WHERE routine_type = 'FUNCTION' AND routine_schema <> 'sys' ORDER BY 1, 2`,
  };
}

/** A hash of the columns, indexes, view definitions and routine bodies. */
export async function readSchemaVersion(run: RunSql, schemas: string[]): Promise<string> {
  const { columns, views, indexes, routines } = buildCatalogSql(schemas);
  const hash = createHash("sha256");
  for (const sql of [columns, views, indexes, routines]) hash.update(JSON.stringify(await run(sql)));
  return hash.digest("hex");
}

function groupKeyColumns<Row extends KeyColumnRow>(rows: Row[]): (Row & { columns: string[]; rows: Row[] })[] {
  const groups = Map.groupBy(rows, ({ schema, table, name }) => JSON.stringify([schema, table, name]));
  return [...groups.values()]
    .filter((group) => group.every(({ column }) => column !== null))
    .map((group) => ({ ...(group[0] as Row), columns: group.map(({ column }) => column as string), rows: group }));
}

function parseEnumValues(type: string): string[] | undefined {
  if (!type.startsWith("enum(")) return undefined;
  return [...type.matchAll(/'((?:[^']|'')*)'/g)].map(([, value = ""]) => value.replaceAll("''", "'"));
}

export async function readCatalog(run: RunSql, schemas: string[]): Promise<CatalogRows> {
  const sql = buildCatalogSql(schemas);
  const tables = await run<TableRow & { type: string; comment: string }>(sql.tables);
  const views = await run<TableRow & { definition: string }>(sql.views);
  const columns = await run<TableRow & Record<"name" | "type" | "nullable" | "comment" | "expression", string>>(
    sql.columns,
  );
  const indexes = await run<KeyColumnRow & { nonUnique: unknown }>(sql.indexes);
  const foreignKeys = await run<KeyColumnRow & Record<"targetSchema" | "targetTable" | "targetColumn", string>>(
    sql.foreignKeys,
  );
  return {
    defaultSchema: schemas[0] ?? "",
    tables: tables.map(({ schema, table, type, comment }) => {
      const isView = type === "VIEW";
      const definition = views.find((view) => view.schema === schema && view.table === table)?.definition;
      return { schema, table, isView, isComputed: isView, comment: isView ? undefined : comment, definition };
    }),
    columns: columns.map(({ nullable, type, ...column }) => {
      const allowed = parseEnumValues(type);
      return { ...column, type: allowed ? "enum" : type, allowed, notNull: nullable === "NO" };
    }),
    indexes: groupKeyColumns(indexes).map((index) => ({
      ...index,
      unique: Number(index.nonUnique) === 0,
      isPrimary: index.name === "PRIMARY",
    })),
    foreignKeys: groupKeyColumns(foreignKeys).map((key) => ({
      ...key,
      target: { schema: key.targetSchema, table: key.targetTable },
      targetColumns: key.rows.map(({ targetColumn }) => targetColumn),
    })),
    routines: await run(sql.routines),
    unlistedNames: [],
  };
}
