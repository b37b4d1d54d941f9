import type { Database } from "better-sqlite3";
import { LRUCache } from "lru-cache";
import { AskliteError } from "@/core/contract/errors";
import { parseDuration } from "@/core/text/local-time";
import { parseTime } from "../parse-time";
import { convertToTimeZone } from "./time-zones";

/** Running means and sums of products of deviations (Welford's algorithm), which stay accurate for large values. */
interface Moments {
  count: number;
  meanX: number;
  meanY: number;
  xx: number;
  yy: number;
  xy: number;
}

const deterministic = { deterministic: true };

const patterns = new LRUCache<string, RegExp>({
  max: 64,
  memoMethod: (pattern) => {
    try {
      // JavaScript has no global inline flag, which other engines' patterns often start with.
      return pattern.startsWith("(?i)") ? new RegExp(pattern.slice(4), "i") : new RegExp(pattern);
    } catch (error) {
      throw new AskliteError("sql_error", `${(error as Error).message}.`);
    }
  },
});

export function mentionsRegisteredFunction(sql: string): boolean {
  return /\bregexp\b|\b(?:parse_time|parse_duration|at_time_zone|stddev|variance|corr)\W?\s*\(/i.test(sql);
}

/** Registers the functions that the SQLite dialect uses and SQLite lacks. */
export function registerFunctions(database: Database): Database {
  const addValue = (moments: Moments, value: unknown): void => addPair(moments, value, value);
  const getVariance = ({ count, xx }: Moments): number | null => (count > 1 ? xx / (count - 1) : null);
  const registerAggregate = (name: string, step: typeof addPair, result: (moments: Moments) => number | null): void => {
    const start = (): Moments => ({ count: 0, meanX: 0, meanY: 0, xx: 0, yy: 0, xy: 0 });
    database.aggregate(name, { ...deterministic, start, step: step as typeof addValue, result });
  };
  registerAggregate("variance", addValue, getVariance);
  registerAggregate("stddev", addValue, (moments) => (moments.count > 1 ? Math.sqrt(getVariance(moments) ?? 0) : null));
  registerAggregate("corr", addPair, ({ xx, yy, xy }) =>
    xx > 0 && yy > 0 ? Math.max(-1, Math.min(1, xy / Math.sqrt(xx * yy))) : null,
  );
  return database
    .function("parse_time", deterministic, parseTime)
    .function("parse_duration", deterministic, (text) => parseDuration(String(text)) ?? null)
    .function("at_time_zone", deterministic, (time, timeZone) =>
      typeof time === "string" && timeZone !== null ? convertToTimeZone(time, String(timeZone)) : null,
    )
    .function("regexp", { ...deterministic, safeIntegers: true }, (pattern, text) =>
      pattern === null || text === null ? null : BigInt(patterns.memo(String(pattern)).test(String(text))),
    );
}

/** Skips the pair unless both values are numbers or numeric text. */
function addPair(moments: Moments, first: unknown, second: unknown): void {
  const x = toNumber(first);
  const y = toNumber(second);
  if (Number.isNaN(x) || Number.isNaN(y)) return;
  const deltaX = x - moments.meanX;
  const deltaY = y - moments.meanY;
  moments.count += 1;
  moments.meanX += deltaX / moments.count;
  moments.meanY += deltaY / moments.count;
  moments.xx += deltaX * (x - moments.meanX);
  moments.yy += deltaY * (y - moments.meanY);
  moments.xy += deltaX * (y - moments.meanY);
}

function toNumber(value: unknown): number {
  return typeof value === "number" || (typeof value === "string" && value.trim()) ? Number(value) : Number.NaN;
}
