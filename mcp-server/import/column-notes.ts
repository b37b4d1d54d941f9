import { formatCount } from "@/core/text/format-text";
import { type ColumnPlan, formatCellExample, type TextFallback } from "./column-plan";
import type { ImportColumnStatistics } from "./column-statistics";
import { convertCell } from "./convert-cell";

/** Returns the report notes for a column: each conversion with an example, or the reason it stayed text. */
export function buildColumnNotes(
  name: string,
  statistics: ImportColumnStatistics,
  plan: ColumnPlan,
  textFallback?: TextFallback,
): string[] {
  if (textFallback) return [`Kept as text: ${textFallback.reason}.`];
  if (plan.kind === "text") return [];

  const { counts, examples } = statistics;
  const notes: string[] = [];
  const converted = plan.decimal ? [examples.formatted, examples.pointOrComma] : [examples.respelledDate];
  const conversions = [...new Set(converted.flatMap((example) => example?.text ?? []))]
    .filter((text) => String(convertCell(text, plan)) !== text)
    .map((text) => `"${text}" as ${convertCell(text, plan)}`);
  if (conversions.length > 0) notes.push(`Read ${conversions.join(", ")}, and others like it.`);
  if (plan.decimal && mayBeDaySerials(name, statistics)) {
    notes.push("These may be a spreadsheet's day numbers. If so, format them as dates there and import again.");
  }
  if (plan.kind === "boolean") notes.push("Stored true as 1 and false as 0.");
  if (plan.negative) notes.push(`Amounts marked ${plan.negative} are negative.`);
  if (plan.unit) notes.push(`Values are in ${plan.unit}.`);
  if (examples.zone) notes.push("Times with a zone are stored in UTC.");
  if (examples.century) notes.push("Two-digit years are taken to be from 1930 to 2029.");
  if (examples.missing)
    notes.push(`Stored ${formatCount(counts.missing, "cell")} like ${formatCellExample(examples.missing)} as NULL.`);

  const convertedCount = plan.decimal ? counts.numbers : counts.dates;
  const unconvertedCount =
    plan.kind === "boolean" ? 0 : counts.numbers + counts.dates + counts.booleans + counts.words - convertedCount;
  if (unconvertedCount > 0) {
    const example = examples.word ? `, such as ${formatCellExample(examples.word)},` : "";
    notes.push(
      `Kept ${formatCount(unconvertedCount, "cell")}${example} as text among the ${plan.decimal ? "numbers" : "dates"}.`,
    );
  }
  return notes;
}

/** An unformatted spreadsheet date is a day serial; 20,000 to 60,000 covers 1954 to 2064. */
function mayBeDaySerials(name: string, { point, counts }: ImportColumnStatistics): boolean {
  const mean = point.sum / counts.numbers;
  return /date|datum|fecha|日期|^day$|_(at|on)$/i.test(name) && mean > 20_000 && mean < 60_000;
}
