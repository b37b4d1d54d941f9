import { foldText } from "@/core/text/words";
import type { IndexedCell, IndexedTable } from "./evidence";
import { areDatesCompatible, type DateParts, parseDates } from "./parse-dates";

const quarterPattern = /(?<![a-z])Q([1-4])\b|\b(first|second|third|fourth) quarter|([一二三四1-4]) ?季度/gi;
/** One half is usually compared with the other, which can be just "the first". */
const halfYearPattern = /\bH[12]\b|\b(?:first|second) half|[上下]半年/i;
const dayPattern = /(?<![\d月])(\d\d?) ?[日号]|\bthe (\d\d?)(?:st|nd|rd|th)\b/g;
const dayRangePattern = /(?<![\d-])(\d\d?) ?[日号]?(?:[-–~至到]| to | through )(\d\d?)(?![\d%]|[.,-]\d)/g;
const weekdayNames =
  "Sunday|周[日天] Monday|周一 Tuesday|周二 Wednesday|周三 Thursday|周四 Friday|周五 Saturday|周六".split(" ");
/** Parts of a month or a week, each with a function that gives a day's part. A sentence may compare them unnamed. */
const dayGroupings: [RegExp, (date: Required<DateParts>) => number | undefined][] = [
  [/\b(?:first|second|third|fourth|last|final) (?:\w+ )?week\b|第.周/i, ({ day }) => Math.ceil(day / 7)],
  [/[上中下]旬/, ({ day }) => Math.min(3, Math.ceil(day / 10))],
  [/weekend|weekday|周末|工作日/i, (date) => Math.sign(getWeekday(date) % 6)],
  ...weekdayNames.map((name, weekday): (typeof dayGroupings)[number] => [
    new RegExp(name, "i"),
    (date) => (getWeekday(date) === weekday ? weekday : undefined),
  ]),
];
const quarterNames = ["1 first 一", "2 second 二", "3 third 三", "4 fourth 四"].map((names) => names.split(" "));

/** Returns, for each label or period of `table` that `text` names, the indexes of the rows that have it. */
export function findMentionedRows(table: IndexedTable, text: string): number[][] {
  const foldedText = foldText(text);
  const periods = listPeriodPredicates(text);
  return table.columns.flatMap(({ isMeasure, cells }) => {
    if (isMeasure) return [];
    const labelGroups = [...Map.groupBy(cells, ({ label }) => label)].flatMap(([label, group]) =>
      label && containsLabel(foldedText, label) ? [group] : [],
    );
    const periodGroups = periods.map((isInPeriod) => cells.filter(isInPeriod));
    return [...labelGroups, ...periodGroups, ...listDayGroups(cells, text)]
      .filter((group) => group.length > 0)
      .map((group: IndexedCell[]) => group.map(({ row }) => row));
  });
}

function getWeekday({ year, month, day }: Required<DateParts>): number {
  return new Date(Date.UTC(year, month - 1, day)).getUTCDay();
}

/** The cells of a daily series that `text` names as a day, a range of days, a week or a weekday. */
function listDayGroups(cells: IndexedCell[], text: string): IndexedCell[][] {
  const dayCells = cells.filter(({ dates: [date] }) => date?.year && date.month && date.day);
  const getDate = ({ dates }: IndexedCell): Required<DateParts> => dates[0] as Required<DateParts>;
  const ranges = [
    ...text.matchAll(dayPattern).map(([, chinese, english]) => [chinese ?? english, chinese ?? english]),
    ...text.matchAll(dayRangePattern).map((match) => match.slice(1)),
  ];
  return [
    ...ranges.map(([first, last]) =>
      dayCells.filter((cell) => getDate(cell).day >= Number(first) && getDate(cell).day <= Number(last)),
    ),
    ...dayGroupings.flatMap(([pattern, getPart]) =>
      pattern.test(text)
        ? [...Map.groupBy(dayCells, (cell) => getPart(getDate(cell)))].flatMap(([part, group]) =>
            part === undefined ? [] : [group],
          )
        : [],
    ),
  ];
}

/** A label must not be part of a longer word or number. Chinese has no spaces, so its labels match anywhere. */
function containsLabel(text: string, label: string): boolean {
  if (!text.includes(label)) return false;
  const start = /^[a-z\d]/.test(label) ? String.raw`(?<![a-z\d]|\d[.,])` : "";
  const end = /[a-z\d]$/.test(label) ? String.raw`s?(?![a-z\d]|(?<=\d)[.,]\d)` : "";
  return new RegExp(start + RegExp.escape(label) + end).test(text);
}

function listPeriodPredicates(text: string): ((cell: IndexedCell) => boolean)[] {
  const years = (text.match(/(?<![\d,.])(?:19|20)\d\d(?!\d)/g) ?? []).map(Number);
  const dates = [...parseDates(text).flatMap(({ readings }) => readings), ...years.map((year) => ({ year }))];
  const halves = halfYearPattern.test(text) ? [1, 2] : [];
  return [
    ...dates.map((date) => (cell: IndexedCell) => cell.dates.some((other) => areDatesCompatible(date, other))),
    // A label such as 2025-Q1 or FY2025.
    ...years.map((year) => (cell: IndexedCell) => cell.label?.includes(String(year)) === true),
    ...listQuarters(text).map((quarter) => (cell: IndexedCell) => getQuarter(cell) === quarter),
    ...halves.map((half) => (cell: IndexedCell) => Math.ceil(getQuarter(cell) / 2) === half),
  ];
}

function listQuarters(text: string): number[] {
  return [...text.matchAll(quarterPattern)].map(
    (match) => quarterNames.findIndex((names) => names.includes(match.slice(1).join("").toLowerCase())) + 1,
  );
}

/** The quarter of a date, or of a label such as 2025-Q1. 0 for any other cell. */
function getQuarter({ dates, label = "" }: IndexedCell): number {
  const month = dates[0]?.month;
  return month ? Math.ceil(month / 3) : (listQuarters(label)[0] ?? 0);
}
