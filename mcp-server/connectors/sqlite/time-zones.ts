import { LRUCache } from "lru-cache";
import { AskliteError } from "@/core/contract/errors";

const dayMs = 86_400_000;
const isoTime = /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[-+]\d\d:\d\d)?)?$/;

/** For each time zone, a function from an instant to its UTC offset, both in milliseconds. */
const offsetReaders = new LRUCache<string, (timeMs: number) => number>({ max: 16, memoMethod: createOffsetReader });

/** Converts ISO text, in UTC unless it has an offset, to `YYYY-MM-DD HH:MM:SS` in `timeZone`. Null for other text. */
export function convertToTimeZone(text: string, timeZone: string): string | null {
  const getOffset = offsetReaders.memo(timeZone);
  const [, date, time = "00:00", offset = "Z"] = isoTime.exec(text) ?? [];
  const timeMs = date ? Date.parse(`${date}T${time}${offset}`) : Number.NaN;
  if (Number.isNaN(timeMs)) return null;
  const localTime = new Date(timeMs + getOffset(timeMs)).toISOString();
  return `${localTime.slice(0, 10)} ${localTime.slice(11, 19)}`;
}

function createOffsetReader(timeZone: string): (timeMs: number) => number {
  const format = createOffsetFormat(timeZone);
  const readOffset = (timeMs: number): number => {
    const [, sign, hours = 0, minutes = 0, seconds = 0] =
      /GMT([-+])(\d\d):(\d\d)(?::(\d\d))?/.exec(format.format(timeMs)) ?? [];
    return (sign === "-" ? -1000 : 1000) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
  };
  const dayOffsets = new LRUCache<number, number>({ max: 40_000, memoMethod: (day) => readOffset(day * dayMs) });
  // `Intl` takes microseconds a call, so it is called for each row only on a day when the offset changes.
  return (timeMs) => {
    const day = Math.floor(timeMs / dayMs);
    const offset = dayOffsets.memo(day);
    return offset === dayOffsets.memo(day + 1) ? offset : readOffset(timeMs);
  };
}

function createOffsetFormat(timeZone: string): Intl.DateTimeFormat {
  try {
    return new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
  } catch {
    throw new AskliteError(
      "sql_error",
      `Unknown time zone '${timeZone}'.`,
      "Use an IANA name, such as 'Europe/Paris'.",
    );
  }
}
