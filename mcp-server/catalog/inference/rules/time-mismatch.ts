import { decodeTime } from "@/core/semantic/decode-value";
import { isNumericTimeFormat, type TimeEncoding } from "@/core/semantic/time-encodings";
import { combineConditions, createBinary, createCall, createLiteral, negateCondition } from "@/core/sql/expressions";
import type { SqlExpression } from "@/core/sql/select-query";
import { createUnreadableTest, type FieldEvidence, listNumbers, type SampledValue } from "./evidence";

export const isIsoTime = (value: SampledValue): boolean =>
  typeof value === "string" && /^\d{4}-\d\d-\d\d(?:$|[ T]\d)/.test(value);

/** The condition under which a stored value contradicts `encoding`, which verification tests on the whole table. */
export function createTimeMismatch(evidence: FieldEvidence, encoding: TimeEncoding): SqlExpression {
  const { sql, values, table } = evidence;
  const [format, otherFormat] = encoding.formats;
  if (!otherFormat && isNumericTimeFormat(format) && !encoding.hasOtherValues) {
    // Another encoding differs by a factor of 100 or more, and SQLite sorts text after every number.
    const numbers = listNumbers(evidence);
    const [min, max] = [Math.min(...numbers), Math.max(...numbers)];
    const inRange = [
      createBinary(sql, ">=", min - Math.abs(min) / 2),
      createBinary(sql, "<=", max + Math.abs(max) * 2),
    ];
    return combineConditions("or", inRange.map(negateCondition));
  }
  if (otherFormat || format !== "iso") {
    return createUnreadableTest(evidence, decodeTime(sql, { ...encoding, hasOtherValues: true }));
  }
  // A longer timestamp may have a UTC offset.
  const maxLength = Math.max(...values.filter(isIsoTime).map((value) => String(value).length));
  const isLonger = table.hasDynamicTypes && !encoding.isInstant && maxLength > 10;
  return combineConditions("or", [
    // No other encoding has a hyphen there, and this test costs a fraction of a parse.
    createBinary(createCall("substring", [sql, 8, 1]), "<>", createLiteral("-")),
    isLonger ? createBinary(createCall("length", [sql]), ">", maxLength) : undefined,
  ]);
}
