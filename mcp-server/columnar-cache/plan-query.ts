import type { Database } from "better-sqlite3";
import type { Limits } from "@/core/contract/limits";
import { quoteText } from "@/core/sql/quote";
import type { SqlToken } from "@/core/sql/sql-tokens";
import type { CompiledQuery } from "../connectors/connection";
import { type PreparedRead, prepareRead, sliceSqlByTokens } from "../connectors/sqlite/prepare";
import { readQueryPlan } from "../connectors/sqlite/query-plan";
import { getTableStructure, type TableStructure } from "./source-table";
import { parseStatement } from "./syntax/parse-query";
import { type Expression, rejectQuery, type Scalar } from "./syntax/syntax-tree";
import type { StoredTable } from "./translate/scope";
import { type Translation, translateStatement } from "./translate/statement";

interface PlanOptions {
  limits: Limits;
  maxRows: number;
  /** Rejects the query if the table has no copy. */
  describeCopy(table: TableStructure): Omit<StoredTable, keyof TableStructure>;
}

export interface CachePlan extends Translation {
  statement: PreparedRead["statement"];
}

/** A step of SQLite's plan that reads more than the rows with one key. */
const scanPattern = /^\s*(?:SCAN |SEARCH .*(?:AUTOMATIC|ANY\(|[<>]))/;

/** Translates a statement that SQLite accepts. Rejects it unless the cache gives SQLite's result and replaces a large scan. */
export function planQuery(
  database: Database,
  query: CompiledQuery,
  { limits, maxRows, describeCopy }: PlanOptions,
): CachePlan {
  const { statement, tokens, bindings } = prepareRead(database, query, limits);
  const parameters = readParameters(database, tokens, bindings);
  const tree = parseStatement(tokens, (token) => toLiteral(parameters.get(token) ?? null));
  const plan = readQueryPlan(database, sliceSqlByTokens(query.sql, tokens), bindings);
  const tables = new Map<string, StoredTable>();
  const getTable = (name: string): StoredTable =>
    tables.getOrInsertComputed(name, () => {
      const structure = getTableStructure(database, name);
      return { ...structure, ...describeCopy(structure) };
    });
  const translation = translateStatement(
    tree,
    { getTable, evaluate: (sql) => evaluateConstant(database, sql) },
    plan,
    maxRows,
  );
  if (translation.tables.every(({ rowCount }) => rowCount < limits.columnarCacheMinRows))
    rejectQuery("No table is large.");
  if (!plan.some((step) => scanPattern.test(step))) rejectQuery("SQLite finds the rows in an index.");
  return { ...translation, statement };
}

function readParameters(database: Database, tokens: SqlToken[], bindings: unknown[]): Map<SqlToken, Scalar> {
  const parameters = tokens.filter(({ kind }) => kind === "parameter");
  if (parameters.length === 0) return new Map();
  const select = database.prepare<unknown[], Scalar>(`VALUES ${parameters.map(({ text }) => `(${text})`)}`);
  const values = select
    .pluck()
    .safeIntegers()
    .all(...bindings);
  return new Map(parameters.map((token, index) => [token, values[index] ?? null]));
}

function toLiteral(value: Scalar): Expression {
  const sql =
    typeof value === "string" ? quoteText(value) : `(${typeof value === "number" ? value.toExponential() : value})`;
  return { type: "literal", sql, value };
}

function evaluateConstant(database: Database, sql: string): Scalar {
  const value = database.prepare<[], Scalar | Uint8Array>(`SELECT ${sql}`).pluck().safeIntegers().get() ?? null;
  return value instanceof Uint8Array ? rejectQuery("A BLOB") : value;
}
