import { formatAnnotationComment } from "@/core/contract/import-annotations";
import { quoteIdentifier } from "@/core/sql/quote";
import { convertCell } from "./convert-cell";
import { getFormatCurrency, isBlank, type RawRow } from "./raw-table";
import type { RowLoader } from "./row-loader";
import type { PlannedColumn } from "./table-scanner";

/** Dates are TEXT: a DATE column has numeric affinity, under which `day >= '2024'` holds for every day. */
const sqlTypes = {
  integer: "INTEGER",
  real: "REAL",
  boolean: "BOOLEAN",
  date: "TEXT",
  datetime: "TEXT",
  text: "TEXT",
};

export function buildColumnDefinition({ name, kind, unit, annotations = [] }: PlannedColumn): string {
  // The SQL comment is included in the schema sent to the model.
  return `${quoteIdentifier(name)} ${sqlTypes[kind]}${formatAnnotationComment(unit ? [`in ${unit}`, ...annotations] : annotations)}`;
}

export function buildCreateTableSql(
  qualifiedName: string,
  columns: PlannedColumn[],
  annotations: string[] = [],
): string {
  return `CREATE TABLE ${qualifiedName} (${formatAnnotationComment(annotations)}\n  ${columns.map(buildColumnDefinition).join(",\n  ")}\n)`;
}

/** Drops and recreates the table `name`, then inserts rows into it. */
export class TableWriter {
  constructor(
    private readonly loader: RowLoader,
    private readonly name: string,
    readonly columns: PlannedColumn[],
  ) {
    loader.send({ sql: `DROP TABLE IF EXISTS ${name}; ${buildCreateTableSql(name, columns)}` });
  }

  /** Queues `rows` in the loader. */
  write(rows: RawRow[]): void {
    if (rows.length === 0) return;
    const { columns } = this;
    const lengths = new Int32Array(rows.length * columns.length).fill(-1);
    const numbers = new Float64Array(lengths.length);
    let text = "";
    let valueIndex = 0;
    for (const row of rows) {
      for (const column of columns) {
        const cell = row[column.index];
        // In a text column an amount keeps its symbol, by which queries group several currencies.
        const currency = row.annotations && column.kind === "text" && getFormatCurrency(row, column.index);
        const value = isBlank(cell) ? null : convertCell(currency ? `${currency}${cell}` : cell, column);
        if (value === null || typeof value === "number") {
          numbers[valueIndex++] = value ?? Number.NaN;
        } else {
          // A bigint is sent as text, which its INTEGER column converts exactly.
          const cellText = typeof value === "string" ? value : String(value);
          lengths[valueIndex++] = cellText.length;
          text += cellText;
        }
      }
    }
    // OR FAIL spares SQLite a statement journal; any failure discards the whole table.
    this.loader.send({
      sql: `INSERT OR FAIL INTO ${this.name}`,
      rows: { columnCount: columns.length, text, lengths, numbers },
    });
  }
}
