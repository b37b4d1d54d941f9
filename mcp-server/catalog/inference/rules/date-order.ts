import type { Assumption } from "@/core/semantic/semantic-model";
import { parseLocalTime } from "@/core/text/local-time";
import { createWarning, type FieldEvidence } from "./evidence";
import { timeFormatNames } from "./time-labels";

interface TextFormats {
  formats: ("DMY" | "MDY" | "YMD")[];
  warning?: Assumption;
}

function countOrderEvidence(texts: string[]): { dayFirst: number; monthFirst: number; ambiguous: string[] } {
  const counts = { dayFirst: 0, monthFirst: 0, ambiguous: [] as string[] };
  for (const text of texts) {
    const [dayFirst, monthFirst] = [parseLocalTime(text, "DMY"), parseLocalTime(text, "MDY")];
    if (dayFirst === monthFirst) continue;
    if (dayFirst && monthFirst) counts.ambiguous.push(text);
    else counts[dayFirst ? "dayFirst" : "monthFirst"]++;
  }
  return counts;
}

/** Decides whether the day or the month comes first in `texts`, from them or else from the other dates in the table. */
export function chooseDateOrder({ name, table }: FieldEvidence, texts: string[]): TextFormats {
  if (texts.length === 0) return { formats: [] };
  const { dayFirst, monthFirst, ambiguous } = countOrderEvidence(texts);
  if (dayFirst > 0 && monthFirst > 0) {
    const formats: TextFormats["formats"] = dayFirst > monthFirst ? ["DMY", "MDY"] : ["MDY", "DMY"];
    const message = `${name} has the day first in some dates and the month first in others; those that fit both are read as ${timeFormatNames[formats[0] ?? "MDY"]}.`;
    return { formats, warning: createWarning(message) };
  }
  if (dayFirst + monthFirst > 0) return { formats: [dayFirst > 0 ? "DMY" : "MDY"] };
  if (texts.every((text) => /^\s*\d{4}/.test(text))) return { formats: ["YMD"] };
  const isDayFirst = (text: string): boolean => /^\d+(?:\.|\W*\p{L})/u.test(text);
  if (ambiguous.length === 0 || ambiguous.every(isDayFirst))
    return { formats: [texts.some(isDayFirst) ? "DMY" : "MDY"] };

  const otherDates = table.rows.flat().filter((value) => /^\d\d?[-/]\d\d?[-/]\d{4}\b/.test(String(value)));
  const others = countOrderEvidence([...new Set(otherDates.map(String))]);
  if (others.dayFirst > 0 !== others.monthFirst > 0) return { formats: [others.dayFirst > 0 ? "DMY" : "MDY"] };
  // Monthly data is dated on the first day of each month.
  const format = ambiguous.length > 2 && ambiguous.every((text) => /^0?1\D/.test(text)) ? "DMY" : "MDY";
  const message = `The dates in ${name} could have the day or the month first.`;
  return { formats: [format], warning: createWarning(message) };
}
