import { quoteText } from "@/core/sql/quote";
import { rejectQuery, type Scalar } from "../syntax/syntax-tree";

/** The storage class of every value that is not NULL. */
export type StorageClass = "null" | "integer" | "real" | "text";

/** The conversion that SQLite applies to the other operand of a comparison. `unknown` may be numeric. */
export type Affinity = "numeric" | "text" | "none" | "unknown";

/** A DuckDB expression that gives the values of a SQLite expression. */
export interface Value {
  sql: string;
  /** `boolean` is SQLite's 0 or 1, as a BOOLEAN. `mixed` is an INTEGER in some rows and a REAL in others, as a DOUBLE. */
  type: StorageClass | "boolean" | "mixed";
  /** For the type `mixed`: the condition under which the value is a REAL. */
  isReal?: string;
  /** An upper bound on a number's absolute value. */
  magnitude: number;
  affinity?: Affinity;
  /** Set if the value is the same in every row. */
  constant?: Scalar;
}

/** Below this, a DOUBLE holds every integer. */
export const maxExactInteger = 2 ** 53;
/** Products of smaller numbers stay finite. SQLite turns NaN into NULL, and DuckDB does not. */
const maxRealMagnitude = 1e60;

/** See "Determination Of Column Affinity" in SQLite's documentation of its datatypes. */
export function getAffinity(declaredType: string): Affinity {
  if (/int/i.test(declaredType)) return "numeric";
  if (/char|clob|text/i.test(declaredType)) return "text";
  return /blob|^$/i.test(declaredType) ? "none" : "numeric";
}

export function createConstant(constant: Scalar): Value {
  if (constant === null) return { sql: "NULL", type: "null", magnitude: 0, constant };
  if (typeof constant === "string") {
    if (/[\0\ufffd]/.test(constant) || !constant.isWellFormed()) rejectQuery("Text that is not valid Unicode");
    return { sql: `${quoteText(constant)}::VARCHAR`, type: "text", magnitude: 0, constant };
  }
  const magnitude = Math.abs(Number(constant));
  const isInteger = typeof constant === "bigint";
  if (magnitude >= (isInteger ? 2 ** 63 : maxRealMagnitude)) rejectQuery(`The number ${constant}`);
  return {
    sql: `'${constant}'::${isInteger ? "BIGINT" : "DOUBLE"}`,
    type: isInteger ? "integer" : "real",
    magnitude,
    constant,
  };
}

export function createCondition(sql: string): Value {
  return { sql: `(${sql})`, type: "boolean", magnitude: 1 };
}

/** The value as SQLite has it: a condition becomes an integer. */
export function toOperand(value: Value): Value {
  return value.type === "boolean" ? { sql: `${value.sql}::BIGINT`, type: "integer", magnitude: 1 } : value;
}

/** SQLite would parse text as a number, by rules that DuckDB does not have. */
export function toNumeric(value: Value): Value {
  if (value.type === "null") return { sql: "NULL::BIGINT", type: "integer", magnitude: 0 };
  return value.type === "text" ? rejectQuery("Text that is used as a number") : toOperand(value);
}

/** An operand that can be a key. It cannot be `mixed`, since either of 1 and 1.0 could represent both. */
export function toKey(value: Value): Value {
  if (value.type === "mixed") rejectQuery("A key that has both integers and reals");
  return value.type === "null" ? { ...value, sql: "NULL::BIGINT" } : toOperand(value);
}

export function toCondition(value: Value): string {
  return value.type === "boolean" ? value.sql : `(${toNumeric(value).sql} <> 0)`;
}

export function toDouble(value: Value): string {
  const { sql, type } = toNumeric(value);
  return type === "integer" ? `${sql}::DOUBLE` : sql;
}

export function getRealCondition({ type, isReal }: Value): string {
  return isReal ?? String(type === "real");
}
