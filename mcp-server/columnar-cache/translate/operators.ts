import { quoteText } from "@/core/sql/quote";
import { rejectQuery } from "../syntax/syntax-tree";
import {
  createCondition,
  createConstant,
  getRealCondition,
  maxExactInteger,
  toCondition,
  toDouble,
  toKey,
  toNumeric,
  toOperand,
  type Value,
} from "./value";

/** Matches all text that numeric affinity converts, and a little more. */
const numericTextPattern = /^\s*[-+]?[\d.]+(?:e[-+]?\d*)?\s*$/i;

export function translateOperator(name: string, args: Value[]): Value {
  const [left = rejectQuery(name), right, ...rest] = args;
  if (name === "NOT") return createCondition(`NOT ${toCondition(left)}`);
  if (!right) return translateArithmetic("-", createConstant(0n), left);
  switch (name) {
    case "AND":
    case "OR":
      return createCondition(`${toCondition(left)} ${name} ${toCondition(right)}`);
    case "IS":
      return createCondition(alignOperands(left, right).join(" IS NOT DISTINCT FROM "));
    case "IN": {
      // The items of a list have no affinity.
      const items = [right, ...rest].map((item) => alignOperands(left, { ...item, affinity: "none" }));
      const operands = new Set(items.map(([operand]) => operand));
      if (operands.size > 1 || left.type === "null") rejectQuery("An IN list that converts its operand");
      return createCondition(`${[...operands]} IN (${items.map(([, item]) => item)})`);
    }
    case "LIKE":
      return translateLike(left, right, rest[0]);
    case "||":
      return { sql: `(${toText(left)} || ${toText(right)})`, type: "text", magnitude: 0 };
    default:
      if (/^[-+*/%]$/.test(name)) return translateArithmetic(name, left, right);
      return /^[<=>]+$/.test(name) ? createCondition(alignOperands(left, right).join(` ${name} `)) : rejectQuery(name);
  }
}

/** The engines format a REAL differently. */
export function toText(value: Value): string {
  const { sql, type } = toOperand(value);
  return type === "real" || type === "mixed" ? rejectQuery("A real that is used as text") : `${sql}::VARCHAR`;
}

/** Two operands that DuckDB compares as SQLite does, after SQLite has applied their affinities. */
export function alignOperands(first: Value, second: Value): [string, string] {
  const left = applyAffinity(toOperand(first), second);
  const right = applyAffinity(toOperand(second), first);
  if (left.type === "null" || right.type === "null") return [left.sql, right.sql];
  if ((left.type === "text") !== (right.type === "text")) rejectQuery("A comparison of text with a number");
  // DuckDB rounds an integer to a double, and SQLite compares exactly.
  const mayRound = (left.type === "integer") !== (right.type === "integer");
  if (mayRound && Math.min(left.magnitude, right.magnitude) >= maxExactInteger)
    rejectQuery("A comparison of a large integer with a real");
  return [left.sql, right.sql];
}

function applyAffinity(value: Value, { affinity: otherAffinity }: Value): Value {
  const { type, constant, affinity = "none" } = value;
  if (otherAffinity === "text" && affinity === "none" && typeof constant === "bigint")
    return createConstant(String(constant));
  // Stored text with numeric affinity is not a number, or SQLite would have converted it.
  if ((otherAffinity !== "numeric" && otherAffinity !== "unknown") || affinity === "numeric" || type !== "text")
    return value;
  if (typeof constant !== "string") return rejectQuery("Text that may be converted to a number");
  if (otherAffinity === "numeric" && /^-?\d{1,15}$/.test(constant)) return createConstant(BigInt(constant));
  return numericTextPattern.test(constant) ? rejectQuery(`The numeric text ${constant}`) : value;
}

/** An integer overflow is an error in DuckDB, after which the statement runs on SQLite. */
function translateArithmetic(operator: string, first: Value, second: Value): Value {
  const [left, right] = [toNumeric(first), toNumeric(second)];
  const types = [left.type, right.type];
  const type = types.includes("real") ? "real" : types.includes("mixed") ? "mixed" : "integer";
  const magnitude = getResultMagnitude(operator, left, right);
  const isDivision = operator === "/" || operator === "%";
  if (type === "integer") {
    const operand = isDivision ? `nullif(${right.sql}, 0)` : right.sql;
    return { sql: `(${left.sql} ${operator === "/" ? "//" : operator} ${operand})`, type, magnitude };
  }
  if (operator === "%") rejectQuery("The remainder of a real");
  const sql = `(${toDouble(left)} ${operator} ${isDivision ? `nullif(${toDouble(right)}, 0)` : toDouble(right)})`;
  if (type === "real") return { sql, type, magnitude };
  const isReal = `(${getRealCondition(left)} OR ${getRealCondition(right)})`;
  if ((isDivision ? Math.max(left.magnitude, right.magnitude) : magnitude) >= maxExactInteger)
    rejectQuery("A large integer among reals");
  return {
    sql: isDivision ? `(CASE WHEN ${isReal} THEN ${sql} ELSE trunc(${sql}) END)` : sql,
    type,
    isReal,
    magnitude,
  };
}

function getResultMagnitude(operator: string, left: Value, right: Value): number {
  if (operator === "+" || operator === "-") return left.magnitude + right.magnitude;
  if (operator === "*") return left.magnitude * right.magnitude || 0;
  const minDivisor =
    right.constant === undefined || operator === "%" ? Number(right.type === "integer") : right.magnitude;
  return left.magnitude / minDivisor || 0;
}

/** SQLite's LIKE ignores the case of ASCII letters only. */
function translateLike(operand: Value, { constant: pattern }: Value, escapeValue?: Value): Value {
  const escapeCharacter = escapeValue?.constant;
  const hasPlainEscape = !escapeValue || (typeof escapeCharacter === "string" && /^[\\!^|#]$/.test(escapeCharacter));
  if (typeof pattern !== "string" || pattern.length > 1_000 || !hasPlainEscape) return rejectQuery("This LIKE pattern");
  let regex = "";
  let isEscaped = false;
  for (const character of pattern) {
    const isSpecial: boolean = !isEscaped;
    isEscaped = isSpecial && character === escapeCharacter;
    if (isEscaped) continue;
    if (isSpecial && (character === "%" || character === "_")) regex += character === "%" ? ".*" : ".";
    else if (/[a-zA-Z]/.test(character)) regex += `[${character.toLowerCase()}${character.toUpperCase()}]`;
    else regex += `\\x{${character.codePointAt(0)?.toString(16)}}`;
  }
  if (isEscaped) rejectQuery("A LIKE pattern that ends with its escape character");
  return createCondition(`regexp_full_match(${toText(toKey(operand))}, ${quoteText(`(?s)${regex}`)})`);
}
