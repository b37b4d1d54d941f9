import type { Filter, Scalar } from "../contract/filters";
import type { ColumnProfile } from "../contract/schema";
import { createValidationError, formatErrorValue } from "../contract/validation-errors";
import { combineConditions, createBinary, createCall, createLiteral, negateCondition } from "../sql/expressions";
import { parsePeriod } from "../sql/period";
import type { ComparisonOperator, SqlExpression } from "../sql/select-query";
import { getValueKind } from "../sql/value-kind";
import { compareEpochTime, compareIsoTime, inferEpochUnitMs } from "./column-time-filter";
import { toComparableValue, toTextValue } from "./column-values";

export interface FilterOperand {
  column: ColumnProfile;
  /** The column, as the query refers to it. */
  sql: SqlExpression;
  /** Path of the filter's value in the request, for error messages. */
  fieldPath: string;
  /** Replaces the comparison of `sql` with a value. Undefined leaves it as it is. */
  compare?(operator: ComparisonOperator, value: Scalar): SqlExpression | undefined;
}

const sqlOperators = { eq: "=", ne: "=", lt: "<", lte: "<=", gt: ">", gte: ">=" } as const;
/** A date is a condition of its own, and SQLite nests an expression no deeper than 1,000. */
const maxConditions = 400;
const numberPattern = /^\s*[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?\s*$/i;
const uuidPattern = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** As in SQL, NULL passes no comparison, negated or not. Throws a validation error if `value` does not suit the column. */
export function buildColumnFilter({ op, value }: Omit<Filter, "field">, operand: FilterOperand): SqlExpression {
  const { column, sql, fieldPath } = operand;
  if (op === "is_null" || op === "not_null") {
    if (value === false)
      throw createValidationError(fieldPath, `${op} takes no value`, "Use is_null or not_null alone.");
    return { type: "isNull", operand: sql, negated: op === "not_null" };
  }
  if (value === undefined) {
    throw createValidationError(fieldPath, `${op} needs a value, not null`, "For NULL, use is_null or not_null.");
  }
  const values = [value].flat();
  if (op === "in") return buildListTest(operand, values);
  if (op === "not_in") return negateCondition(buildListTest(operand, values));

  const [first, second] = values;
  if (op === "between") {
    if (first === undefined || second === undefined || values.length > 2) {
      throw createValidationError(fieldPath, `between takes a list of two values, not ${formatErrorValue(value)}`);
    }
    return combineConditions("and", [buildComparison(operand, ">=", first), buildComparison(operand, "<=", second)]);
  }
  if (first === undefined || second !== undefined) {
    const message = `${op} takes one value, not ${formatErrorValue(value)}`;
    throw createValidationError(fieldPath, message, "For a list, use in or not_in.");
  }
  if (op === "contains" || op === "starts_with") {
    const position = op === "contains" ? "anywhere" : "start";
    return createCall("matchText", [toTextValue(sql, column)], { text: String(first), position });
  }
  const comparison = buildComparison(operand, sqlOperators[op], first);
  return op === "ne" ? negateCondition(comparison) : comparison;
}

function buildListTest(operand: FilterOperand, values: Scalar[]): SqlExpression {
  const equalities = values.map((value) => buildComparison(operand, "=", value));
  const items = equalities.flatMap((test) => {
    return test.type === "binary" && test.left === operand.sql && test.right.type !== "case" ? test.right : [];
  });
  if (items.length === values.length) return { type: "in", operands: [operand.sql], values: items };
  if (values.length > maxConditions) {
    throw createValidationError(
      operand.fieldPath,
      `this list has ${values.length} values; the limit is ${maxConditions}`,
    );
  }
  return combineConditions("or", equalities);
}

/** A whole number beyond 2^53 keeps its digits. */
function createNumber(text: string): SqlExpression {
  return Math.abs(Number(text)) > Number.MAX_SAFE_INTEGER
    ? { type: "numeral", text: text.trim() }
    : createLiteral(Number(text));
}

function buildComparison(operand: FilterOperand, operator: ComparisonOperator, value: Scalar): SqlExpression {
  const replacement = operand.compare?.(operator, value);
  if (replacement) return replacement;
  const { column, sql, fieldPath } = operand;
  const kind = getValueKind(column);
  const text = String(value);
  const isNumber = numberPattern.test(text);
  const period = isNumber && kind !== "date" ? undefined : parsePeriod(text);
  const compareWith = (bound: Scalar, left = sql): SqlExpression => createBinary(left, operator, createLiteral(bound));
  const isMixedTypeEquality = operator === "=" && column.strayText === "found";

  if (kind === "date") {
    if (period) {
      const comparable = toComparableValue(sql, column);
      const inPeriod = compareIsoTime(sql, operator, period, column);
      if (comparable === sql) return inPeriod;
      // The test stays unknown for NULL, so that its negation does not match NULL either.
      const isDateOrNull = combineConditions("or", [
        { type: "isNull", operand: comparable, negated: true },
        { type: "isNull", operand: sql },
      ]);
      return combineConditions("and", [inPeriod, isDateOrNull]);
    }
    if (isMixedTypeEquality && !/^[\d\W]+$/.test(text)) return compareWith(text);
    const hint = "Write 2025-03-31, 2025-03 or 2025-03-31T09:30:00Z.";
    throw createValidationError(fieldPath, `${formatErrorValue(value)} is not a date`, hint);
  }
  if (kind === "number") {
    const unitMs = inferEpochUnitMs(column);
    if (period && unitMs) return compareEpochTime(sql, operator, period, unitMs);
    if (column.nativeType === "boolean") {
      if (/^(?:true|false|0|1)$/.test(text)) return compareWith(text === "true" || text === "1");
      throw createValidationError(fieldPath, `${formatErrorValue(value)} is not true or false`);
    }
    if (/^(?:true|false)$/.test(text)) return compareWith(Number(text === "true"));
    if (isNumber) {
      const number = createNumber(text);
      const isStoredForm = !column.nativeType && (operator === "=" || number.type === "numeral");
      return createBinary(isStoredForm ? sql : toComparableValue(sql, column), operator, number);
    }
    // A column with no declared type may hold words among its numbers.
    if (isMixedTypeEquality || (operator === "=" && column.type === "")) return compareWith(text);
    throw createValidationError(
      fieldPath,
      `${formatErrorValue(value)} is not a number, and ${column.name} holds numbers`,
    );
  }
  if (kind === "unknown" && period) return compareIsoTime(sql, operator, period, column);
  if (kind === "unknown" && isNumber) {
    // A column with no affinity, such as a view expression, does no conversion: "5" would sort after every number.
    const condition: SqlExpression = { type: "isNull", operand: createCall("nullIfText", [sql]) };
    const branches = [{ condition, result: createLiteral(text) }];
    return createBinary(sql, operator, { type: "case", branches, otherwise: createNumber(text) });
  }
  if (kind !== "text") return compareWith(value);
  // Comparing a UUID in its own type lets an index apply.
  if (operator === "=" && column.nativeType === "other" && /^uuid$/i.test(column.type) && uuidPattern.test(text)) {
    return createBinary(sql, operator, createCall("castToType", [createLiteral(text)], column.type));
  }
  const storedText = toTextValue(sql, column);
  if (operator === "=") return compareWith(text, storedText);
  if (column.numericText && isNumber) return createBinary(toComparableValue(sql, column), operator, createNumber(text));
  return period ? compareIsoTime(storedText, operator, period, column) : compareWith(text, storedText);
}
