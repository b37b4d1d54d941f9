import type { ColumnReport, ReadOptions, SkippedRow } from "@/core/contract/import";
import { importAnnotations } from "@/core/contract/import-annotations";
import { formatCount } from "@/core/text/format-text";
import { checkColumnCount } from "./column-limit";
import { buildColumnNotes } from "./column-notes";
import { type ColumnHints, type ColumnPlan, type DecimalMark, findCommonDecimalMark, planColumn } from "./column-plan";
import { ImportColumnStatistics } from "./column-statistics";
import type { RowSink } from "./layout/body";
import { deduplicateNames, normalizeImportedName } from "./layout/column-names";
import { createGridLayout, createRecordLayout, type TableLayout } from "./layout/read-layout";
import { getFormatCurrency, isBlank, type RawRow, type RawTable } from "./raw-table";

interface ColumnInference extends ReturnType<typeof planColumn> {
  name: string;
  index: number;
  statistics: ImportColumnStatistics;
}

export interface PlannedColumn extends ColumnPlan {
  name: string;
  /** The column's index in a raw row. */
  index: number;
  /** What the file says about the column beyond its values and `unit`. */
  annotations?: string[];
}

/** Column types of the table being appended to, by lower-case name. */
export type ExpectedColumnTypes = Map<string, ColumnHints["expected"]>;

const maxListedRows = 50;

/** One pass over a table: separates data rows from other rows and infers column types incrementally. */
export class TableScanner implements RowSink {
  readonly columnStatistics: ImportColumnStatistics[] = [];
  readonly skippedRows: SkippedRow[] = [];
  readonly findings: RowSink["findings"] = {};
  readonly layout: TableLayout;
  rowCount = 0;
  /** Data rows that have not been written yet. */
  readonly pending: RawRow[] = [];
  private readonly notes = new Set<string>();
  /** By column index: the number of cells with each annotation. */
  private readonly annotationCounts: Map<string, number>[] = [];
  private skippedRowCount = 0;

  constructor(
    private readonly table: RawTable,
    private readonly options: ReadOptions,
    private readonly expectedTypes: ExpectedColumnTypes,
  ) {
    this.layout = table.keys ? createRecordLayout(table.keys, this) : createGridLayout(table, options, this);
  }

  addRow(row: RawRow, number: number): void {
    for (let index = 0; index < row.length; index++) {
      const cell = row[index];
      if (!isBlank(cell)) (this.columnStatistics[index] ?? this.addColumn(index)).add(cell, number);
    }
    row.annotations?.forEach((annotation, index) => {
      if (annotation === undefined) return;
      // Beside the text `12%`, which is stored as 12, a percentage cell that holds 1 would have another scale.
      const statistics = this.columnStatistics[index];
      if (statistics && annotation === importAnnotations.percentFraction) statistics.hasUnitlessFraction = true;
      const currency = getFormatCurrency(row, index);
      if (currency) statistics?.formatCurrencies.add(currency);
      this.annotationCounts[index] ??= new Map();
      this.annotationCounts[index].set(annotation, (this.annotationCounts[index].get(annotation) ?? 0) + 1);
    });
    this.rowCount++;
    this.pending.push(row);
  }

  skipRow(row: RawRow, number: number, reason: SkippedRow["reason"]): void {
    const text = row.filter((cell) => !isBlank(cell)).join(" | ");
    if (++this.skippedRowCount <= maxListedRows)
      this.skippedRows.push({ row: number, reason, text: text.slice(0, 300) });
  }

  addNote(text: string): void {
    this.notes.add(text);
  }

  plan(): PlannedColumn[] {
    return this.inferColumns().map(({ name, index, plan }) => ({ name, index, ...plan }));
  }

  /** The final plan, with each column's annotations. */
  planAnnotated(): PlannedColumn[] {
    return this.plan().map((column) => ({ ...column, annotations: this.listAnnotations(column) }));
  }

  private listAnnotations({ index, kind, unit }: PlannedColumn): string[] {
    const { examples, counts, formatCurrencies } = this.columnStatistics[index] ?? new ImportColumnStatistics();
    const cellCounts = [...(this.annotationCounts[index] ?? [])];
    const annotations = cellCounts.flatMap(([text, cellCount]) => {
      if (text === importAnnotations.missingFormulaValues) return text;
      // A format describes the column only if most of its cells have it.
      const isColumnFormat = cellCount * 2 > counts.numbers + counts.words;
      return isColumnFormat && !unit && formatCurrencies.size <= 1 ? text : [];
    });
    if (kind === "datetime" && examples.zone) annotations.push(importAnnotations.utc);
    return annotations;
  }

  describeColumns(): ColumnReport[] {
    return this.inferColumns().map(({ name, index, statistics, plan, textFallback }) => {
      const notes = buildColumnNotes(name, statistics, plan, textFallback);
      const originalName = normalizeImportedName(this.layout.names[index]);
      if (originalName && originalName !== name)
        notes.unshift(`Renamed, as another column is also called "${originalName}".`);
      if (!originalName && this.layout.names.length > 0) notes.unshift("These cells have no name in the header.");
      return { name, kind: plan.kind, notes, needs: textFallback?.needs };
    });
  }

  describeTable(): string[] {
    const unlisted = this.skippedRowCount - maxListedRows;
    return [
      ...this.table.notes,
      ...this.notes,
      ...(unlisted > 0 ? [`Set aside ${formatCount(unlisted, "more row")}.`] : []),
    ];
  }

  private addColumn(index: number): ImportColumnStatistics {
    checkColumnCount(index + 1);
    const statistics = new ImportColumnStatistics();
    this.columnStatistics[index] = statistics;
    return statistics;
  }

  private inferColumns(): ColumnInference[] {
    const { names } = this.layout;
    const columnCount = names.findLastIndex(Boolean) + 1;
    checkColumnCount(columnCount);
    const allIndexes = Array.from(
      { length: Math.max(names.length, this.columnStatistics.length) },
      (_, index) => index,
    );
    const indexes = allIndexes.filter((index) => names[index] || this.columnStatistics[index]);
    const decimal = this.options.decimal ?? this.inferDecimalMark();
    return deduplicateNames(indexes.map((index) => normalizeImportedName(names[index]))).map((name, position) => {
      const index = indexes[position] as number;
      const statistics = this.columnStatistics[index] ?? new ImportColumnStatistics();
      const expected = this.expectedTypes.get(name.toLowerCase());
      return {
        name,
        index,
        statistics,
        ...planColumn(statistics, { name, decimal, dates: this.options.dates, expected }),
      };
    });
  }

  private inferDecimalMark(): DecimalMark | undefined {
    const shared = findCommonDecimalMark(this.columnStatistics);
    if (shared === "both") return undefined;
    return shared ?? (this.table.decimalPoint ? "point" : undefined);
  }
}
