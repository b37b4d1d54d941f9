import type { ValueFormat } from "./value-format";

export const durationSymbols = { millisecond: "ms", second: "s", minute: "min", hour: "h", day: "days" };

/** The ISO 4217 code of the amount in `row`, if it is known. */
export function getCurrencyCode(format: ValueFormat | undefined, row?: unknown[]): string | undefined {
  if (format?.type !== "currency") return undefined;
  const code = format.codeColumn === undefined ? format.code : row?.[format.codeColumn];
  return typeof code === "string" && /^[A-Z]{3}$/i.test(code) ? code.toUpperCase() : undefined;
}
