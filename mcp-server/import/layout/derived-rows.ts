import { getCellType } from "../cells/cell-type";
import { listNumericValues } from "../cells/numbers";
import { countRowChars, isBlank, type RawRow } from "../raw-table";
import { yearCellPattern } from "./header";
import { isIncomeLabel, isResultLabel } from "./total-labels";

/** Maximum number of lines checked; a financial statement has at most a page or two. */
const maxTerms = 200;
/** Up to this many lines, three sign changes between income and cost are tried; above it, one. */
const shortStatementTerms = 25;
/** A longer row is not a line of a statement, and is not retained. */
const maxTermChars = 10_000;

/** Detects a statement's derived rows, such as "Net income", by adding and subtracting the rows above them. */
export class DerivedRowDetector {
  /** The rows so far. A derived row replaces the rows that it is computed from. */
  private readonly terms: RawRow[] = [];
  private followsResult = false;

  addDataRow(row: RawRow): void {
    if (this.terms.length <= maxTerms) this.terms.push(countRowChars(row) > maxTermChars ? [] : row);
    this.followsResult = false;
  }

  isResult(row: RawRow): boolean {
    const label = findResultLabel(row);
    if (!label || this.terms.length > maxTerms) return false;
    if (this.followsResult && /margin|%/i.test(label)) return true;

    const isTotal = hasTotalPrefix(label);
    const values = row.map((cell) => listNumericValues(cell)[0]);
    // With so many sign combinations, a number of one or two digits can match by chance.
    const isSignificant = values.join("").replace(/\D/g, "").length > 2;
    const incomes = this.terms.map((term) => term.some(isIncomeLabel));
    const starts = values.flatMap((value, column) => {
      if (!value) return [];
      const amounts = this.terms.map((term) => listNumericValues(term[column])[0] ?? 0);
      // A year repeated from the previous row is a group key, so this row is a category within the group.
      if (value === amounts.at(-1) && yearCellPattern.test(String(value))) return -1;
      return isTotal
        ? isSumOfAmounts(value, amounts)
          ? 0
          : -1
        : findFirstTerm(value, amounts, incomes, isSignificant);
    });
    // Its other numbers may be ratios.
    const matchedStarts = starts.filter((start) => start >= 0);
    if (matchedStarts.length <= starts.length / 2) return false;
    if (!isTotal) this.terms.splice(Math.min(...matchedStarts), maxTerms, row);
    this.followsResult = true;
    return true;
  }
}

/**
 * Returns the label only if it is the row's first cell and only text. After a company or a year, "Net income" is a
 * category.
 */
export function findResultLabel(row: RawRow): string | undefined {
  const first = row.find((cell) => !isBlank(cell));
  return isResultLabel(first) && row.filter((cell) => getCellType(cell) === "word").length === 1 ? first : undefined;
}

export function hasTotalPrefix(label: string): boolean {
  return /^total/i.test(label);
}

/** A total adds a run of lines, or all those of one sign. */
function isSumOfAmounts(value: number, amounts: number[]): boolean {
  const sums = computePrefixSums(amounts);
  const bySign = [1, -1].map((sign) => computePrefixSums(amounts.filter((amount) => amount * sign > 0)).at(-1) ?? 0);
  return (
    bySign.some((total) => isNearZero(Math.abs(value) - Math.abs(total), value)) ||
    sums.some((start) => sums.some((end) => isNearZero(value - (end - start), value)))
  );
}

/**
 * Returns the index from which a signed sum to the last amount equals `value`, or -1. It must be an income row or the
 * first row.
 */
function findFirstTerm(value: number, amounts: number[], incomes: boolean[], isSignificant: boolean): number {
  const sums = computePrefixSums(amounts);
  const last = amounts.length;
  const sumRange = (from: number, to: number): number => (sums[to] ?? 0) - (sums[from] ?? 0);
  const canSumTo = (target: number, from: number, signChanges: number, tolerance = 0): boolean =>
    isNearZero(target - sumRange(from, last), value, tolerance) ||
    (signChanges > 0 &&
      sums.some((_, to) => to > from && canSumTo(sumRange(from, to) - target, to, signChanges - 1, tolerance)));

  return amounts.slice(0, -1).findIndex((_, from) => {
    if (!incomes[from] && !(from === 0 && isSignificant)) return false;
    if (canSumTo(value, from, last <= shortStatementTerms ? 3 : 1)) return true;
    // A published statement rounds each line separately, and a household budget may list its costs before its income.
    return incomes[from] ? Math.abs(value) >= 100 && canSumTo(value, from, 1, 1) : canSumTo(-value, from, 1);
  });
}

function computePrefixSums(amounts: number[]): number[] {
  const sums = [0];
  for (const amount of amounts) sums.push((sums.at(-1) ?? 0) + amount);
  return sums;
}

function isNearZero(remainder: number, value: number, tolerance = 0): boolean {
  return Math.abs(remainder) <= Math.abs(value) * 1e-4 + tolerance;
}
