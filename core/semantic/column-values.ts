import type { ColumnProfile } from "../contract/schema";
import { createCall } from "../sql/expressions";
import type { SqlExpression } from "../sql/select-query";
import { decodeValue } from "./decode-value";
import type { Encoding } from "./semantic-model";

/** A server sums and compares its `real` type in single precision, and `money` has no operators with numbers. */
export function getNativeNumberEncoding({ nativeType, type }: ColumnProfile): Encoding | undefined {
  if (!nativeType) return undefined;
  if (type === "money") return { type: "number", castType: "numeric", isNative: true };
  return type === "real" ? { type: "number", isNative: true } : undefined;
}

/** How a column is compared, sorted and aggregated with no inference: text that is no number or date reads as NULL. */
export function getProfileEncoding(column: ColumnProfile): Encoding | undefined {
  const { kind, numericText, strayText, nativeType } = column;
  if (numericText) return { type: "number" };
  if (!strayText || (nativeType && nativeType !== "text")) return getNativeNumberEncoding(column);
  if (kind === "date") return { type: "time", formats: ["iso"], hasOtherValues: true };
  return { type: "number", ignoresText: !nativeType };
}

export function toComparableValue(sql: SqlExpression, column: ColumnProfile): SqlExpression {
  const encoding = getProfileEncoding(column);
  return decodeValue(
    { sql, storedAs: { name: column.name, role: "dimension", valueType: "unknown", encoding } },
    "UTC",
  );
}

/** An engine that enforces types has no text functions for a number, a UUID or JSON, and may not order them. */
export function toTextValue(sql: SqlExpression, { nativeType }: ColumnProfile): SqlExpression {
  return nativeType && nativeType !== "text" ? createCall("toText", [sql]) : sql;
}
