import type { Database } from "better-sqlite3";
import { formatAnnotationComment, importAnnotations } from "@/core/contract/import-annotations";
import { tokenizeSql, unquoteToken } from "@/core/sql/sql-tokens";
import type { PlannedColumn } from "./table-scanner";

/** The annotations that one appended cell is enough to add to its column. */
const appendedAnnotations: string[] = [importAnnotations.missingFormulaValues, importAnnotations.severalCurrencies];

/** Adds the warnings about appended rows to the comments in the DDL of the table `name` in `target`. */
export function annotateTable(db: Database, name: string, tableAnnotations: string[], columns: PlannedColumn[]): void {
  rewriteTableSql(db, name, (original) => {
    let sql = insertAnnotations(original, undefined, tableAnnotations);
    for (const { name, annotations = [] } of columns) {
      const warnings = annotations.filter((text) => appendedAnnotations.includes(text));
      sql = insertAnnotations(sql, name, warnings);
    }
    return sql;
  });
}

/** Returns the DDL of the table `name` in `target`, or an empty string if there is no such table. */
export function readTableSql(db: Database, name: string): string {
  const sql = "SELECT sql FROM target.sqlite_schema WHERE type = 'table' AND name = ? COLLATE NOCASE";
  return db.prepare<[string], string>(sql).pluck().get(name) ?? "";
}

/** ALTER TABLE cannot edit a comment, so this follows SQLite's procedure for schema changes that do not affect stored rows. */
export function rewriteTableSql(db: Database, name: string, editComments: (sql: string) => string): void {
  const original = readTableSql(db, name);
  const sql = editComments(original);
  if (sql === original) return;

  const schemaVersion = db.pragma("target.schema_version", { simple: true }) as number;
  db.unsafeMode(true).pragma("writable_schema = ON");
  db.prepare("UPDATE target.sqlite_schema SET sql = ? WHERE type = 'table' AND name = ?").run(sql, name);
  db.exec(`PRAGMA target.schema_version = ${schemaVersion + 1}; PRAGMA writable_schema = RESET`).unsafeMode(false);
}

/** Inserts a comment after the name of `column`, or after the opening parenthesis for the table itself. */
function insertAnnotations(sql: string, column: string | undefined, texts: string[]): string {
  if (texts.length === 0) return sql;
  let depth = 0;
  const anchor = tokenizeSql(sql).find((token, index, tokens) => {
    depth += Number(token.text === "(") - Number(token.text === ")");
    if (column === undefined) return depth === 1;
    const startsDefinition = depth === 1 && /^[(,]$/.test(tokens[index - 1]?.text ?? "");
    return startsDefinition && unquoteToken(token).toLowerCase() === column.toLowerCase();
  });
  if (!anchor) return sql;
  const [restOfLine = ""] = sql.slice(anchor.end).split("\n", 1);
  const comment = formatAnnotationComment(texts.filter((text) => !restOfLine.includes(text)));
  return sql.slice(0, anchor.end) + comment + sql.slice(anchor.end);
}
