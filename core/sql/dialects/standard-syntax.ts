import { parenthesize } from "../dialect";
import type { TextPattern } from "../functions";
import type { SqlValue } from "../select-query";

export const castWithFunction = (value: string, type: string): string => `CAST(${value} AS ${type})`;
export const castWithOperator = (value: string, type: string): string => `${parenthesize(value)}::${type}`;

export function compileLimitOffset(limit: number | undefined, offset: number | undefined): string {
  return [limit !== undefined && `LIMIT ${limit}`, offset && `OFFSET ${offset}`].filter(Boolean).join(" ");
}

/** For an engine that casts NaN and the infinities from text to `doubleType`. */
export function createLiteralFormatter(
  quoteText: (text: string) => string,
  doubleType: string,
): (value: SqlValue) => string {
  return (value) => {
    if (typeof value === "string") return quoteText(value);
    return typeof value === "number" && !Number.isFinite(value)
      ? `'${value}'::${doubleType}`
      : String(value).toUpperCase();
  };
}

/** A LIKE pattern whose escape character is the backslash. */
export function toLikePattern({ text, position }: TextPattern): string {
  return `${position === "start" ? "" : "%"}${text.replace(/[\\%_]/g, "\\$&")}${position === "end" ? "" : "%"}`;
}

/** The ESCAPE clause for `toLikePattern`, on an engine that has no default escape character. Empty if none is needed. */
export function compileLikeEscape({ text }: TextPattern): string {
  return /[\\%_]/.test(text) ? " ESCAPE '\\'" : "";
}

/** Quotes a name unless it matches `bareName` and is not one of the space-separated `reservedWords`. */
export function createIdentifierQuoter(bareName: RegExp, reservedWords: string, quote = '"'): (name: string) => string {
  const reserved = new Set(reservedWords.split(/\s+/));
  return (name) =>
    bareName.test(name) && !reserved.has(name.toLowerCase())
      ? name
      : quote + name.replaceAll(quote, quote + quote) + quote;
}

/** A string literal of standard SQL. NUL is replaced, since it would end the statement's text. */
export function quoteStandardText(text: string): string {
  return `'${text.replaceAll("'", "''").replaceAll("\0", "\ufffd")}'`;
}

/** `nullif(divisor, 0)`, unless the divisor is a non-zero literal. */
export function compileDivisor(divisor: string): string {
  return /^[\d.]+$/.test(divisor) && Number(divisor) !== 0 ? divisor : `nullif(${divisor}, 0)`;
}

/** Interpolates between the two nearest sorted values, for an engine with no exact percentile. Ranks start at 1. */
export function compilePercentile(value: string, fraction: string, getRanked: (rank: string) => string): string {
  const position = `${fraction} * (count(${value}) - 1)`;
  const [lower, upper] = [getRanked(`floor(${position}) + 1`), getRanked(`ceil(${position}) + 1`)];
  return fraction === "0.5" ? `(${lower} + ${upper}) / 2` : `${lower} + mod(${position}, 1) * (${upper} - ${lower})`;
}

export function formatJsonPath(path: string[]): string {
  return `$${path.map((key) => `.${/^[a-z_]\w*$/i.test(key) ? key : JSON.stringify(key)}`).join("")}`;
}
