import type { IndexedTable } from "./evidence";
import { comparisonPattern, hasValue, listCountedRows } from "./list-operands";
import { type Figure, isInRange, isQuantity, type Quantity } from "./parse-figures";

export interface Sentence {
  text: string;
  figures: Figure[];
  /** The rows that it names, by step. */
  mentions: Map<number, number[][]>;
}

/** "Half of the stores", as opposed to "half of the revenue". */
const countedSharePattern = /(?:%|half|thirds?|quarters?) of (?:the |all |our )?(?:\d+ )?\w+s\b|[%半成]的/i;

/** Whether `quantity` is a number of rows of `table`, or their share of it. */
export function isRowCount(quantity: Quantity, sentence: Sentence, table: IndexedTable): boolean {
  return listRowCounts(table, sentence, quantity).some((count) =>
    quantity.unit === "percent"
      ? countedSharePattern.test(sentence.text) && isInRange(quantity, (100 * count) / table.rowCount)
      : quantity.unit === "none" && count === quantity.value,
  );
}

/** The bounds that a sentence chooses itself and counts rows against correctly: the 100 of "2 days were over 100". */
export function listCountedBounds({ figures }: Sentence, table: IndexedTable): Quantity[] {
  const quantities = figures.filter(isQuantity);
  const isStated = (count: number): boolean =>
    count < table.rowCount && quantities.some(({ value, unit, bound }) => value === count && unit === "none" && !bound);
  return quantities.filter((quantity) => quantity.bound && listThresholdCounts(table, quantity).some(isStated));
}

/** The counts of rows that a sentence can state: those that it names, that share a label or that pass a threshold. */
function listRowCounts(table: IndexedTable, sentence: Sentence, quantity: Quantity): number[] {
  const groups = sentence.mentions.get(table.step) ?? [];
  const thresholds = sentence.figures.filter(isQuantity).filter((other) => other !== quantity && !other.canBeYear);
  const bounds = thresholds.filter(({ bound }) => bound);
  const columnCounts = table.columns.flatMap(({ isMeasure, cells }) => {
    const valueCount = cells.filter(hasValue).length;
    return isMeasure ? [valueCount, cells.length - valueCount] : new Set(cells.map(({ label }) => label)).size;
  });
  const countedRows = listCountedRows([...Array(table.rowCount).keys()], sentence.text);
  const subsetCounts = [groups.length, ...[...groups, ...countedRows].map((rows) => rows.length)];
  const thresholdCounts = (bounds.length > 0 ? bounds : thresholds).flatMap((other) =>
    listThresholdCounts(table, other),
  );
  const isComparison = bounds.length === 0 && comparisonPattern.test(sentence.text);
  const comparisonCounts = isComparison ? listComparisonCounts(table) : [];
  // Twelve months have eleven changes.
  if (/\bchanges\b|环比/i.test(sentence.text)) comparisonCounts.push(table.rowCount - 1);
  return [...subsetCounts, ...columnCounts, ...thresholdCounts, ...comparisonCounts].filter((count) => count > 1);
}

function listThresholdCounts({ columns }: IndexedTable, threshold: Quantity): number[] {
  return columns.flatMap(({ isMeasure, cells }) => {
    if (!isMeasure) return [];
    const values = cells.filter(hasValue).map(({ value }) => value);
    const aboveCount = values.filter((value) => value > threshold.value).length;
    const belowCount = values.filter((value) => value < threshold.value).length;
    const equalCount = values.length - aboveCount - belowCount;
    if (threshold.bound === "lower") return [aboveCount, aboveCount + equalCount];
    if (threshold.bound === "upper") return [belowCount, belowCount + equalCount];
    const roundedCount = values.filter((value) => isInRange(threshold, value)).length;
    return [aboveCount + equalCount, belowCount + equalCount, roundedCount];
  });
}

/** How many values of each measure are above, and below, zero, the previous row's value or the previous measure's. */
function listComparisonCounts({ columns }: IndexedTable): number[] {
  const measures = columns.filter(({ isMeasure }) => isMeasure).map(({ cells }) => cells.map(({ value }) => value));
  return measures.flatMap((values, index) =>
    [values.map(() => 0), [undefined, ...values], measures[index - 1] ?? []].flatMap((baselines) => {
      const signs = values.map((value, row) => Math.sign((value ?? Number.NaN) - (baselines[row] ?? Number.NaN)));
      return [1, -1].map((sign) => signs.filter((other) => other === sign).length);
    }),
  );
}
