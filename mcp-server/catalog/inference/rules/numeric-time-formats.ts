import { type NumericTimeFormat, numericTimeFormats } from "@/core/semantic/time-encodings";
import type { FieldEvidence, TableEvidence } from "./evidence";
import { hasCoreDataNames, toPhrase } from "./names";
import { birthName, timeName } from "./time-names";

const secondsPerYear = 31_557_600;
export const secondsPerDay = 86_400;

const toUnixYearStart = (year: number): number => (year - 1970) * secondsPerYear;

export function toUnixSeconds(value: number, format: NumericTimeFormat): number {
  const { secondsPerUnit, epochSeconds } = numericTimeFormats[format];
  return value * secondsPerUnit + epochSeconds;
}

/** Small numbers fit the epoch of every format, so each format starts some years after its own. */
export function isPlausibleTime(value: number, format: NumericTimeFormat, isBirth: boolean): boolean {
  const seconds = toUnixSeconds(value, format);
  if (seconds > toUnixYearStart(2100)) return false;
  if (format === "coreData") return seconds > toUnixYearStart(2005);
  if (format === "excelSerial") return seconds > toUnixYearStart(isBirth ? 1920 : 1970);
  if (!format.startsWith("unix")) return seconds > toUnixYearStart(1900);
  return isBirth
    ? seconds > toUnixYearStart(1900) && Math.abs(seconds) > 30 * secondsPerDay
    : seconds > toUnixYearStart(1980);
}

function hasUnixSecondsColumn({ profile }: TableEvidence): boolean {
  return profile.columns.some(
    ({ name, max }) => typeof max === "number" && max > 1.2e9 && max < 2.2e9 && timeName.test(toPhrase(name)),
  );
}

/** The formats that cover `numbers`, chosen greedily. Of two that cover as many, the one nearer to now is chosen. */
export function chooseNumericFormats(evidence: FieldEvidence, numbers: number[], isDate: boolean): NumericTimeFormat[] {
  const { phrase, table } = evidence;
  const isCoreData = hasCoreDataNames(table.profile);
  const isBirth = birthName.test(phrase);
  let candidates = (Object.keys(numericTimeFormats) as NumericTimeFormat[]).filter((format) => {
    if (format === "coreData") return isCoreData || !(isBirth || hasUnixSecondsColumn(table));
    // A column named `time` that holds 45,000 is more often a duration.
    return format !== "excelSerial" || isDate;
  });
  if (isCoreData && numbers.every((value) => Math.abs(value) < 3.2e9)) return ["coreData"];
  const chosen: NumericTimeFormat[] = [];
  for (let remaining = numbers; remaining.length > 0;) {
    const [best] = candidates
      .map((format) => {
        const covered = remaining.filter((value) => isPlausibleTime(value, format, isBirth));
        const times = covered.map((value) => toUnixSeconds(value, format)).sort((a, b) => a - b);
        const age = table.now - (times[times.length >> 1] ?? 0);
        // Stored times are seldom far in the future.
        return { format, count: covered.length, distance: age < 0 ? -20 * age : age };
      })
      .sort((a, b) => b.count - a.count || a.distance - b.distance);
    if (!best?.count) break;
    chosen.push(best.format);
    remaining = remaining.filter((value) => !isPlausibleTime(value, best.format, isBirth));
    // A mixed column is decoded by magnitude, and these two have the same.
    const overlaps = best.format === "unixSeconds" || best.format === "coreData";
    candidates = candidates.filter((format) => !overlaps || (format !== "unixSeconds" && format !== "coreData"));
  }
  return chosen;
}
