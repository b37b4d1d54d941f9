import { rejectQuery } from "../syntax/syntax-tree";
import { maxExactInteger, toKey, toNumeric, type Value } from "./value";

interface AggregateOptions {
  isDistinct: boolean;
  /** The FILTER and OVER clauses. */
  suffix: string;
  /** The row count of the largest table. A join can give more rows. */
  rowCount: number;
}

/** The factor by which a join may multiply the rows before a sum of reals starts to lose its last digit. */
const joinAllowance = 16;
/** Above this magnitude, a sum would lose visible digits of its small values. */
const maxSummedMagnitude = 1e15;

export function translateAggregate(name: string, argument: Value | undefined, options: AggregateOptions): Value {
  const compileCall: CallCompiler = (callName, sql) =>
    `${callName}(${options.isDistinct ? "DISTINCT " : ""}${sql})${options.suffix}`;
  if (!argument || name === "count") {
    return {
      sql: `(${compileCall(name, argument?.sql ?? "")})`,
      type: "integer",
      magnitude: options.rowCount * joinAllowance,
    };
  }
  if (name === "min" || name === "max") {
    const { sql, type, magnitude } = toKey(argument);
    return { sql: type === "null" ? "NULL" : `(${compileCall(name, sql)})`, type, magnitude };
  }
  const number = toNumeric(argument);
  const sum = (number.type === "integer" ? sumIntegers : sumReals)(number, compileCall, options);
  if (name === "sum") return sum;
  if (name === "total") return { sql: `coalesce(${sum.sql}::DOUBLE, 0)`, type: "real", magnitude: sum.magnitude };
  const count = compileCall("count", number.sql);
  return { sql: `(${sum.sql}::DOUBLE / nullif(${count}, 0))`, type: "real", magnitude: number.magnitude };
}

type CallCompiler = (name: string, argument: string) => string;

/** SQLite fails if a partial sum overflows, which depends on the row order, so a sum that could is left to it. */
function sumIntegers({ sql, magnitude }: Value, compileCall: CallCompiler, { rowCount }: AggregateOptions): Value {
  // DuckDB skips an aggregate whose value is unused, and the guard with it. The guard is for rows that a join multiplies.
  if (magnitude * rowCount >= 2 ** 63) rejectQuery("A sum of integers that may overflow");
  const sum = `(${compileCall("sum", sql)})::BIGINT`;
  const mayOverflow = `${compileCall("sum", `abs(${sql}::HUGEINT)`)} > 9223372036854775807`;
  const guardedSum = magnitude < 2 ** 24 ? sum : `(CASE WHEN ${mayOverflow} THEN error('overflow') ELSE ${sum} END)`;
  return { sql: guardedSum, type: "integer", magnitude: magnitude * rowCount * joinAllowance };
}

/**
 * SQLite's compensated sum is nearly always the exact sum, rounded once. To get the same in any row order, each value
 * is split: adding and subtracting `offset` rounds it to a multiple of a power of two, and those parts add up exactly.
 * The remainders are too small for their rounding errors to reach the result. So ties and HAVING agree too.
 */
function sumReals(number: Value, compileCall: CallCompiler, { isDistinct, rowCount }: AggregateOptions): Value {
  const { sql, type, isReal } = number;
  const magnitude = number.magnitude * rowCount * joinAllowance;
  if (isDistinct || !(number.magnitude < maxSummedMagnitude)) rejectQuery("This sum of reals");
  if (type === "mixed" && magnitude >= maxExactInteger) rejectQuery("A large integer among reals");
  const offset = `'${2 ** Math.ceil(Math.log2(magnitude || 1) + 1)}'::DOUBLE`;
  const highPart = `((${sql} + ${offset}) - ${offset})`;
  return {
    sql: `(${compileCall("sum", highPart)} + ${compileCall("fsum", `${sql} - ${highPart}`)})`,
    type,
    isReal: isReal && `(${compileCall("bool_or", `${isReal} AND ${sql} IS NOT NULL`)})`,
    magnitude,
  };
}

/** SQLite takes a column that is not grouped from any row of the group, so it is certain only if all rows agree. */
export function translateUngroupedValue(value: Value): Value {
  const { sql } = toKey(value);
  const isUniform = `min(${sql}) IS NOT DISTINCT FROM max(${sql}) AND count(${sql}) IN (0, count(*))`;
  if (value.type === "null") return value;
  return { ...toKey(value), sql: `(CASE WHEN ${isUniform} THEN min(${sql}) ELSE error('ambiguous') END)` };
}
