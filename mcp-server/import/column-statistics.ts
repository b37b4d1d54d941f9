import { isMissingValueMarker, parseBoolean } from "./cells/cell-type";
import { isPlainDate, type ParsedDate, type ParsedMonth, parseDate, parseMonth } from "./cells/dates";
import { numericCode, type ParsedNumber, parseFormattedNumber, parsePlainNumber } from "./cells/numbers";
import type { RawCell } from "./raw-table";

/** A feature of a cell that affects its column's type. The first example of each is recorded. */
type CellFeature =
  | "word"
  | "missing"
  | "code"
  | "bigInteger"
  | "formatted"
  | "pointOnly"
  | "commaOnly"
  | "pointOrComma"
  | "dayFirstOnly"
  | "monthFirstOnly"
  | "dayOrMonthFirst"
  | "respelledDate"
  | "month"
  | "monthOrDay"
  | "time"
  | "zone"
  | "century";

export interface CellExample {
  row: number;
  text: string;
}

/** A column with more text cells than this, and more text than numbers and dates, is text; later cells are skipped. */
const textCellThreshold = 1_000;
const threeDecimals = /^-?[1-9]\d{0,2}\.\d{3}$/;

/** Accumulates statistics over every cell of a column, so that type inference does not depend on a sample. */
export class ImportColumnStatistics {
  readonly counts = { numbers: 0, dates: 0, booleans: 0, words: 0, missing: 0 };
  readonly examples: Partial<Record<CellFeature, CellExample>> = {};
  readonly sides = { CR: 0, DR: 0 };
  readonly units = new Set<string>();
  /** The currency symbols in the number formats of workbook cells. */
  readonly formatCurrencies = new Set<string>();
  /** For each decimal separator: the sum, used to detect total rows, and whether any value has a fraction. */
  readonly point = { sum: 0, hasFraction: false };
  readonly comma = { sum: 0, hasFraction: false };
  /** Some value such as 0.12 has no unit, and beside 15% could mean 12%. */
  hasUnitlessFraction = false;
  /** Positive if cells such as `Jan-26` advance by months, and negative if they advance by days. */
  monthEvidence = 0;
  hasSeveralMonths = false;
  private previousMonth?: ParsedMonth;
  private isText = false;

  add(cell: NonNullable<RawCell>, row: number): void {
    if (this.isText) return;
    if (typeof cell === "string") this.addText(cell, row);
    else if (typeof cell === "number") this.addPlain(cell, !Number.isSafeInteger(cell));
    else this.counts.booleans++;
  }

  private addText(text: string, row: number): void {
    const plain = parsePlainNumber(text);
    if (!Number.isNaN(plain)) {
      const hasPoint = text.includes(".");
      const couldBeThousands = hasPoint && !this.examples.pointOnly && threeDecimals.test(text);
      if (!couldBeThousands) {
        if (hasPoint) this.recordExample("pointOnly", text, row);
        this.addPlain(plain, hasPoint);
        return;
      }
    }
    if (isPlainDate(text)) this.counts.dates++;
    else this.addFormatted(text, row);
  }

  private addPlain(value: number, hasFraction: boolean): void {
    this.counts.numbers++;
    this.point.sum += value;
    this.comma.sum += value;
    if (!hasFraction) return;
    this.point.hasFraction = true;
    this.comma.hasFraction = true;
    this.hasUnitlessFraction ||= value > 0 && value < 1;
  }

  private addFormatted(text: string, row: number): void {
    const date = parseDate(text);
    const number = date ? undefined : parseFormattedNumber(text);
    if (date) {
      this.addDate(date, text, row);
    } else if (number === numericCode) {
      this.counts.numbers++;
      this.recordExample("code", text, row);
    } else if (number) {
      this.addNumber(number, text, row);
    } else if (isMissingValueMarker(text)) {
      this.counts.missing++;
      this.recordExample("missing", text, row);
    } else if (parseBoolean(text) !== undefined) {
      this.counts.booleans++;
    } else if (!this.addMonth(text, row)) {
      this.recordExample("word", text, row);
      const words = ++this.counts.words;
      this.isText = words > textCellThreshold && words > this.counts.numbers + this.counts.dates;
    }
  }

  private addNumber({ point, comma, unit, side }: ParsedNumber, text: string, row: number): void {
    this.counts.numbers++;
    for (const [accumulator, parsed] of [
      [this.point, point ?? comma],
      [this.comma, comma ?? point],
    ] as const) {
      accumulator.sum += Number(parsed?.value);
      accumulator.hasFraction ||= !parsed?.isWhole;
    }
    if (side) this.sides[side]++;
    if (unit) this.units.add(unit);
    if (typeof (point ?? comma)?.value === "bigint") this.recordExample("bigInteger", text, row);
    if (!comma) this.recordExample("pointOnly", text, row);
    else if (!point) this.recordExample("commaOnly", text, row);
    else if (point.value !== comma.value) this.recordExample("pointOrComma", text, row);
    if (!point || Number.isNaN(Number(text))) this.recordExample("formatted", text, row);
  }

  private addDate({ dayFirst, monthFirst, hasTime, remark }: ParsedDate, text: string, row: number): void {
    this.counts.dates++;
    if (!monthFirst) this.recordExample("dayFirstOnly", text, row);
    else if (!dayFirst) this.recordExample("monthFirstOnly", text, row);
    else if (dayFirst !== monthFirst) this.recordExample("dayOrMonthFirst", text, row);
    if (text !== dayFirst) this.recordExample("respelledDate", text, row);
    if (hasTime) this.recordExample("time", text, row);
    if (remark) this.recordExample(remark, text, row);
  }

  /** Returns false if `text` is not a month. */
  private addMonth(text: string, row: number): boolean {
    const current = parseMonth(text);
    if (!current) return false;
    this.counts.dates++;
    this.recordExample("respelledDate", text, row);
    this.recordExample(current.isAmbiguous ? "monthOrDay" : "month", text, row);
    if (!/\d{4}/.test(text)) this.recordExample("century", text, row);
    const previous = this.previousMonth ?? current;
    const monthDistance = Math.abs((current.year - previous.year) * 12 + current.month - previous.month);
    this.previousMonth = current;
    if (monthDistance === 0) return true;
    this.hasSeveralMonths = true;
    if (current.month === previous.month) this.monthEvidence--;
    else if (current.year === previous.year || monthDistance <= 3) this.monthEvidence++;
    return true;
  }

  private recordExample(feature: CellFeature, text: string, row: number): void {
    this.examples[feature] ??= { row, text };
  }
}
