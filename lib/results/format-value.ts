import type { Cell } from "@/core/contract/rows";
import type { ValueFormat } from "@/core/contract/value-format";
import { durationSymbols, getCurrencyCode } from "@/core/contract/value-symbols";
import type { DurationUnit } from "@/core/text/time-units";

const maxDecimals = 6;
const unitSeconds: Record<DurationUnit, number> = {
  millisecond: 0.001,
  second: 1,
  minute: 60,
  hour: 3600,
  day: 86_400,
};
const numberFormats = new Map<string, Intl.NumberFormat>();

/** `Intl` formats decimal text exactly. */
function formatNumber(value: number | string, options: Intl.NumberFormatOptions): string {
  const key = JSON.stringify(options);
  const format = numberFormats.get(key) ?? new Intl.NumberFormat("en", { signDisplay: "negative", ...options });
  numberFormats.set(key, format);
  return format.format(value as number);
}

/** All the decimals of stored values such as prices; three significant digits of computed ones such as means. */
function chooseDecimalCount(values: Cell[]): number {
  let requiredDecimals = 0;
  let smallest = Number.POSITIVE_INFINITY;
  for (const value of values) {
    const text = String(value);
    if (typeof value === "number" ? Number.isInteger(value) : !/^-?\d+\.\d+$/.test(text)) continue;
    requiredDecimals = Math.max(
      requiredDecimals,
      text.includes("e") ? Number.POSITIVE_INFINITY : text.length - text.indexOf(".") - 1,
    );
    smallest = Math.min(smallest, Math.abs(Number(value)));
  }
  if (requiredDecimals <= maxDecimals) return requiredDecimals;
  return Math.min(maxDecimals, Math.max(2, 2 - Math.floor(Math.log10(smallest))));
}

/** A value that `decimals` would round to zero keeps two significant digits. Below that it is a rounding residue. */
function getDigitOptions(value: number, decimals: number): Intl.NumberFormatOptions {
  const size = Math.abs(value);
  if (size >= 10 ** -maxDecimals && size < 10 ** -decimals) return { maximumSignificantDigits: 2 };
  return { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
}

function toPercentage(value: number, scale: number): number {
  return Number(((value * 100) / scale).toPrecision(15));
}

/** Hours, minutes and seconds from one minute up. A fraction of a day shows no seconds beside hours. */
function formatClockDuration(seconds: number, unit: DurationUnit): string {
  const size = Math.abs(seconds);
  if (size < 60) return `${formatNumber(seconds, { maximumSignificantDigits: 3 })} s`;
  const step = unit === "day" && size >= 3600 ? 60 : 1;
  const total = Math.round(size / step) * step;
  const parts = { h: Math.floor(total / 3600), min: Math.floor(total / 60) % 60, s: total % 60 };
  const texts = Object.entries(parts).flatMap(([symbol, count]) =>
    count > 0 ? `${formatNumber(count, {})} ${symbol}` : [],
  );
  return `${seconds < 0 ? "-" : ""}${texts.join(" ")}`;
}

/** Whether a duration reads better in other units: 344 seconds as 5 min 44 s, and 0.25 days as 6 h. */
function isClockDuration(value: number, unit: DurationUnit): boolean {
  const size = Math.abs(value);
  return unitSeconds[unit] <= 1 ? size * unitSeconds[unit] >= 60 : size > 0 && size < 1;
}

function applyFormat(
  value: number | string,
  format: ValueFormat | undefined,
  digits: Intl.NumberFormatOptions,
  row?: Cell[],
): string {
  switch (format?.type) {
    case "currency": {
      const currency = getCurrencyCode(format, row);
      return formatNumber(value, currency ? { ...digits, style: "currency", currency } : digits);
    }
    case "percent":
      return `${formatNumber(toPercentage(Number(value), format.scale), digits)}%`;
    case "duration":
      return `${formatNumber(value, digits)} ${durationSymbols[format.unit]}`;
    default:
      return formatNumber(value, digits);
  }
}

/** `value` is a number or decimal text. `row` gives its currency, where the rows have several. */
type NumberFormatter = (value: number | string, row?: Cell[]) => string;

/** Formats the numbers of one column, with the same decimals in each. `values` are the column's cells. */
export function createNumberFormatter(values: Cell[], format?: ValueFormat): NumberFormatter {
  let decimals = chooseDecimalCount(
    format?.type === "duration" ? values.filter((value) => !isClockDuration(Number(value), format.unit)) : values,
  );
  if (format?.type === "percent") {
    const requiredDecimals = chooseDecimalCount(values.map((value) => toPercentage(Number(value), format.scale) || 0));
    const isComputed = values.some((value) => String(toPercentage(Number(value), format.scale)).length > 8);
    decimals = isComputed ? 1 : Math.min(requiredDecimals, 2);
  }
  return (value, row) => {
    const number = Number(value);
    const size = Math.abs(number);
    if (typeof value === "number" && size >= 1e21) return String(value);
    if (format?.type === "currency") {
      const currency = getCurrencyCode(format, row);
      // Yen have no decimals, and dinars have three.
      const minorUnits = currency
        ? (formatNumber(1, { style: "currency", currency }).match(/\.(\d+)/)?.[1]?.length ?? 0)
        : 2;
      return applyFormat(value, format, getDigitOptions(number, minorUnits), row);
    }
    if (format?.type === "percent")
      return applyFormat(value, format, getDigitOptions(toPercentage(number, format.scale), decimals));
    if (format?.type === "duration" && isClockDuration(number, format.unit))
      return formatClockDuration(number * unitSeconds[format.unit], format.unit);
    if (typeof value === "number" && size > 0 && size < 10 ** -maxDecimals) return String(value);
    return applyFormat(value, format, { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
  };
}

/** The short form for a bar's label or an axis tick, such as $1.2M. */
export function formatShortNumber(
  value: number,
  format?: ValueFormat,
  { isTick = false, row }: { isTick?: boolean; row?: Cell[] } = {},
): string {
  const size = Math.abs(value);
  if (!isTick && format?.type === "currency" && size < 1_000) return createNumberFormatter([], format)(value, row);
  if (!isTick && format?.type === "percent") return applyFormat(value, format, { maximumSignificantDigits: 3 });
  // Ticks are round numbers, so 10 significant digits stay short and still distinguish 1,000,001 from 1,000,002.
  const maximumSignificantDigits = isTick ? 10 : 4;
  // Under 10,000 the short form is no shorter, and 1.291K is easily misread.
  return applyFormat(
    value,
    format,
    { notation: isTick || size >= 10_000 ? "compact" : "standard", maximumSignificantDigits },
    row,
  );
}
