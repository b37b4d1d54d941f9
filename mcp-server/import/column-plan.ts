import type { ColumnReport, ReadOptions } from "@/core/contract/import";
import { truncateText } from "@/core/text/format-text";
import type { CreditDebitMarker } from "./cells/numbers";
import type { CellExample, ImportColumnStatistics } from "./column-statistics";

export type DecimalMark = NonNullable<ReadOptions["decimal"]>;

/** How a column's cells become values. Two equal plans store the same cells the same way. */
export interface ColumnPlan {
  kind: ColumnReport["kind"];
  decimal?: DecimalMark;
  dates?: ReadOptions["dates"];
  unit?: string;
  negative?: CreditDebitMarker;
}

/** Why a column that looks like numbers or dates stays text. */
export interface TextFallback {
  reason: string;
  needs?: ColumnReport["needs"];
}

export interface ColumnHints extends Pick<ReadOptions, "decimal" | "dates"> {
  name: string;
  /** The column's type in the table being appended to. */
  expected?: "number" | "date" | "text";
}

/** Maximum fraction of text cells in a number or date column. They are stored unconverted. */
const maxTextFraction = 0.1;
const codeName =
  /(?:^|[\W_])(?:(?:tele)?phone|tel|fax|zip|postal|postcode|isbn|version)(?:[\W_]?(?:code|no|nr|number))?$|^mobile[\W_]?(?:no|number)$/i;

export function planColumn(
  statistics: ImportColumnStatistics,
  hints: ColumnHints,
): { plan: ColumnPlan; textFallback?: TextFallback } {
  const outcome = inferColumnPlan(statistics, hints);
  return "kind" in outcome ? { plan: outcome } : { plan: { kind: "text" }, textFallback: outcome };
}

function inferColumnPlan(statistics: ImportColumnStatistics, hints: ColumnHints): ColumnPlan | TextFallback {
  const { numbers, dates, booleans, words } = statistics.counts;
  const nonEmptyCount = numbers + dates + booleans + words;
  if (hints.expected === "text") return { kind: "text" };
  if (booleans > 0 && booleans === nonEmptyCount) return { kind: "boolean" };
  if (hints.expected === "number") return planNumbers(statistics, hints);
  if (hints.expected === "date" || (dates > 0 && dates >= nonEmptyCount * (1 - maxTextFraction)))
    return planDates(statistics, hints);
  if (isNumericColumn(statistics)) {
    const isCode = codeName.test(hints.name.replace(/(?<=[a-z])(?=[A-Z])/g, " "));
    return isCode ? { reason: "its name says that the digits are a code" } : planNumbers(statistics, hints);
  }
  const { word } = statistics.examples;
  return word && numbers + dates >= words
    ? { reason: `${formatCellExample(word)} is not like the other values` }
    : { kind: "text" };
}

function isNumericColumn({ counts: { numbers, dates, booleans, words }, examples }: ImportColumnStatistics): boolean {
  const others = dates + booleans + words;
  // Left as text, `1,200.50` would add up as 1 and `$12` as 0.
  if (examples.formatted && numbers > others) return true;
  return numbers > 0 && numbers >= (numbers + others) * (1 - maxTextFraction);
}

/** The decimal mark that a table's number columns agree on, if any shows one. */
export function findCommonDecimalMark(columnStatistics: ImportColumnStatistics[]): DecimalMark | "both" | undefined {
  const columnExamples = columnStatistics.filter(isNumericColumn).map(({ examples }) => examples);
  const hasPoint = columnExamples.some(({ pointOnly }) => pointOnly);
  const hasComma = columnExamples.some(({ commaOnly }) => commaOnly);
  if (hasPoint) return hasComma ? "both" : "point";
  return hasComma ? "comma" : undefined;
}

function planNumbers(statistics: ImportColumnStatistics, hints: ColumnHints): ColumnPlan | TextFallback {
  const { code, bigInteger, pointOnly, commaOnly, pointOrComma } = statistics.examples;
  if (code) return { reason: `${formatCellExample(code)} would lose digits as a number` };
  const allUnits = statistics.units.union(statistics.formatCurrencies);
  if (allUnits.size > 1) return { reason: `it mixes ${[...allUnits].join(" and ")}` };
  if (statistics.units.has("%") && statistics.hasUnitlessFraction)
    return { reason: "it mixes percentages and fractions" };

  const decimal = resolveAmbiguity(pointOnly && "point", commaOnly && "comma", hints.decimal);
  if (!decimal && pointOrComma) {
    return pointOnly && commaOnly
      ? {
          reason: `${formatCellExample(pointOnly)} has a decimal point but ${formatCellExample(commaOnly)} a decimal comma`,
        }
      : {
          reason: `the mark in ${formatCellExample(pointOrComma)} could stand for decimals or thousands`,
          needs: "decimal",
        };
  }
  const { hasFraction } = statistics[decimal ?? "point"];
  if (hasFraction && bigInteger) return { reason: `${formatCellExample(bigInteger)} would lose digits among decimals` };
  const [unit] = statistics.units;
  return {
    kind: hasFraction ? "real" : "integer",
    decimal: decimal ?? "point",
    unit,
    negative: inferNegativeMarker(statistics),
  };
}

/** Debits are negative, except on a card's statement, which marks only its credits. */
function inferNegativeMarker({ sides, counts }: ImportColumnStatistics): CreditDebitMarker | undefined {
  if (sides.DR > 0) return "DR";
  return sides.CR > 0 && sides.CR < counts.numbers ? "CR" : undefined;
}

function planDates(
  { examples, monthEvidence, hasSeveralMonths }: ImportColumnStatistics,
  hints: ColumnHints,
): ColumnPlan | TextFallback {
  const { dayFirstOnly, monthFirstOnly, dayOrMonthFirst, month, monthOrDay, time } = examples;
  if (monthOrDay && !month && hasSeveralMonths && monthEvidence <= 0)
    return { reason: `the digits in ${formatCellExample(monthOrDay)} could be a year or a day` };
  if (dayFirstOnly && monthFirstOnly) {
    return {
      reason: `${formatCellExample(dayFirstOnly)} has the day first but ${formatCellExample(monthFirstOnly)} the month`,
    };
  }
  const dates = resolveAmbiguity(dayFirstOnly && "day-first", monthFirstOnly && "month-first", hints.dates);
  if (!dates && dayOrMonthFirst) {
    return { reason: `${formatCellExample(dayOrMonthFirst)} could have the day or the month first`, needs: "dates" };
  }
  return { kind: time ? "datetime" : "date", dates };
}

/** Returns the option that the cells indicate, undefined if they indicate both, or `fallback` if neither. */
function resolveAmbiguity<const Choice>(
  first: Choice | undefined,
  second: Choice | undefined,
  fallback?: Choice,
): Choice | undefined {
  return first && second ? undefined : (first ?? second ?? fallback);
}

export function formatCellExample({ row, text }: CellExample): string {
  return `"${truncateText(text, 40)}" (row ${row})`;
}
