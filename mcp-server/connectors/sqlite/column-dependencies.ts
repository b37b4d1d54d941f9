import type { Database } from "better-sqlite3";
import { findByName } from "@/core/contract/similar-names";
import { findClosingParenthesis } from "@/core/sql/parentheses";
import { quoteIdentifier } from "@/core/sql/quote";
import { getKeyword, tokenizeSql, unquoteToken } from "@/core/sql/sql-tokens";
import type { TableSchema } from "../connection";
import { traceStatement } from "./lineage";
import type { TableEntry } from "./tables";
import { splitTableDefinition } from "./tables";

type ColumnDependencies = Pick<TableSchema["columns"][number], "dependsOn" | "typeOrigin">;

/** For each of `columns` that is generated, the columns that it is computed from, directly or indirectly. */
export function findGeneratedDependencies(
  table: TableEntry,
  columns: { name: string; hidden: number }[],
): ColumnDependencies[] {
  if (columns.every(({ hidden }) => hidden === 0)) return [];
  const operands = splitTableDefinition(table.sql).map((definition) => {
    const index = definition.findIndex((token, at) => getKeyword(token) === "AS" && definition[at + 1]?.text === "(");
    const expression = index < 0 ? [] : definition.slice(index + 1, findClosingParenthesis(definition, index + 1));
    return expression.flatMap((token) => findByName(columns, unquoteToken(token)) ?? []);
  });
  return columns.map(({ hidden }, index) => {
    if (hidden === 0) return {};
    const dependencies = new Set(operands[index]);
    // Iterating a Set also visits the entries that are added meanwhile.
    for (const column of dependencies) {
      for (const operand of operands[columns.indexOf(column)] ?? []) dependencies.add(operand);
    }
    return { dependsOn: [...dependencies].map(({ name }) => ({ table: table.name, column: name })) };
  });
}

/** A column that is not copied from one stored column may depend on any column that the view reads. */
export function findViewDependencies(database: Database, view: string, tables: TableEntry[]): ColumnDependencies[] {
  const sql = `SELECT * FROM ${quoteIdentifier(view)}`;
  const { reads, outputs } = traceStatement(database, sql, tokenizeSql(sql), tables);
  return database
    .prepare(sql)
    .columns()
    .map(({ table, column }, index) => {
      const origin = outputs[index]?.origin;
      return { dependsOn: origin ? [origin] : reads, typeOrigin: table && column ? { table, column } : undefined };
    });
}
