import type { Database } from "better-sqlite3";
import { quoteIdentifier, quoteText } from "@/core/sql/quote";
import { tokenizeSql, unquoteToken } from "@/core/sql/sql-tokens";
import { findBannedToken } from "./guard";
import { parseDoubleQuotedName } from "./name-hints";
import { createShadowTables, getCompileError, isMissingDefinitionError } from "./shadow-tables";

const fullTextFunction = /\b(?:match|bm25|highlight|snippet|offsets|matchinfo)\b/i;

/**
 * Shadows with TEMP views the two kinds of valid view that strict settings reject: those with double-quoted string
 * literals, and those that call full-text functions, which only TEMP views may do. Only a TEMP view
 * resolves a name to a shadow table, so a view that needs one is shadowed too.
 */
export function createShadowViews(database: Database): void {
  const views = database
    .prepare<[], { name: string; sql: string }>("SELECT name, sql FROM sqlite_schema WHERE type = 'view'")
    .all();
  const hasShadowTables = createShadowTables(database);
  if (!hasShadowTables && !views.some(({ sql }) => sql.includes('"') || fullTextFunction.test(sql))) return;
  for (const { name, sql } of views) {
    const errorMessage = getViewError(database, name);
    const callsFullText = errorMessage.startsWith("unsafe use of") && fullTextFunction.test(errorMessage);
    const readsShadowTable = hasShadowTables && isMissingDefinitionError(errorMessage);
    if (!callsFullText && !readsShadowTable && parseDoubleQuotedName(errorMessage) === undefined) continue;
    // A TEMP view is trusted like a caller's own SQL, so the same names are banned in it.
    if (!findBannedToken(tokenizeSql(sql)))
      createShadowView(database, name, sql.replace(/^CREATE\s+VIEW\b/i, "CREATE TEMP VIEW"));
  }
}

function createShadowView(database: Database, view: string, sql: string): void {
  if (!sql.startsWith("CREATE TEMP VIEW")) return;
  database.prepare(sql).run();
  const text = parseDoubleQuotedName(getViewError(database, view));
  if (text === undefined) return;
  database.exec(`DROP VIEW temp.${quoteIdentifier(view)}`);
  const rewrittenSql = tokenizeSql(sql)
    .filter((token) => token.text.startsWith('"') && unquoteToken(token) === text)
    .reduceRight((result, { start, end }) => result.slice(0, start) + quoteText(text) + result.slice(end), sql);
  if (rewrittenSql !== sql) createShadowView(database, view, rewrittenSql);
}

/** Empty for a view that works. */
function getViewError(database: Database, view: string): string {
  return getCompileError(database, `SELECT * FROM ${quoteIdentifier(view)}`);
}
