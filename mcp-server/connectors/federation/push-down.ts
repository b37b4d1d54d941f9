// Conditions for a member. Each selects a superset of the rows that DuckDB's filter does, which still runs afterwards.
import type { Dialect } from "@/core/sql/dialect";
import { dayMs } from "@/core/text/time-units";
import type { ColumnType } from "./column-types";

interface Constant {
  type: { id: string; type_info?: { scale?: number } | null };
  value?: unknown;
}

/** A filter of one column in DuckDB's serialized plan. */
export interface TableFilter {
  filter_type: string;
  comparison_type?: string;
  constant?: Constant;
  values?: Constant[];
  child_filter?: TableFilter;
  child_filters?: TableFilter[];
}

export interface MemberColumn {
  /** The quoted name. */
  sql: string;
  type: ColumnType;
  dialect: Dialect;
}

/** Undefined selects every row. */
export type Condition = string | undefined;

const operators: Record<string, string> = {
  COMPARE_EQUAL: "=",
  COMPARE_LESSTHAN: "<",
  COMPARE_LESSTHANOREQUALTO: "<=",
  COMPARE_GREATERTHAN: ">",
  COMPARE_GREATERTHANOREQUALTO: ">=",
};
const unitsPerDay: Record<string, number> = {
  DATE: 1,
  TIMESTAMP: dayMs * 1_000,
  "TIMESTAMP WITH TIME ZONE": dayMs * 1_000,
};

export function combineWithAnd(conditions: Condition[]): Condition {
  return conditions.filter((condition) => condition !== undefined).join(" AND ") || undefined;
}

export function combineWithOr(conditions: Condition[]): Condition {
  if (conditions.includes(undefined)) return undefined;
  return conditions.length > 1 ? `(${conditions.join(" OR ")})` : conditions[0];
}

export function compileFilter(filter: TableFilter, column: MemberColumn): Condition {
  if (!column.type.isComparable) return undefined;
  const compileChildren = (): Condition[] => (filter.child_filters ?? []).map((child) => compileFilter(child, column));
  switch (filter.filter_type.replace("LEGACY_", "")) {
    case "IS_NULL":
      return `${column.sql} IS NULL`;
    case "IS_NOT_NULL":
      return `${column.sql} IS NOT NULL`;
    case "OPTIONAL_FILTER":
      return filter.child_filter && compileFilter(filter.child_filter, column);
    case "CONJUNCTION_AND":
      return combineWithAnd(compileChildren());
    case "CONJUNCTION_OR":
      return combineWithOr(compileChildren());
    case "IN_FILTER":
      return filter.values && compileMembership(filter.values.map(getExactValue), column);
    case "CONSTANT_COMPARISON": {
      const operator = operators[filter.comparison_type ?? ""];
      return operator && filter.constant && compileComparison(operator, filter.constant, column);
    }
    default:
      return undefined;
  }
}

function getExactValue({ type, value }: Constant): unknown {
  return type.id === "BIGINT" || type.id === "VARCHAR" ? value : undefined;
}

/** A collation of the member can only make more values equal. */
export function compileMembership(values: unknown[], { sql, type, dialect }: MemberColumn): Condition {
  // U+FFFD may stand for bytes that are not valid text.
  const isExact = (value: unknown): value is string | number =>
    type.name === "BIGINT"
      ? Number.isSafeInteger(value)
      : type.name === "VARCHAR" && typeof value === "string" && !/[\0\uFFFD]/.test(value);
  if (!type.isComparable || !values.every(isExact)) return undefined;
  return values.length === 0 ? "1 = 0" : `${sql} IN (${values.map(dialect.formatLiteral).join(", ")})`;
}

function compileComparison(operator: string, constant: Constant, column: MemberColumn): Condition {
  const { sql, type, dialect } = column;
  const { value } = constant;
  if (constant.type.id === "BIGINT") return Number.isSafeInteger(value) ? `${sql} ${operator} ${value}` : undefined;
  if (constant.type.id === "VARCHAR") {
    if (operator === "=") return compileMembership([value], column);
    // A SQLite column with numeric affinity would convert text that reads as a number.
    const isPlainText = typeof value === "string" && /^[ -~]+$/.test(value) && Number.isNaN(Number(value));
    const mayPush = type.hasByteOrder && isPlainText;
    return mayPush ? `${sql} ${operator} ${dialect.formatLiteral(value)} COLLATE BINARY` : undefined;
  }
  const [lower, upper] = getEnclosingLiterals(constant) ?? [];
  if (lower === undefined || upper === undefined) return undefined;
  return combineWithAnd([
    operator.startsWith("<") ? undefined : `${sql} >= ${lower}`,
    operator.startsWith(">") ? undefined : `${sql} <= ${upper}`,
  ]);
}

/** Whole numbers or days on both sides of a constant, so that neither rounding nor a time zone can exclude a row. */
function getEnclosingLiterals({ type, value }: Constant): string[] | undefined {
  const wide = value as { upper?: number; lower?: number } | undefined;
  const stored = typeof value === "number" ? value : wide?.upper === 0 ? wide.lower : undefined;
  if (stored === undefined) return undefined;
  const dayUnits = unitsPerDay[type.id];
  const number = stored / (dayUnits ?? 10 ** (type.type_info?.scale ?? 0));
  const bounds = [Math.floor(number) - 1, Math.ceil(number) + 1];
  if (dayUnits === undefined) {
    return /^(?:DOUBLE|DECIMAL)$/.test(type.id) && Math.abs(number) < 1e14 ? bounds.map(String) : undefined;
  }
  const dates = bounds.map((day) => new Date(day * dayMs));
  const isPortable = dates.every((date) => date.getUTCFullYear() >= 1600 && date.getUTCFullYear() <= 9999);
  return isPortable ? dates.map((date) => `DATE '${date.toISOString().slice(0, 10)}'`) : undefined;
}
