import type { Database } from "better-sqlite3";
import { getKeyword, type SqlToken, tokenizeSql, unquoteToken } from "@/core/sql/sql-tokens";
import { listTables, type TableEntry } from "./tables";

/** Identifiers and tables that a statement references, including through views. */
export interface StatementReferences {
  /** In lower case. */
  words: Set<string>;
  /** Each stored table, by the lower-case names under which a plan may show it: its own and its aliases. */
  tables: Map<string, string>;
}

/** A statement's plan, with one line for each step, indented by its depth. */
export function readQueryPlan(database: Database, sql: string, bindings: unknown[]): string[] {
  type Step = { id: number; parent: number; detail: string };
  const steps = database.prepare<unknown[], Step>(`EXPLAIN QUERY PLAN ${sql}`).all(...bindings);
  const depths = new Map<number, number>();
  return steps.map(({ id, parent, detail }) => {
    const depth = (depths.get(parent) ?? -1) + 1;
    depths.set(id, depth);
    return "  ".repeat(depth) + detail;
  });
}

/** Lists the table of each full scan in `plan`. Building an automatic index counts as a full scan. */
export function findFullScans(plan: string[], { tables }: StatementReferences): string[] {
  const scan = /^\s*(?:SCAN (.+?)(?: EXISTS)?(?: USING .*| LEFT-JOIN)?|SEARCH (.+?)(?: EXISTS)? USING AUTOMATIC .*)$/s;
  return plan.flatMap((step) => {
    const [, scanned, indexed] = scan.exec(step) ?? [];
    const name = (scanned ?? indexed ?? "").toLowerCase();
    return tables.get(name) ?? tables.get(name.replace(/^main\./, "")) ?? [];
  });
}

export function findStatementReferences(
  database: Database,
  statement: SqlToken[],
  tables: TableEntry[] = listTables(database),
): StatementReferences {
  const byName = new Map(tables.map((table) => [table.name.toLowerCase(), table]));
  const references: StatementReferences = { words: new Set(), tables: new Map() };
  const tokenLists = [statement];
  for (const tokens of tokenLists) {
    for (const [index, token] of tokens.entries()) {
      const word = unquoteToken(token).toLowerCase();
      const table = byName.get(word);
      // SQLite also accepts a string as a table's name.
      if (token.kind !== "word" && token.kind !== "name" && !(token.kind === "string" && table)) continue;
      if (table?.kind === "view" && !references.words.has(word)) tokenLists.push(tokenizeSql(table.sql));
      references.words.add(word);
      if (table?.kind !== "table") continue;
      const alias = tokens[getKeyword(tokens[index + 1]) === "AS" ? index + 2 : index + 1];
      references.tables.set(word, table.name);
      if (alias) references.tables.set(unquoteToken(alias).toLowerCase(), table.name);
    }
  }
  return references;
}
