import type { Database } from "better-sqlite3";
import type { Limits } from "@/core/contract/limits";
import type { Lineage } from "@/core/contract/lineage";
import { getKeyword, isWrite, type SqlToken } from "@/core/sql/sql-tokens";
import { findColumnReads } from "./column-reads";
import { guardRead, guardWrite } from "./guard";
import { bindParameters } from "./parameters";
import { sliceSqlByTokens } from "./prepare";
import { findStatementReferences } from "./query-plan";
import { listTables, type TableEntry } from "./tables";

/** SQLite reports only one arm of these as a column's origin. */
const compoundKeywords = ["union", "intersect", "except", "values"];

/** Compiles a caller's reading or writing statement without running it. */
export function traceLineage(database: Database, sql: string, limits: Limits): Lineage {
  const tokens = (isWrite(sql) ? guardWrite : guardRead)(sql, limits);
  return traceStatement(database, sql, tokens, listTables(database));
}

/** SQLite's implementation of `Lineage`. */
export function traceStatement(database: Database, sql: string, tokens: SqlToken[], tables: TableEntry[]): Lineage {
  const text = sliceSqlByTokens(sql, tokens);
  const statement = database.prepare(text);
  const columns = statement.reader ? statement.columns() : [];
  if (["EXPLAIN", "PRAGMA"].includes(getKeyword(tokens[0]))) {
    return { reads: [], outputs: columns.map(({ name }) => ({ name })) };
  }
  const { words } = findStatementReferences(database, tokens, tables);
  const isCompound = compoundKeywords.some((keyword) => words.has(keyword));
  // The bytecode does not name virtual tables.
  const virtualTables = tables.filter(({ kind, name }) => kind === "virtual" && words.has(name.toLowerCase()));
  return {
    reads: findColumnReads(database, text, bindParameters(tokens, undefined), virtualTables),
    outputs: columns.map(({ name, table, column }) => ({
      name,
      origin: table && column && !isCompound ? { table, column } : undefined,
    })),
  };
}
