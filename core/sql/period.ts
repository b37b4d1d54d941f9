/** The half-open interval [`start`, `end`) that an ISO value denotes, in epoch milliseconds. */
export interface Period {
  start: number;
  end: number;
  /** It was given with a time of day. */
  hasTime: boolean;
}

const datePattern =
  /^(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?)(?:[T ](\d\d:\d\d(?::\d\d(\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?)?)?$/;
const maxTimestamp = Date.UTC(9999, 11, 31, 23, 59, 59, 999);

/** "2025" is that year, "2025-03" that month and "2025-03-31" that day. A time with no zone is taken as stored. */
export function parsePeriod(text: string): Period | undefined {
  const [, year, month, day, time, fraction, zone = "Z"] = datePattern.exec(text.trim()) ?? [];
  if (!year) return undefined;
  const date = [year, month ?? "1", day ?? "1"].map((part) => part.padStart(2, "0")).join("-");
  const next = new Date(date);
  // JavaScript reads 30 February as 2 March.
  if (Number.isNaN(next.getTime()) || toIsoDay(next.getTime()) !== date) return undefined;

  if (time) {
    const start = Date.parse(`${date}T${time}${zone}`);
    return Number.isNaN(start) ? undefined : { start, end: start + (fraction ? 1 : 1000), hasTime: true };
  }
  const start = next.getTime();
  if (day) next.setUTCDate(next.getUTCDate() + 1);
  else next.setUTCMonth(next.getUTCMonth() + (month ? 1 : 12));
  return { start, end: next.getTime(), hasTime: false };
}

/** Text that sorts before every stored date from that day on. */
export function toIsoDay(time: number): string {
  // 9999-12-31 is a common value for an open end, and the next ISO day would not sort after it.
  return time > maxTimestamp ? "9999-13" : new Date(time).toISOString().slice(0, 10);
}
