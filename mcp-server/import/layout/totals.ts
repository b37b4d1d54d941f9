import { getCellType } from "../cells/cell-type";
import { listNumericValues } from "../cells/numbers";
import type { ImportColumnStatistics } from "../column-statistics";
import { isBlank, type RawRow } from "../raw-table";
import {
  averageLabelPattern,
  averagePhrasePattern,
  balanceLabelPattern,
  hasAggregateLabel,
  isTotalLabel,
  statisticLabelPattern,
} from "./total-labels";

/** Each column's running sums and count at a possible start of a row group. */
type Checkpoint = { point: number; comma: number; numbers: number }[];

interface MatchCriteria {
  minRows: number;
  /** Relative tolerance: totals are often computed before their terms are rounded. */
  tolerance: number;
}

const maxCheckpoints = 200;
const exactTolerance = 1e-9;

/**
 * Detects total rows by summing the rows above. The label alone is ambiguous: Total is also a company, and Total Recall
 * a film.
 */
export class TotalRowDetector {
  /** The table's start, and the end of each subtotal that no later subtotal includes. */
  private readonly checkpoints: Checkpoint[] = [[]];
  /** A total-like label that was found to be a category value, as in the rows Total, Men and Women for each year. */
  private category?: string;
  private previous: RawRow = [];

  constructor(
    private readonly columnStatistics: ImportColumnStatistics[],
    /** The columns that every row so far has filled. */
    private fullColumns: number[],
  ) {}

  addDataRow(row: RawRow): void {
    this.previous = row;
    if (this.fullColumns.some((column) => isBlank(row[column]))) {
      this.fullColumns = this.fullColumns.filter((column) => !isBlank(row[column]));
    }
  }

  /** Call before adding `row` to the column statistics. */
  isTotalRow(row: RawRow, location: "middle" | "end"): boolean {
    const words = getTextCells(row);
    const label = words.find(hasAggregateLabel);
    if (label && label === this.category && !row.sumsColumn) return false;

    const isTotal =
      row.sumsColumn ||
      this.isStatisticRow(row, location) ||
      (location === "middle" ? this.isSubtotal(row, words, label) : this.isLastTotal(row, words, label));
    if (isTotal) this.addCheckpoint(row);
    else if (isTotalLabel(label) && !this.hasTotals) this.category = label;
    return isTotal;
  }

  /** Whether `row` is labelled as a statistic, and has a formula for it or the mean of the rows above. */
  isStatisticRow(row: RawRow, location: "middle" | "end"): boolean {
    const [label = "", ...otherWords] = getTextCells(row);
    const isAverage = averagePhrasePattern.test(label);
    if (row.summarizesColumn && (isAverage || statisticLabelPattern.test(label))) return true;
    if (!isAverage || otherWords.length > 0) return false;

    const columnMatches = this.columnStatistics.flatMap(({ point, comma, counts }, column) => {
      const values = listNumericValues(row[column]);
      if (values.length === 0) return [];
      const isMean = this.checkpoints.some(({ [column]: start = { point: 0, comma: 0, numbers: 0 } }) => {
        const count = counts.numbers - start.numbers;
        const means = [point.sum - start.point, comma.sum - start.comma].map((sum) => sum / count);
        return count >= 2 && means.some((mean) => values.some((value) => isRoundedFrom(value, mean)));
      });
      return [isMean];
    });
    // Between other rows, Average may be a rating whose small count equals the mean by chance.
    const isSignificant =
      location === "end" ||
      this.hasTotals ||
      this.hasBlankLabel(row) ||
      row.some((cell) => /\d{3}|\d[.,]\d/.test(String(cell)));
    return (
      isSignificant && columnMatches.length > 0 && columnMatches.filter(Boolean).length * 2 >= columnMatches.length
    );
  }

  /** Whether a row that was kept is the sum of all the others, as a total above the data is. */
  isSumOfOtherRows(row: RawRow): boolean {
    const doubled = row.map((cell) => listNumericValues(cell).map((value) => 2 * value));
    return (
      getTextCells(row).length === 1 && this.getSumMatchRatio(doubled, [[]], { minRows: 3, tolerance: 0.002 }) >= 1 / 3
    );
  }

  /** Whether it lacks text or a date that every row above has. */
  isMissingRequiredLabel(row: RawRow): boolean {
    return this.fullColumns.some((column) => isBlank(row[column]) && isLabelColumn(this.columnStatistics[column]));
  }

  private get hasTotals(): boolean {
    return this.checkpoints.length > 1;
  }

  /** Interior rows require a stricter match than rows at the end of the table. */
  private isSubtotal(row: RawRow, words: string[], label?: string): boolean {
    if (!label || statisticLabelPattern.test(label)) return false;
    const matchRatio = this.getBestMatchRatio(row, words);
    if (/^(?:sub|sous|zwischen)/i.test(label)) return matchRatio > 0;
    const newWords = words.filter((word) => word === label || !this.previous.includes(word));
    return newWords.length === 1 && (matchRatio === 1 || (matchRatio > 0 && this.hasBlankLabel(row)));
  }

  private isLastTotal(row: RawRow, words: string[], label?: string): boolean {
    const hasLabelColumns = this.columnStatistics.some(({ counts }) => counts.words + counts.dates > counts.numbers);
    // The row's other numbers may be averages or ratios.
    const matchesSum = this.getBestMatchRatio(row, words) >= 1 / 3;
    if (!label) {
      // With an unrecognized or missing label, only the row's shape and sums can identify a total.
      const gaps = this.columnStatistics.filter(
        (statistics, column) => isBlank(row[column]) && isLabelColumn(statistics),
      ).length;
      const criteria = { minRows: words.length === 0 && gaps > 1 ? 2 : 3, tolerance: exactTolerance };
      const isExact = this.getSumMatchRatio(row.map(listNumericValues), [[]], criteria) === 1;
      // A record's small count can be the sum by chance.
      const isSignificant =
        words.length === 0 || row.flatMap(listNumericValues).some((value) => String(value).length > 2);
      if (
        words.length <= 1 &&
        getCellType(row[0]) !== "value" &&
        isExact &&
        isSignificant &&
        this.isMissingRequiredLabel(row)
      )
        return true;
      const rowsAbove = this.columnStatistics.some(({ counts }) => counts.numbers >= 3);
      return words.length === 0 && hasLabelColumns && matchesSum && rowsAbove;
    }
    if (statisticLabelPattern.test(label)) {
      return words.length === 1 && (this.hasTotals || (averageLabelPattern.test(label) && this.hasBlankLabel(row)));
    }
    if (balanceLabelPattern.test(label)) return matchesSum;
    const isBare = words.length === 1 && isTotalLabel(label);
    return matchesSum || (isBare && (this.hasBlankLabel(row) || !hasLabelColumns || /grand|:/i.test(label)));
  }

  /** Whether it lacks text or dates that other rows have. */
  private hasBlankLabel(row: RawRow): boolean {
    return this.columnStatistics.some((statistics, column) => isBlank(row[column]) && isLabelColumn(statistics));
  }

  private getBestMatchRatio(row: RawRow, words: string[]): number {
    // Matching a single row is weak evidence, so it requires an unambiguous label.
    const isPlain =
      words.length === 1 && words.every((word) => isTotalLabel(word) || / total$|^total for /i.test(word));
    const minRows = isPlain || (this.hasTotals && words.some(hasAggregateLabel)) ? 1 : 2;
    const values = row.map(listNumericValues);
    const ends = [[], ...this.checkpoints.slice(-1)];
    const matchRatio = this.getSumMatchRatio(values, ends, { minRows, tolerance: isPlain ? 0.03 : 0.002 });
    // Require an exact match against all checkpoints, where an approximate one could occur by chance.
    return matchRatio === 1
      ? 1
      : Math.max(matchRatio, this.getSumMatchRatio(values, this.checkpoints, { minRows, tolerance: exactTolerance }));
  }

  /** Returns the fraction of the row's numbers that equal their column's sum since one of the checkpoints. */
  private getSumMatchRatio(
    values: number[][],
    startCheckpoints: Checkpoint[],
    { minRows, tolerance }: MatchCriteria,
  ): number {
    const columnMatches = this.columnStatistics.flatMap(({ point, comma, counts }, column) => {
      const candidates = values[column] ?? [];
      if (!candidates[0] || counts.numbers < minRows) return [];
      const isNear = (sum: number): boolean =>
        candidates.some((value) => Math.abs(value - sum) <= Math.abs(sum) * tolerance);
      const matchesSum = startCheckpoints.some(({ [column]: start = { point: 0, comma: 0, numbers: 0 } }) => {
        const isSum = isNear(point.sum - start.point) || isNear(comma.sum - start.comma);
        return isSum && counts.numbers - start.numbers >= minRows;
      });
      // Ignore a number repeated from the previous row, such as a year: it is a group key.
      return matchesSum || listNumericValues(this.previous[column])[0] !== candidates[0] ? [matchesSum] : [];
    });
    return columnMatches.filter(Boolean).length / Math.max(1, columnMatches.length);
  }

  private addCheckpoint(total: RawRow): void {
    const values = total.map(listNumericValues);
    const criteria = { minRows: 1, tolerance: exactTolerance };
    const start = this.checkpoints.findLastIndex(
      (checkpoint) => this.getSumMatchRatio(values, [checkpoint], criteria) === 1,
    );
    if (start >= 0) this.checkpoints.length = start + 1;
    if (this.checkpoints.length === maxCheckpoints) this.checkpoints.splice(1, 1);
    this.checkpoints.push(
      this.columnStatistics.map(({ point, comma, counts }) => ({
        point: point.sum,
        comma: comma.sum,
        numbers: counts.numbers,
      })),
    );
  }
}

/** Whether `value` is `exact` rounded to the decimals that `value` has, and within 2% of it. */
function isRoundedFrom(value: number, exact: number): boolean {
  const decimalCount = String(value).split(".")[1]?.length ?? 0;
  const tolerance = Math.min(0.5 * 10 ** -decimalCount, Math.abs(exact) * 0.02);
  return Math.abs(value - exact) <= tolerance + Math.abs(exact) * exactTolerance;
}

function isLabelColumn(statistics?: ImportColumnStatistics): boolean {
  return statistics !== undefined && statistics.counts.words + statistics.counts.dates > 1;
}

function getTextCells(row: RawRow): string[] {
  return row.filter((cell) => getCellType(cell) === "word").map(String);
}
