import type { ReadOptions } from "@/core/contract/import";
import { getCellType } from "../cells/cell-type";
import { checkColumnCount } from "../column-limit";
import { countNonBlankCells, isBlank, type RawRow, type RawTable } from "../raw-table";
import { BodyRowClassifier, type RowSink } from "./body";
import { combineHeaderRows, getHeaderNames } from "./column-names";
import { HeaderSampleBudget } from "./grid-sample";
import { findGroupColumns, GroupLabelFiller } from "./groups";
import { findHeader } from "./header";
import { isHeaderContinuation, isUnitsRow } from "./subheader";

const maxRowsUnderHeader = 2;

export interface TableLayout {
  /** The header's names by column, once it has been found. They may be blank or repeat. */
  names: string[];
  add: (rows: RawRow[]) => void;
  end: () => void;
}

/** The layout for records: `keys` are the column names and every row is data. */
export function createRecordLayout(keys: string[], sink: RowSink): TableLayout {
  let currentRowNumber = 0;
  return {
    names: keys,
    add(rows): void {
      for (const row of rows) sink.addRow(row, ++currentRowNumber);
    },
    end(): void {},
  };
}

type Body = Pick<BodyRowClassifier, "add" | "end">;

function createUnfilteredBody(sink: RowSink): Body {
  return {
    add(row, currentRowNumber): void {
      if (countNonBlankCells(row) > 0) sink.addRow(row, currentRowNumber);
    },
    end(): void {},
  };
}

/** Returns the index of the row-label column. In a cross table or a statement, its header cell is often blank. */
function findLabelColumn(header: RawRow, rows: RawRow[]): number {
  const named = header.findIndex((cell) => !isBlank(cell));
  const filled = rows.filter((row) => countNonBlankCells(row) > 0);
  const hasLabels = filled.filter((row) => getCellType(row[named - 1]) === "word").length > filled.length / 2;
  return Math.max(0, hasLabels ? named - 1 : named);
}

/** A grid may have titles above its header, and totals and notes below its data. */
export function createGridLayout(
  { firstRow = 1, openingTotal }: RawTable,
  options: ReadOptions,
  sink: RowSink,
): TableLayout {
  const names: string[] = [];
  const head: RawRow[] = [];
  const sampleBudget = new HeaderSampleBudget();
  let body: Body | undefined;
  let currentRowNumber = 0;

  function startBody(): Body {
    const { index, dataStart, typed, isUncertain } = findHeader(head, firstRow === 1 ? options.headerRow : undefined);
    const header = index === undefined ? [] : (head[index] ?? []);
    const below = index === undefined || options.keepRows ? [] : head.slice(dataStart, dataStart + maxRowsUnderHeader);
    const [second = []] = below;
    const continuationRowCount = [...below, []].findIndex((row) => !isHeaderContinuation(row, typed));
    const namesEveryValue = typed.every((column) => !isBlank(header[column]));
    const hasUnits =
      continuationRowCount < 2 && namesEveryValue && isUnitsRow(second, typed, countNonBlankCells(header));
    const extraHeaderRowCount = hasUnits ? 0 : continuationRowCount;
    if (isUncertain)
      sink.addNote(`Every cell is text, so row ${firstRow + dataStart - 1} was taken for the header, but may be data.`);
    if (index === undefined) sink.addNote("The first row is data, so the columns are numbered.");
    else {
      const headerNames =
        extraHeaderRowCount > 0 ? combineHeaderRows(header, second) : getHeaderNames(header, head[index - 1]);
      // A spread overflows the stack for a header with many blank cells.
      for (const name of headerNames) names.push(name);
    }

    const width =
      (extraHeaderRowCount > 0 ? names.filter(Boolean).length : countNonBlankCells(header)) ||
      countNonBlankCells(head[dataStart] ?? []);
    const bodyStart = dataStart + (extraHeaderRowCount || Number(hasUnits));
    if (
      bodyStart === dataStart &&
      typed.length > 0 &&
      typed.every((column) => getCellType(second[column]) === "word")
    ) {
      sink.addNote(
        `Row ${firstRow + dataStart} has words where the others have values. It was kept, but may be the real header.`,
      );
    }
    const groupColumns = options.keepRows ? [] : findGroupColumns(head.slice(bodyStart));
    if (groupColumns.length > 0) sink.addNote("A group's name is repeated in each of its rows.");
    const newBody = options.keepRows
      ? createUnfilteredBody(sink)
      : new BodyRowClassifier(
          header,
          typed,
          width,
          findLabelColumn(header, head.slice(bodyStart)),
          sink,
          new GroupLabelFiller(groupColumns),
        );

    for (const [position, row] of head.entries()) {
      const rowNumber = firstRow + position;
      if (rowNumber === openingTotal) sink.skipRow(row, rowNumber, "totals");
      else if (position >= bodyStart) newBody.add(row, rowNumber);
      else if (position >= dataStart) sink.skipRow(row, rowNumber, hasUnits ? "units" : "under the header");
      else if (position !== index && countNonBlankCells(row) > 0) sink.skipRow(row, rowNumber, "above the header");
    }
    head.length = 0;
    return newBody;
  }

  return {
    names,
    add(rows): void {
      for (const row of rows) {
        currentRowNumber++;
        if (currentRowNumber < firstRow) continue;
        if (body) {
          body.add(row, currentRowNumber);
        } else {
          const cellCount = countNonBlankCells(row);
          checkColumnCount(cellCount);
          head.push(row);
          if (cellCount > 0 && !sampleBudget.add(row)) body = startBody();
        }
      }
    },
    end(): void {
      (body ?? startBody()).end();
    },
  };
}
