import type { SkippedRow } from "@/core/contract/import";
import { getCellType } from "../cells/cell-type";
import type { ImportColumnStatistics } from "../column-statistics";
import { countNonBlankCells, isBlank, type RawRow } from "../raw-table";
import { DerivedRowDetector, findResultLabel, hasTotalPrefix } from "./derived-rows";
import type { GroupLabelFiller } from "./groups";
import {
  balanceLabelPattern,
  grandTotalPattern,
  hasSummaryLabel,
  isResultLabel,
  isTotalLabel,
  statisticLabelPattern,
} from "./total-labels";
import { TotalRowDetector } from "./totals";

export interface RowSink {
  /** Column statistics of all data rows so far. */
  columnStatistics: ImportColumnStatistics[];
  addRow: (row: RawRow, number: number) => void;
  skipRow: (row: RawRow, number: number, reason: SkippedRow["reason"]) => void;
  addNote: (text: string) => void;
  /** Discoveries that require another pass over the file. */
  findings: { nextTable?: number; openingTotal?: number };
}

interface BufferedRow {
  row: RawRow;
  number: number;
  followsGap: boolean;
}

const maxBufferedRows = 50;
const footnotePattern =
  /^(?:[*†‡©]|# |```|[[(]\d[\])] |\d\) |(?:data )?(?:sources?|notes?|quelle|generated|exported|printed)\b.*[:\d]|\(\d+ rows?\b|(?:注|来源|备注)[:：])/i;

/**
 * Classifies the rows below a header as data or non-data. A possible total or footnote is buffered until it is known
 * whether more data follows.
 */
export class BodyRowClassifier {
  private buffer: BufferedRow[] = [];
  private followsGap = false;
  private hasSparseData = false;
  /** The number of rows that say "total" and were kept as data. */
  private keptTotalCount = 0;
  private firstDataRow?: BufferedRow;
  private readonly totals: TotalRowDetector;
  private readonly results = new DerivedRowDetector();

  constructor(
    private readonly header: RawRow,
    private readonly typed: number[],
    private readonly width: number,
    private readonly firstColumn: number,
    private readonly sink: RowSink,
    private readonly groups: GroupLabelFiller,
  ) {
    this.totals = new TotalRowDetector(
      sink.columnStatistics,
      Array.from({ length: Math.max(header.length, width) }, (_, column) => column),
    );
  }

  add(row: RawRow, number: number): void {
    if (this.sink.findings.nextTable) return;
    const nonEmptyCount = countNonBlankCells(row);
    if (nonEmptyCount === 0) {
      this.followsGap = true;
      return;
    }
    const inlineReason = this.findInlineSkipReason(row, nonEmptyCount);
    if (inlineReason) {
      this.sink.skipRow(row, number, inlineReason);
      return;
    }
    if (this.buffer.length > 0 && !this.followsGap && this.endsAboveNextTable(row)) return;
    const line = { row, number, followsGap: this.followsGap };
    if (this.repeatsHeader(row, nonEmptyCount)) {
      const titles = this.buffer.splice(this.findTitleStart());
      this.resolveInteriorRows(this.buffer.splice(0));
      for (const title of titles) {
        if (this.groups.isHeading(title.row)) this.addDataRow(title);
        else this.sink.skipRow(title.row, title.number, "above the header");
      }
      this.sink.skipRow(row, number, "repeated header");
    } else if (this.isAmbiguous(row, nonEmptyCount)) {
      this.buffer.push(line);
      if (this.buffer.length > maxBufferedRows) this.resolveInteriorRows(this.buffer.splice(0, 1));
    } else {
      if (this.buffer.length > 0) this.resolveInteriorRows(this.buffer.splice(0));
      this.addDataRow(line);
    }
    this.followsGap = false;
  }

  end(): void {
    let isBelowTable = false;
    // A correct average shows that the Min and Max rows beside it are statistics too.
    const hasAverage = this.buffer.some(({ row }) => this.totals.isStatisticRow(row, "end"));
    for (const [position, line] of this.buffer.entries()) {
      const { row, number, followsGap } = line;
      const hasRowsBelow = this.buffer.slice(position + 1).some((later) => !this.couldBeNote(later.row));
      const opensGroup = hasRowsBelow && this.groups.isHeading(row);
      const isNote = !opensGroup && this.couldBeNote(row) && (isBelowTable || this.startsNotes(position, followsGap));
      const isStatistic = hasAverage && statisticLabelPattern.test(String(row[this.firstColumn]));
      if (isStatistic || this.isSummary(line, isBelowTable) || this.isDerivedRow(row, "end")) {
        isBelowTable = true;
        this.skipTotalRow(line);
      } else if (isNote || (isBelowTable && this.totals.isMissingRequiredLabel(row))) {
        isBelowTable = true;
        this.sink.skipRow(row, number, "below the table");
      } else {
        this.acceptBufferedRow(line);
      }
    }
    const { row, number } = this.firstDataRow ?? { row: [] };
    // A grand total of distinct users, or of more rows than were exported, is not the sum.
    const isGrandTotal = this.keptTotalCount <= 1 && row.some((cell) => grandTotalPattern.test(String(cell)));
    const hasOtherRows = this.sink.columnStatistics.some(({ counts }) => counts.numbers > 1);
    if ((isGrandTotal && hasOtherRows) || (row.some(isTotalLabel) && this.totals.isSumOfOtherRows(row)))
      this.sink.findings.openingTotal = number;
  }

  /** Recognizes the non-data rows that can be anywhere in a table and do not end it. */
  private findInlineSkipReason(row: RawRow, nonEmptyCount: number): SkippedRow["reason"] | undefined {
    const { header, typed } = this;
    // Google Analytics writes the label of its totals row after the last column.
    if (header.length > 0 && row.length > header.length && isBlank(row[this.firstColumn]) && isTotalLabel(row.at(-1)))
      return "totals";
    const first = row[0];
    if (typeof first !== "string" || first[0] !== "#" || getCellType(first) === "missing") return undefined;
    // Without a space, # also starts colours, tags and order numbers.
    const isColumnPrefix = /^#\S/.test(String(this.firstDataRow?.row[0] ?? ""));
    const hasCommentPrefix = /^#+(?:\s|$)/.test(first) || (row.length === 1 && this.width > 1 && !isColumnPrefix);
    const hasValue = typed.some((column) => getCellType(row[column]) === "value");
    const isRecordShaped = nonEmptyCount > 1 && row.length === header.length && !this.hasMisplacedWord(row);
    return hasCommentPrefix && !hasValue && !isRecordShaped ? "comment" : undefined;
  }

  /** Returns the index at which the buffer's trailing single-cell rows start, if a blank row precedes them. */
  private findTitleStart(end = this.buffer.length): number {
    const start = this.buffer.slice(0, end).findLastIndex(({ row }) => !isTitle(row)) + 1;
    const afterGap = this.buffer.findIndex(({ followsGap }, position) => followsGap && position >= start);
    return afterGap < 0 ? end : Math.min(afterGap, end);
  }

  private couldBeNextHeader(row: RawRow): boolean {
    return (
      (this.followsGap || (this.buffer.length > 0 && this.findTitleStart() < this.buffer.length)) && isHeaderLike(row)
    );
  }

  /** Ends the table if the last buffered row is another table's header and `record` is its first data row. */
  private endsAboveNextTable(record: RawRow): boolean {
    const last = this.buffer.length - 1;
    const names = this.buffer[last] as BufferedRow;
    const start = this.findTitleStart(last);
    if (!this.firstDataRow || !(names.followsGap || start < last) || !isHeaderLike(names.row)) return false;

    const valueColumns = Array.from(record.keys()).filter((column) => getCellType(record[column]) === "value");
    if (valueColumns.length === 0 || valueColumns.some((column) => column > 0 && isBlank(names.row[column])))
      return false;
    // One word among numbers, as in `Di,absent`, is a record.
    const isNewColumn = (column: number): boolean =>
      !this.typed.includes(column) && !this.sink.columnStatistics[column]?.counts.numbers;
    const isNextTable =
      valueColumns.length > 1 ||
      start < last ||
      valueColumns.some(isNewColumn) ||
      names.row.some((name) => name && this.header.includes(name));
    if (isNextTable) this.sink.findings.nextTable = this.buffer.splice(start)[0]?.number;
    return isNextTable;
  }

  private isDerivedRow(row: RawRow, location: "middle" | "end"): boolean {
    return this.isUndatedBalance(row) || this.totals.isTotalRow(row, location) || this.results.isResult(row);
  }

  /**
   * A summary row below a list may sum any subset of its rows. A preceding blank row is not sufficient, since data rows
   * can be grouped too.
   */
  private isSummary({ row, followsGap }: BufferedRow, isBelowTable: boolean): boolean {
    const label = this.firstDataRow && findResultLabel(row);
    if (!label) return false;
    if (isBelowTable || this.hasMisplacedWord(row)) return true;
    return this.totals.isMissingRequiredLabel(row) && (followsGap || hasTotalPrefix(label));
  }

  /** A statement's opening and closing balances appear among its transactions, but have no date. */
  private isUndatedBalance(row: RawRow): boolean {
    const isUndated = this.typed.includes(this.firstColumn) && getCellType(row[this.firstColumn]) !== "value";
    return isUndated && row.some((cell) => balanceLabelPattern.test(String(cell)));
  }

  private repeatsHeader(row: RawRow, nonEmptyCount: number): boolean {
    const { header, firstColumn } = this;
    return (
      row[firstColumn] === header[firstColumn] &&
      nonEmptyCount > 1 &&
      header.every((name, column) => name === row[column])
    );
  }

  private isAmbiguous(row: RawRow, nonEmptyCount: number): boolean {
    const first = row[this.firstColumn];
    if (row.sumsColumn || row.summarizesColumn || isResultLabel(first) || this.couldBeNextHeader(row)) return true;
    if (nonEmptyCount < this.width) {
      return (
        isBlank(first) ||
        this.couldBeNote(row, nonEmptyCount) ||
        row.some(hasSummaryLabel) ||
        this.totals.isMissingRequiredLabel(row)
      );
    }
    return hasSummaryLabel(first) || hasSummaryLabel(row[this.firstColumn + 1]) || this.couldBeNote(row, nonEmptyCount);
  }

  /** Few cells, or a footnote that its commas have split, and no number or date where the table has them. */
  private couldBeNote(row: RawRow, nonEmptyCount = countNonBlankCells(row)): boolean {
    const first = row[0];
    const isSplitNote = this.typed.length > 0 && typeof first === "string" && footnotePattern.test(first);
    return (
      (nonEmptyCount <= this.width / 2 || isSplitNote) &&
      !this.typed.some((column) => getCellType(row[column]) === "value")
    );
  }

  /**
   * A final row with only a name is data. Notes are detected by a preceding blank row, their wording or their column.
   */
  private startsNotes(position: number, followsGap: boolean): boolean {
    const block = this.buffer.slice(position).map(({ row }) => row);
    const [row = []] = block;
    const text = String(row.find((cell) => !isBlank(cell)));
    const words = text.split(" ").length;
    if (footnotePattern.test(text)) return true;
    if (this.hasSparseData) return followsGap && words >= 5;
    if (followsGap && (words >= 3 || /[:\d]/.test(text))) return true;
    if (words >= 3 && /[a-z]{4}\.$/.test(text)) return true;
    return (
      block.some((cells) => isBlank(cells[this.firstColumn]) && this.hasMisplacedWord(cells)) ||
      (words > 1 && countNonBlankCells(row) === 1 && this.hasMisplacedWord(row))
    );
  }

  private hasMisplacedWord(row: RawRow): boolean {
    return this.typed.some((column) => getCellType(row[column]) === "word");
  }

  private resolveInteriorRows(lines: BufferedRow[]): void {
    for (const line of lines) {
      const { row } = line;
      const isTotalCandidate = row.sumsColumn || row.some((cell) => hasSummaryLabel(cell) || isResultLabel(cell));
      if (isTotalCandidate && this.isDerivedRow(row, "middle")) this.skipTotalRow(line);
      else this.acceptBufferedRow(line);
    }
  }

  private acceptBufferedRow(line: BufferedRow): void {
    if (line.row.some(isTotalLabel) && ++this.keptTotalCount === 1) {
      this.sink.addNote(`Row ${line.number} says "total" but does not close a sum of the rows above, so it was kept.`);
    }
    this.hasSparseData ||= this.couldBeNote(line.row);
    this.addDataRow(line);
  }

  private addDataRow(line: BufferedRow): void {
    const { row, number } = line;
    this.totals.addDataRow(row);
    this.results.addDataRow(row);
    this.firstDataRow ??= line;
    const isHeading = this.groups.isHeading(row);
    this.groups.fill(row);
    if (isHeading) this.sink.skipRow(row, number, "group heading");
    else this.sink.addRow(row, number);
  }

  private skipTotalRow({ row, number }: BufferedRow): void {
    this.groups.close(row);
    this.sink.skipRow(row, number, "totals");
  }
}

function isTitle(row: RawRow): boolean {
  return countNonBlankCells(row) === 1 && row.some((cell) => getCellType(cell) === "word");
}

/** Several words, all different, and not a note such as `Source:,our shop`. */
function isHeaderLike(row: RawRow): boolean {
  const cells = row.filter((cell) => !isBlank(cell));
  const isName = (cell: RawRow[number]): boolean => getCellType(cell) === "word" && !String(cell).endsWith(":");
  return (
    cells.length > 1 &&
    cells.every(isName) &&
    new Set(cells).size === cells.length &&
    !footnotePattern.test(String(cells[0]))
  );
}
