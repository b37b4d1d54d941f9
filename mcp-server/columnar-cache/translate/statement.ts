import { type OrderTerm, type Query, rejectQuery, type Scalar, type SortDirection } from "../syntax/syntax-tree";
import { compilePage, QueryTranslator } from "./query";
import type { SourceDatabase, StoredTable } from "./scope";
import type { TranslatedCore } from "./select-core";

/** A row of the translated statement. */
export type CacheRow = (Scalar | boolean)[];

export interface Translation {
  /** In DuckDB's dialect. */
  sql: string;
  tables: StoredTable[];
  /** The rows that SQLite would give. Rejects the query if they depend on the order in which it reads tied rows. */
  toResultRows(rows: CacheRow[]): Scalar[][];
}

/** Every page within this many rows compiles to the same SQL, so that the check for a tie reuses the query's rows. */
export const sharedPageRowCount = 256;

/** `plan` is SQLite's own plan for the statement. At most `maxRows` rows are needed. */
export function translateStatement(
  query: Query,
  database: SourceDatabase,
  plan: string[],
  maxRows: number,
): Translation {
  const translator = new QueryTranslator(database);
  const body = translator.translateBody(query, new Map(), (core, orderBy) => findGroupOrder(core, orderBy, plan));
  const { outputs, sortKeys, hasTotalOrder, offset } = body;
  if (!hasTotalOrder && sortKeys.length === 0) rejectQuery("The rows have no defined order.");
  const limit = Math.min(body.limit, maxRows);
  // The rows on either side of the page show whether it cuts between tied rows.
  const precedingCount = hasTotalOrder ? 0 : Math.min(1, offset);
  const followingCount = hasTotalOrder ? 0 : 1;
  const [pageStart, pageEnd] = [offset - precedingCount, offset + limit + followingCount];
  const [readStart, readEnd] = pageEnd <= sharedPageRowCount ? [0, sharedPageRowCount] : [pageStart, pageEnd];
  const toResultRow = (row: CacheRow): Scalar[] =>
    outputs.map(({ isReal }, index) => {
      const value = row[index] as Scalar;
      if (typeof value !== "number") return value;
      if (!Number.isFinite(value)) rejectQuery("A result that is not finite");
      return isReal && !row[Number(isReal.slice(1))] ? BigInt(value) : value;
    });
  return {
    sql: compilePage(body, readEnd - readStart, readStart),
    tables: [...translator.tables],
    toResultRows(readRows): Scalar[][] {
      const rows = readRows.slice(pageStart - readStart, pageEnd - readStart);
      const resultRows = rows.map(toResultRow);
      const end = precedingCount + limit;
      for (let index = 1; index < rows.length && !hasTotalOrder; index++) {
        if (sortKeys.some(({ columnIndex }) => rows[index]?.[columnIndex] !== rows[index - 1]?.[columnIndex])) continue;
        const isDuplicate = resultRows[index]?.every((value, column) => value === resultRows[index - 1]?.[column]);
        if (!isDuplicate || index === precedingCount || index === end) rejectQuery("Tied rows have no defined order.");
      }
      return resultRows.slice(precedingCount, end);
    },
  };
}

/** SQLite produces groups in the order of their keys, and ORDER BY keeps that order among ties. */
function findGroupOrder(core: TranslatedCore, orderBy: OrderTerm[], plan: string[]): SortDirection[] | undefined {
  const { groupKeys, sources } = core;
  if (core.isDistinct || core.hasWindow || groupKeys.length === 0) return undefined;
  const toDirection = (isDescending = false): SortDirection => ({ isDescending, hasNullsFirst: !isDescending });
  if (plan.includes("USE TEMP B-TREE FOR GROUP BY")) {
    // With as many terms in both clauses, SQLite sorts the groups in the directions of ORDER BY.
    return groupKeys.map((_, index) =>
      toDirection(orderBy.length === groupKeys.length && orderBy[index]?.isDescending),
    );
  }
  // The groups come from an index, which may have several keys in any order.
  const isAscending = groupKeys.length === 1 && sources.every(({ table }) => table && !table.hasDescendingIndex);
  return isAscending ? [toDirection()] : undefined;
}
