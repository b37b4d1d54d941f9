import { AskliteError } from "@/core/contract/errors";
import { type ColumnProfile, getTableId, type TableProfile } from "@/core/contract/schema";
import { createBaseModel } from "@/core/semantic/base-model";
import { buildColumnFilter } from "@/core/semantic/column-filter";
import { toComparableValue, toTextValue } from "@/core/semantic/column-values";
import { compileQuery } from "@/core/sql/compile-query";
import type { Dialect } from "@/core/sql/dialect";
import { combineConditions, createColumn } from "@/core/sql/expressions";
import type { OrderTerm, SelectQuery, SqlExpression } from "@/core/sql/select-query";
import { getValueKind } from "@/core/sql/value-kind";
import { type BrowseState, type ColumnFilter, requiresValue } from "./view";

export const rowsPerPage = 100;
/** An engine sorts every row that OFFSET skips, so beyond this offset the second half is read in reverse order. */
const reverseScanMinOffset = 10_000;
/** A larger table with no key is not sorted unless the user sorts it, since every page would read all of it. */
const maxImplicitSortRows = 1_000_000;
const groupedNumberPattern = /^\s*[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?\s*$/;

export interface BrowseSql {
  /** Every row of the view, for an export. */
  all: string;
  count: string;
  /** A page and the row after it, which tells whether there is more. */
  page(offset: number, total?: number): { sql: string; isReversed: boolean };
}

/** Throws a validation error if a filter is invalid for its column. */
export function buildBrowseSql(
  table: TableProfile,
  { filters, sort }: Omit<BrowseState, "offset">,
  dialect: Dialect,
): BrowseSql {
  const rows: SelectQuery = {
    select: [{ expression: { type: "allColumns" } }],
    from: { type: "table", table: getTableId(table) },
    where: combineConditions(
      "and",
      filters.map((filter) => buildCondition(findColumn(table, filter.column), filter)),
    ),
  };
  const sortKey = sort && buildSortKey(findColumn(table, sort.column));
  const tieBreakers = listTieBreakers(table, dialect, Boolean(sort));

  function buildSelect(isReversed: boolean, range?: Pick<SelectQuery, "limit" | "offset">): string {
    const orderBy = tieBreakers.map((expression): OrderTerm => ({ expression, descending: isReversed, nulls: "none" }));
    const descending = (sort?.direction === "descending") !== isReversed;
    if (sortKey) orderBy.unshift({ expression: sortKey, descending, nulls: isReversed ? "first" : "last" });
    return compileQuery({ ...rows, orderBy, ...range }, dialect);
  }

  function page(offset: number, total = Number.POSITIVE_INFINITY): ReturnType<BrowseSql["page"]> {
    // Where NULL sorts last in both directions, descending tie-breakers do not reverse the order.
    const isReversible =
      Boolean(sort) && tieBreakers.length > 0 && (dialect.nullOrder !== "last" || getKey(table).length > 0);
    const isReversed = isReversible && offset > Math.max(reverseScanMinOffset, total / 2) && offset < total;
    const end = Math.min(offset + rowsPerPage + 1, total);
    const range = isReversed ? { limit: end - offset, offset: total - end } : { limit: rowsPerPage + 1, offset };
    return { sql: buildSelect(isReversed, range), isReversed };
  }

  const count = compileQuery(
    { ...rows, select: [{ expression: { type: "aggregate", name: "count", args: [] } }] },
    dialect,
  );
  return { all: buildSelect(false), count, page };
}

function findColumn(table: TableProfile, name: string): ColumnProfile {
  const column = table.columns.find((candidate) => candidate.name === name);
  if (!column) throw new AskliteError("unknown_column", `${table.name} has no column named ${name}.`);
  return column;
}

function buildCondition(column: ColumnProfile, { op, value }: ColumnFilter): SqlExpression {
  const sql = createColumn(column.name);
  // The grid shows numbers with group separators, so users type them that way.
  const isNumeric =
    (column.numericText || getValueKind(column) === "number") && op !== "contains" && op !== "starts_with";
  const text = isNumeric && groupedNumberPattern.test(value) ? value.replaceAll(",", "") : value;
  const condition = buildColumnFilter(
    { op, value: requiresValue(op) ? text : undefined },
    { column, sql, fieldPath: column.name },
  );
  // Unlike the structured `ne` filter, "is not" includes NULL, as it does in the planner.
  return op === "ne" ? combineConditions("or", [condition, { type: "isNull", operand: sql }]) : condition;
}

/** Any other column is sorted as stored, so that its index applies. */
function buildSortKey(column: ColumnProfile): SqlExpression {
  const sql = createColumn(column.name);
  if (column.numericText) return toComparableValue(sql, column);
  return column.nativeType === "other" && !column.primaryKey ? toTextValue(sql, column) : sql;
}

function getKey(table: TableProfile): string[] {
  return createBaseModel({ tables: [table], joins: [] }).entities[0]?.key ?? [];
}

/** Sort keys that make the order deterministic, so that no page repeats or skips a row. */
function listTieBreakers(table: TableProfile, dialect: Dialect, isSorted: boolean): SqlExpression[] {
  const key = getKey(table).map((name) => createColumn(name));
  // SQLite reads rows in a repeatable order.
  if (dialect.name === "sqlite") return isSorted ? key : [];
  if (key.length > 0) return key;
  if (!isSorted && (table.rowCount ?? 0) > maxImplicitSortRows) return [];
  return table.columns.filter((column) => getValueKind(column) !== "blob").map(buildSortKey);
}
