import { AskliteError, isAskliteError } from "@/core/contract/errors";
import { importAnnotations } from "@/core/contract/import-annotations";
import { convertWorkbookHint } from "../../sources/file-type";
import { countNonBlankCells, type InputFile, type OpenedFile, type RawCell, type RawRow } from "../raw-table";

export const maxSheetRows = 1_048_576;
export const maxSheetColumns = 16_384;

const sumFormula =
  /^(?:SUM\(|SUBTOTAL\((?:9|109),)([A-Z]{1,2}\d+(?:[:,][A-Z]{1,2}\d+)+)\)$|^([A-Z]{1,2}\d+(?:[-+][A-Z]{1,2}\d+)+)$/;

const statisticFormula = /^(?:ROUND\()?(?:AVERAGE|MEDIAN|MIN|MAX|COUNTA?|SUBTOTAL)\((?:\d+,)?([A-Z]{1,2})\d+:\1\d+\)/;

interface CellDetails {
  formula?: string;
  annotation?: string;
  /** The one-based last row of a vertical merge that starts at this cell. */
  mergeEndRow?: number;
}

/** Builds raw rows from a worksheet's cells, for every workbook format. */
export class SheetRowBuilder {
  private readonly activeMerges = new Map<number, { value: RawCell; endRow: number }>();
  private row: RawRow = [];
  private hasLiteralNumber = false;

  constructor(private readonly notes: Set<string>) {}

  startRow(rowNumber: number): void {
    this.row = [];
    this.hasLiteralNumber = false;
    for (const [column, { value, endRow }] of this.activeMerges) {
      if (endRow < rowNumber) this.activeMerges.delete(column);
      else this.row[column] = value;
    }
  }

  /** `value` is undefined if the cell has no saved value. */
  addCell(column: number, value: RawCell | undefined, { formula, annotation, mergeEndRow }: CellDetails): void {
    const { row } = this;
    if (formula && isColumnSumFormula(formula, column)) row.sumsColumn = true;
    if (formula && isColumnStatisticFormula(formula, column)) row.summarizesColumn = true;
    if (value === undefined) {
      if (formula === undefined) return;
      this.notes.add("Formulas with no saved value are empty. Saving the workbook in Excel works them out.");
      this.annotateCell(column, importAnnotations.missingFormulaValues);
      return;
    }
    if (value === null) return;
    // A merged amount is not repeated, or it would be added up twice. A year or an id at the row's start is.
    const isLabel = typeof value === "string" || (row.length === 0 && Number.isInteger(value));
    this.hasLiteralNumber ||= typeof value === "number" && formula === undefined;
    row[column] = value;
    if (annotation !== undefined) this.annotateCell(column, annotation);
    if (mergeEndRow && isLabel) {
      this.activeMerges.set(column, { value, endRow: mergeEndRow });
      this.notes.add("A label merged over several rows is repeated in each.");
    }
  }

  endRow(): RawRow {
    // Beside a total, the row may hold a record of another table.
    if (this.row.sumsColumn && this.hasLiteralNumber) this.row.sumsColumn = false;
    return this.row;
  }

  private annotateCell(column: number, annotation: string): void {
    this.row.annotations ??= [];
    this.row.annotations[column] = annotation;
  }
}

/** Adds a worksheet to `opened` as a table, or as a note if it is empty. */
export async function addSheetTable(
  opened: OpenedFile,
  file: InputFile,
  { name, isHidden }: { name: string; isHidden: boolean },
  readBatches: (notes: Set<string>) => AsyncIterable<RawRow[]>,
): Promise<void> {
  for await (const rows of readBatches(new Set())) {
    if (!rows.some(countNonBlankCells)) continue;
    const notes = new Set(isHidden ? ["This sheet is hidden in the workbook."] : []);
    opened.tables.push({ part: name, decimalPoint: false, isHidden, notes, batches: () => readBatches(notes) });
    return;
  }
  opened.notes.push(`Skipped the empty sheet "${name}" of ${file.name}.`);
}

/** `SUM(C2:C9)`, `SUBTOTAL(9,C2:C9)`, `C4+C7` or `C4-C7`, in column C. */
function isColumnSumFormula(formula: string, column: number): boolean {
  // `C4+$C$1` is a fill-down series with a constant step, not a total.
  if (!formula.includes("(") && /\$\d/.test(formula) && /[A-Z]\d/.test(formula)) return false;
  const terms = sumFormula.exec(formula.replaceAll("$", ""));
  const cells = (terms?.[1] ?? terms?.[2])?.split(/[-:,+]/);
  return cells?.every((reference) => parseColumnIndex(reference) === column) ?? false;
}

function isColumnStatisticFormula(formula: string, column: number): boolean {
  const letters = statisticFormula.exec(formula.replaceAll("$", ""))?.[1];
  return letters !== undefined && parseColumnIndex(letters) === column;
}

export function parseColumnIndex(reference: string): number {
  let number = 0;
  for (let index = 0; reference.charCodeAt(index) >= 65; index++)
    number = number * 26 + reference.charCodeAt(index) - 64;
  if (number > maxSheetColumns) throw new Error(`it has a cell ${reference}`);
  return number - 1;
}

export function toWorkbookError(file: InputFile, error: unknown): AskliteError {
  if (isAskliteError(error)) return error;
  const cause = error instanceof Error ? error.message : String(error);
  const message = `${file.name} is damaged or is not a workbook (${cause.replace(/\.$/, "")}).`;
  return new AskliteError("bad_file", message, convertWorkbookHint);
}
