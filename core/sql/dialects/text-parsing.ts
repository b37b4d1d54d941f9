import type { DateOrder } from "../../text/local-time";

/** An engine's text functions, from which the parsers below are composed. Patterns contain no backslash or quote. */
export interface TextFunctions {
  toText(value: string): string;
  toInteger(text: string): string;
  /** NULL if any part is NULL. */
  concat(...parts: string[]): string;
  /** The first match of a regular expression without capturing groups, or NULL. */
  extract(text: string, pattern: string): string;
  replaceAll(text: string, pattern: string, replacement: string): string;
  /** The field at `position`, from 1. */
  splitPart(text: string, separator: string, position: number): string;
}

export const numberPattern = "^ *[-+]?(?:[0-9]+[.]?[0-9]*|[.][0-9]+)(?:[eE][-+]?[0-9]+)? *$";

const monthAbbreviations = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");

/** Converts YYYYMMDD to ISO text. */
function compileCompactDate(value: string, { toText, concat }: TextFunctions): string {
  const text = toText(value);
  return concat(`substr(${text}, 1, 4)`, "'-'", `substr(${text}, 5, 2)`, "'-'", `substr(${text}, 7, 2)`);
}

/** Converts local date text with an optional time to ISO text, which is malformed if the input is not a date. */
function compileLocalTime(value: string, order: DateOrder, functions: TextFunctions): string {
  const { toText, toInteger, concat, extract, replaceAll, splitPart } = functions;
  const text = `lower(${toText(value)})`;
  const fields = `trim(${replaceAll(text, "(?:(?<=[0-9])(?:st|nd|rd|th|t)|[^0-9a-z])+", " ")})`;
  const getField = (letter: string): string => splitPart(fields, " ", order.indexOf(letter) + 1);
  const padNumber = (digits: string): string => `lpad(${digits}, 2, '0')`;
  const matches = (pattern: string): string => `${extract(text, pattern)} IS NOT NULL`;

  const yearDigits = extract(getField("Y"), "^(?:[0-9]{2}){1,2}$");
  const year = `lpad(${yearDigits}, 4, CASE WHEN ${getField("Y")} < '30' THEN '20' ELSE '19' END)`;
  const monthCases = monthAbbreviations.map((name, index) => `WHEN '${name}' THEN '${index + 1}'`);
  const month = `CASE substr(${getField("M")}, 1, 3) ${monthCases.join(" ")} ELSE ${extract(getField("M"), "^[0-9]{1,2}$")} END`;
  const day = extract(getField("D"), "^[0-9]{1,2}$");
  const hourShift = `CASE WHEN ${matches(" 12:[0-9: ]+a")} THEN -12 WHEN ${matches(" (?:0?[1-9]|1[01]):[0-9: ]+p")} THEN 12 ELSE 0 END`;
  const hour = `coalesce(${toInteger(extract(text, "[0-9]{1,2}(?=:[0-9]{2})"))} + ${hourShift}, 0)`;
  const minutes = `coalesce(${extract(text, "(?::[0-9]{2}){1,2}")}, ':00')`;
  return concat(year, "'-'", padNumber(month), "'-'", padNumber(day), "' '", padNumber(toText(hour)), minutes);
}

/** Converts date text in `format` to ISO text. */
export function compileIsoText(value: string, format: DateOrder | "compact", functions: TextFunctions): string {
  return format === "compact" ? compileCompactDate(value, functions) : compileLocalTime(value, format, functions);
}

/** The seconds in text of the form H:MM or H:MM:SS. */
export function compileDurationSeconds(value: string, functions: TextFunctions): string {
  const { toText, toInteger, concat, extract, splitPart } = functions;
  const text = `trim(${toText(value)})`;
  const duration = concat(extract(text, "^-?[0-9]+(?::[0-5][0-9]){1,2}(?=[.][0-9]+$|$)"), "':0'");
  const [hours, minutes, seconds] = [1, 2, 3].map((position) => toInteger(splitPart(duration, ":", position)));
  return `CASE WHEN ${text} LIKE '-%' THEN -1 ELSE 1 END * (abs(${hours}) * 3600 + ${minutes} * 60 + ${seconds})`;
}
