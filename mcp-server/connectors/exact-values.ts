import type { EngineValue } from "./connection";

/** A number if a double holds the integer exactly, and otherwise a bigint. */
export function toExactInteger(value: string | bigint): number | bigint {
  const number = Number(value);
  return Number.isSafeInteger(number) ? number : BigInt(value);
}

function getSignificantDigits(decimal: string): string {
  return decimal.replace(/e.*|[-.]/g, "").replace(/^0+|0+$/g, "");
}

/** A number if its digits survive a double, and otherwise the text itself. */
export function parseDecimal(text: string): number | string {
  const number = Number(text);
  if (text.length <= 15) return number;
  const isExact =
    Math.abs(number) <= Number.MAX_SAFE_INTEGER && getSignificantDigits(String(number)) === getSignificantDigits(text);
  return isExact ? number : text;
}

/** The shortest decimal that identifies a 32-bit float: 0.1, not 0.10000000149011612. */
export function shortenFloat(value: number): number {
  for (let digitCount = 6; digitCount <= 9; digitCount++) {
    const candidate = Number(value.toPrecision(digitCount));
    if (Math.fround(candidate) === value) return candidate;
  }
  return value;
}

/** Converts a driver's non-NULL value. Undefined for a type whose values need no conversion. */
export type ValueConverter = ((value: never) => EngineValue) | undefined;

/** Converts `rows` in place, with one converter for each column. */
export function convertRows(rows: unknown[][], converters: ValueConverter[]): EngineValue[][] {
  for (const [index, convert] of converters.entries()) {
    if (convert) for (const row of rows) if (row[index] !== null) row[index] = convert(row[index] as never);
  }
  return rows as EngineValue[][];
}
