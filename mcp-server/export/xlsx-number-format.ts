import type { ValueFormat } from "@/core/contract/value-format";
import { durationSymbols, getCurrencyCode } from "@/core/contract/value-symbols";

/** Excel's format code for a number in `row`. The cell keeps the query's value, so formulas agree with the SQL. */
export function getNumberFormatCode(format: ValueFormat, value: number, row: unknown[]): string {
  const digits = Number.isInteger(value) ? "#,##0" : "#,##0.0#";
  if (format.type === "number") return "General";
  // An unquoted % multiplies by 100.
  if (format.type === "percent") return format.scale === 1 ? "0.0#%" : '0.0#"%"';
  if (format.type === "duration") return `${digits}" ${durationSymbols[format.unit]}"`;
  const currency = getCurrencyCode(format, row);
  return currency ? getCurrencyFormatCode(currency) : "#,##0.00";
}

const currencyFormatCodes = new Map<string, string>();

function getCurrencyFormatCode(currency: string): string {
  return currencyFormatCodes.getOrInsertComputed(currency, () => {
    const parts = new Intl.NumberFormat("en", { style: "currency", currency }).formatToParts(0);
    const codes = parts.map(({ type, value }) =>
      type === "integer" ? "#,##0" : type === "currency" || type === "literal" ? `"${value}"` : value,
    );
    return codes.join("");
  });
}
