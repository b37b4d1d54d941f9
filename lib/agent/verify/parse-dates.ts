/** A date as written in a text. A part that the text omits is undefined. */
export interface DateParts {
  year?: number;
  month?: number;
  day?: number;
}

export interface DateMatch {
  start: number;
  end: number;
  /** Two readings for `03/04/2025`, whose order is unknown. */
  readings: DateParts[];
}

const monthNames = "January February March April May June July August September October November December".split(" ");
const monthWord = `(?<name>${monthNames.map((name) => `${name.slice(0, 3)}(?:${name.slice(3)})?`).join("|")}|Sept)\\b`;
const day = String.raw`(?<day>3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?(?![\d%]|[.,]\d|\w)`;
const year = String.raw`(?<year>[12]\d{3})(?!\d|[.,]\d)`;
const month = "(?<month>1[0-2]|0?[1-9])";
const time = String.raw`(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?)?`;

const datePattern = new RegExp(
  [
    String.raw`${year}[-/]${month}(?:[-/](?<day>\d\d?)${time})?(?!\d)`,
    String.raw`(?<first>\d\d?)[-/.](?<second>\d\d?)[-/.]${year}${time}`,
    String.raw`(?:${year} ?年 ?)?${month} ?月(?: ?(?<day>\d\d?) ?[日号])?`,
    `${day} (?:of )?${monthWord}(?:,? ${year})?`,
    String.raw`\b${monthWord}(?:\.? ${day})?(?:,? ${year})?`,
  ]
    .map((pattern) => String.raw`(?<![\d.])${pattern}`)
    .join("|"),
  "g",
);

export function parseDates(text: string): DateMatch[] {
  return [...text.matchAll(datePattern)].map(({ 0: match, index, groups = {} }) => {
    const toNumber = (name: string): number | undefined => (groups[name] ? Number(groups[name]) : undefined);
    const namedMonth = monthNames.findIndex((name) => name.startsWith(groups.name ?? "?")) + 1;
    const [year, first, second] = [toNumber("year"), toNumber("first"), toNumber("second")];
    const readings = first
      ? [
          { year, month: first, day: second },
          { year, month: second, day: first },
        ]
      : [{ year, month: namedMonth || toNumber("month"), day: toNumber("day") }];
    return { start: index, end: index + match.length, readings };
  });
}

/** Whether the dates are equal in every part that both have. */
export function areDatesCompatible(first: DateParts, second: DateParts): boolean {
  return (["year", "month", "day"] as const).every(
    (part) => first[part] === undefined || second[part] === undefined || first[part] === second[part],
  );
}
