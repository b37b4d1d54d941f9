import type { Cell } from "@/core/contract/rows";
import { type Dialect, formatColumnValue } from "@/core/sql/dialect";
import { splitCommas } from "@/core/sql/parentheses";
import { getKeyword, type SqlToken } from "@/core/sql/sql-tokens";
import { getNativeType } from "../connectors/native-types";
import { findGroupColumns } from "./describe-sql-columns";
import type { Select } from "./statement/parse-statement";
import { expandAliases } from "./statement/references";
import { isAggregated, listAggregateCalls } from "./statement/select-parts";
import { type FunctionCall, joinTokens } from "./statement/tokens";

const maxGroupCount = 400;
/** The columns that fit in the drill-down dialog without scrolling. */
const maxVisibleColumnCount = 5;

interface GroupSelection {
  /** The selected result rows. */
  groups: Cell[][];
  /** The index of the selected result column. */
  column: number;
  /** The engine's type of each result column. Empty for an engine that converts a literal to the operand's type. */
  types: string[];
}

/** A result has booleans as 1 and 0. */
function formatTypedLiteral(value: string | number, type: string | undefined, dialect: Dialect): string {
  return formatColumnValue(dialect, type && getNativeType(type) === "boolean" ? Boolean(value) : value, type);
}

/** The condition of `FILTER`, `count_if`, or a CASE whose other rows contribute nothing. Empty if there is none. */
function getAggregateCondition({ name, argument, filter }: FunctionCall): SqlToken[] {
  if (filter.length > 0) return filter;
  if (name === "COUNT_IF") return argument;
  const keywords = argument.map(getKeyword);
  const structure = keywords.filter((keyword) => /^(?:CASE|WHEN|THEN|END)$/.test(keyword)).join(" ");
  const start = keywords[0] === "DISTINCT" ? 1 : 0;
  if (structure !== "CASE WHEN THEN END" || keywords[start + 1] !== "WHEN" || keywords.at(-1) !== "END") return [];
  const otherwise = keywords.includes("ELSE") ? joinTokens(argument.slice(keywords.indexOf("ELSE") + 1, -1)) : "NULL";
  const isNeutral = /^NULL$/i.test(otherwise) || (/^(?:SUM|TOTAL)$/.test(name) && Number(otherwise) === 0);
  return isNeutral ? argument.slice(start + 2, keywords.indexOf("THEN")) : [];
}

/** The condition for the rows that any aggregate of `expression` reads. Empty if one of them reads every row. */
function buildMeasureCondition(expression: SqlToken[]): string {
  const conditions = listAggregateCalls(expression).map((call) => joinTokens(getAggregateCondition(call)));
  return conditions.includes("") ? "" : [...new Set(conditions)].join(" OR ");
}

/** Every column. Wide rows start with the value that `expression` aggregates, which may otherwise be off screen. */
function buildSelectList({ sources }: Select, expression: SqlToken[], dialect: Dialect): string {
  const [argument = []] = splitCommas(listAggregateCalls(expression)[0]?.argument ?? []);
  const value = joinTokens(argument).replace(/^DISTINCT\b ?/i, "");
  const columnCount = sources.reduce((sum, { table }) => sum + (table?.columns.length ?? Number.POSITIVE_INFINITY), 0);
  if (/^[*\d]*$|\.\*$/.test(value) || columnCount <= maxVisibleColumnCount) return "*";
  // MySQL allows an unqualified star only as the first item.
  return `${value} AS value, ${dialect.name === "mysql" ? sources.map(({ alias }) => `${alias?.text}.*`).join(", ") : "*"}`;
}

/**
 * SQL for the rows that `select` aggregates into the result rows `groups`. Undefined unless each GROUP BY term is a
 * result column, since a group is then identified by its row.
 */
export function buildGroupRowsSql(
  select: Select,
  { groups, column, types }: GroupSelection,
  dialect: Dialect,
): string | undefined {
  const { prefix, clauses, columns, isCompound, isDistinct } = select;
  const keys = findGroupColumns(select);
  const hasStar = columns.some(({ expression }) => expression.at(-1)?.text === "*");
  const hasBlob = groups.some((row) => keys.some((key) => typeof (row[key] ?? 0) === "object"));
  if (!clauses.FROM || !isAggregated(select) || isCompound || isDistinct || hasStar || hasBlob) return undefined;
  if (keys.includes(-1) || groups.length > maxGroupCount) return undefined;

  const testGroup = (row: Cell[]): string =>
    keys
      .map((key) => {
        const { expression = [] } = columns[key] ?? {};
        const value = (row[key] ?? null) as string | number | null;
        const sql = expression.length > 1 ? `(${joinTokens(expression)})` : joinTokens(expression);
        return `${sql} ${value === null ? "IS NULL" : `= ${formatTypedLiteral(value, types[key], dialect)}`}`;
      })
      .join(" AND ");
  const measure = columns[column]?.expression ?? [];
  const conditions = [
    clauses.WHERE && expandAliases(clauses.WHERE, select),
    keys.length > 0 && groups.map(testGroup).join(" OR "),
    buildMeasureCondition(measure),
  ].filter(Boolean);
  const where = conditions.map((condition) => (conditions.length > 1 ? `(${condition})` : condition)).join("\n  AND ");
  const selectList = buildSelectList(select, measure, dialect);
  return [prefix, `SELECT ${selectList}`, `FROM ${joinTokens(clauses.FROM)}`, where && `WHERE ${where}`]
    .filter(Boolean)
    .join("\n");
}
