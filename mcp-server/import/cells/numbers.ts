/** A parsed number for each decimal separator. `1.234` has both values, `12.5` only `point`, `1.234,5` only `comma`. */
export interface ParsedNumber {
  point?: NumericValue;
  comma?: NumericValue;
  /** A currency, `%` or unit beside the digits. */
  unit?: string;
  /** A statement's credit or debit mark. Which one is negative depends on the column. */
  side?: CreditDebitMarker;
}

export type CreditDebitMarker = "CR" | "DR";

interface NumericValue {
  value: number | bigint;
  isWhole: boolean;
}

/** Marks digits that numeric conversion would alter: `00123`, `+4712345678`, a 20-digit id. */
export const numericCode = Symbol("code");

const currency = String.raw`(?:[A-Z]{1,2}\$|\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|INR|SEK|NOK|DKK|PLN|CZK|HUF|NZD|SGD|HKD|ZAR|MXN|BRL|[kK]r\.?|Rs\.?|zł|Kč)`;
const measure = "(?:[mk]?g|[mck]?m|ms|s|min|h|m?[lL]|kWh|[kKMGT]B|lbs?|oz|mi|ft)";
const formattedNumberPattern = new RegExp(
  String.raw`^([-+]?)(?:(${currency}) *)?([-+]?)([.,]?\d[\d.,' ]*?)([eE][-+]?\d+)?(?: ?(${currency}|%|°[CF]|元)| (${measure}))?(-?)$`,
  "u",
);
/** Accounting formats put the currency outside the brackets, and write zero as a dash. */
const bracketed = new RegExp(String.raw`^(${currency})? *\((.+)\)$`, "u");
const dashForZero = new RegExp(`^(?:${currency} *-|- *${currency})$`, "u");
const creditDebitPattern = /(?<=\d) ?(CR|DR|Cr|Dr)$/;
const pointDigits = /^(\d*|[1-9]\d{0,2}(?:[,' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d+))?$/;
const commaDigits = /^(\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,(\d+))?$/;
const codeDigits = /^(?:0\d+|\+\d[\d ]{6,}|\d+E\d+|\d+\.)$/;
const maxInteger = 2n ** 63n - 1n;
/** A double represents any number with this many digits without loss. */
const safeDigits = 15;

/**
 * Parses a plain number such as `-12` or `12.5`; returns NaN for anything else. Parses digits directly because this is
 * the hot path for large files.
 */
export function parsePlainNumber(text: string): number {
  const { length } = text;
  const start = text.charCodeAt(0) === 45 ? 1 : 0;
  if (length === start || length - start > safeDigits) return Number.NaN;
  let digits = 0;
  let scale = 0;
  for (let index = start; index < length; index++) {
    const digit = text.charCodeAt(index) - 48;
    if (digit >= 0 && digit <= 9) {
      const hasLeadingZero = digits === 0 && scale === 0 && index > start;
      if (hasLeadingZero) return Number.NaN;
      digits = digits * 10 + digit;
      scale *= 10;
    } else if (text[index] === "." && scale === 0 && index > start && index < length - 1) {
      scale = 1;
    } else {
      return Number.NaN;
    }
  }
  // Both are exact, so the quotient is the nearest double, as Number() would give.
  return (start ? -digits : digits) / (scale || 1);
}

export function parseFormattedNumber(text: string): ParsedNumber | typeof numericCode | undefined {
  if (text.length > 400) return undefined;
  if (codeDigits.test(text)) return numericCode;
  const folded = text.normalize("NFKC").replace(/[−–]/g, "-").replaceAll("’", "'");
  const side = creditDebitPattern.exec(folded);
  const amount = dashForZero.test(folded)
    ? folded.replace("-", "0")
    : folded.slice(0, side?.index).replace(/,-$/, ",00");
  const [, outside = "", inBrackets] = bracketed.exec(amount) ?? [];
  const match = formattedNumberPattern.exec(inBrackets ? outside + inBrackets : amount);
  if (!match) return undefined;

  const [, before = "", prefix, after = "", digits = "", exponent = "", suffix, measured, trailing = ""] = match;
  const signs = before + after + trailing + (inBrackets ? "-" : "");
  if (signs.length > 1) return undefined;
  const sign = signs === "-" ? "-" : "";
  const point = parseDigits(pointDigits.exec(digits), sign, exponent);
  const comma = parseDigits(commaDigits.exec(digits), sign, exponent);
  if (point === numericCode || comma === numericCode) return numericCode;
  // A part number such as 12CR has no decimals.
  if ((!point && !comma) || (side && !/[.,]\d\d$/.test(digits))) return undefined;
  return {
    point,
    comma,
    unit: prefix ?? suffix ?? measured,
    side: side?.[1]?.toUpperCase() as CreditDebitMarker | undefined,
  };
}

function parseDigits(
  match: RegExpExecArray | null,
  sign: string,
  exponent: string,
): NumericValue | typeof numericCode | undefined {
  if (!match) return undefined;
  const whole = (match[1] ?? "").replace(/\D/g, "");
  const fraction = match[2];
  if (/^0\d/.test(whole)) return numericCode;
  const value = Number(`${sign}${whole}.${fraction ?? 0}${exponent}`);

  if (fraction === undefined && !exponent) {
    if (Number.isSafeInteger(value)) return { value, isWhole: true };
    return BigInt(whole) > maxInteger ? numericCode : { value: BigInt(sign + whole), isWhole: true };
  }
  if (!isLossless(value, whole + (fraction ?? ""))) return numericCode;
  return { value, isWhole: exponent !== "" && Number.isSafeInteger(value) };
}

function isLossless(value: number, digits: string): boolean {
  const significant = digits.replace(/^0+|0+$/g, "");
  if (significant === "") return true;
  if (value === 0 || !Number.isFinite(value) || significant.length > 100) return false;
  const extractDigits = (printed: string): string => printed.replace(/e.*|\D/g, "");
  return [value.toExponential(), value.toExponential(significant.length - 1)].map(extractDigits).includes(significant);
}

/** For formats with a native number type: returns the number, or `text` if a double would lose digits. */
export function parseLosslessNumber(text: string): number | string {
  if (text.length <= safeDigits && !/e/i.test(text)) return Number(text);
  const parsed = parseFormattedNumber(text.toLowerCase());
  const value = parsed === numericCode ? undefined : parsed?.point?.value;
  return typeof value === "number" ? value : text;
}

/** Returns the possible numeric values of `cell`: none, one, or one per decimal separator. */
export function listNumericValues(cell: unknown): number[] {
  if (typeof cell === "number") return [cell];
  const parsed = typeof cell === "string" ? parseFormattedNumber(cell) : undefined;
  if (!parsed || parsed === numericCode) return [];
  return [parsed.point, parsed.comma].flatMap((candidate) => (candidate ? [Number(candidate.value)] : []));
}
