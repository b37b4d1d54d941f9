import type { Database } from "better-sqlite3";
import type { RowComparison } from "@/core/contract/import-preview";
import { quoteIdentifier } from "@/core/sql/quote";
import { findDocumentKey } from "../catalog/inference/rules/infer-grain";
import { countRows, type ExistingTable, getExpectedColumnTypes, getRowIdAlias, hasColumn } from "./existing-table";

type Columns = ExistingTable["columns"];

export interface RowKey {
  columns: Columns;
  isDocument: boolean;
  isUnique: boolean;
}

/** SQLite allows 2,000 result columns, which include those that the comparison and its window function add. */
const maxSeparateValues = 900;
const valuesPerGroup = 100;

/** Compares the rows of `incoming` with those of `previousTables`, as multisets, on the columns that they share. */
export class RowComparer {
  private readonly columns: Columns;

  constructor(
    private readonly db: Database,
    private readonly incoming: ExistingTable,
    private readonly previousTables: ExistingTable[],
  ) {
    this.columns = incoming.columns.filter(({ name }) => previousTables.some((table) => hasColumn(table, name)));
  }

  countRepeatedRows(columns = this.columns): number {
    return columns.length === 0 ? 0 : countRows(this.db, `(${this.buildRepeatedRowsSql(columns, "NULL")})`);
  }

  /** Deletes the repeated rows from `incoming`, and returns their number. */
  deleteRepeatedRows(): number {
    if (this.columns.length === 0) return 0;
    const rowId = getRowIdAlias(this.incoming);
    const repeatedRows = this.buildRepeatedRowsSql(this.columns, rowId);
    return this.db.prepare(`DELETE FROM ${this.incoming.qualifiedName} WHERE ${rowId} IN (${repeatedRows})`).run()
      .changes;
  }

  compareRows(): RowComparison {
    const repeatedRowCount = this.countRepeatedRows();
    const key = this.findKey();
    const countPreviousRows = (getFrom: (table: ExistingTable) => string): number =>
      this.previousTables.reduce((sum, table) => sum + countRows(this.db, getFrom(table)), 0);
    return {
      existingRowCount: countPreviousRows((table) => table.qualifiedName),
      fileRowCount: countRows(this.db, this.incoming.qualifiedName),
      repeatedRowCount,
      key: key && {
        ...key,
        columns: key.columns.map(({ name }) => name),
        changedRowCount: this.countRepeatedRows(key.columns) - repeatedRowCount,
        matchedRowCount: countPreviousRows(
          (table) => `${table.qualifiedName} WHERE ${buildKeyMatch(key.columns, table, this.incoming)}`,
        ),
      },
    };
  }

  /** A document's number and date; or else the first column, or all text columns, if no table has a duplicate in them. */
  findKey(): RowKey | undefined {
    const documentColumns = this.findDocumentColumns();
    if (documentColumns)
      return { columns: documentColumns, isDocument: true, isUnique: this.isUnique(documentColumns) };
    const columns = [this.columns.slice(0, 1), this.columns.filter(({ type }) => type === "TEXT")].find(
      (candidate) => candidate.length > 0 && this.isUnique(candidate),
    );
    return columns && { columns, isDocument: false, isUnique: true };
  }

  private isUnique(columns: Columns): boolean {
    return [this.incoming, ...this.previousTables].every(
      (table) =>
        countRows(this.db, `(SELECT DISTINCT ${buildValueList(columns, table)} FROM ${table.qualifiedName})`) ===
        countRows(this.db, table.qualifiedName),
    );
  }

  /** The first date tells apart the events of one order, and orders whose numbers start again each year. */
  private findDocumentColumns(): Columns | undefined {
    const { db, incoming, columns } = this;
    const number = columns[findDocumentKey({ name: "", columns, indexes: [] })?.columnIndex ?? -1];
    if (!number || countRows(db, `${incoming.qualifiedName} WHERE ${quoteIdentifier(number.name)} IS NULL`) > 0)
      return undefined;
    const types = getExpectedColumnTypes(db, incoming);
    const date = columns.find(({ name }) => types.get(name.toLowerCase()) === "date");
    if (!date || date === number) return [number];
    // Where a number mostly has the same date, another date is a correction.
    const isNumberEnough =
      this.isUnique([number]) && this.countRepeatedRows([number, date]) * 2 > this.countRepeatedRows([number]);
    return isNumberEnough ? [number] : [number, date];
  }

  /** Multiset intersection: among equal rows, a previous row adds 1 to a running `balance` and an incoming row subtracts 1. */
  private buildRepeatedRowsSql(columns: Columns, rowId: string): string {
    const { incoming } = this;
    const firstValues = `SELECT ${buildValueList(columns.slice(0, 1), incoming)} FROM ${incoming.qualifiedName}`;
    // The filter keeps most rows of a large table out of the sort.
    const previousRows = this.previousTables.map(
      (table) => `SELECT * FROM (SELECT NULL, 1, ${buildValueList(columns, table)} FROM ${table.qualifiedName})
        WHERE value_0 IS NULL OR value_0 IN (${firstValues})`,
    );
    const incomingRows = `SELECT ${rowId} AS id, -1 AS weight, ${buildValueList(columns, incoming)} FROM ${incoming.qualifiedName}`;
    const partition = buildValues(columns, incoming)
      .map((_, index) => `value_${index}`)
      .join(", ");
    return `SELECT id FROM (
      SELECT id, weight, sum(weight) OVER (PARTITION BY ${partition} ORDER BY weight DESC, id ROWS UNBOUNDED PRECEDING) AS balance
      FROM (${[incomingRows, ...previousRows].join(" UNION ALL ")})
    ) WHERE weight < 0 AND balance >= 0`;
  }
}

/** A condition that is true for the rows of `table` whose values in `columns` are those of a row of `incoming`. */
export function buildKeyMatch(columns: Columns, table: ExistingTable, incoming: ExistingTable): string {
  // NULL equals NULL here. No imported cell is a BLOB.
  const listValues = (from: ExistingTable): string =>
    buildValues(columns, from)
      .map((value) => `coalesce(${value}, x'') COLLATE BINARY`)
      .join(", ");
  return `(${listValues(table)}) IN (SELECT ${listValues(incoming)} FROM ${incoming.qualifiedName})`;
}

function buildValueList(columns: Columns, table: ExistingTable): string {
  return buildValues(columns, table)
    .map((value, index) => `${value} COLLATE BINARY AS value_${index}`)
    .join(", ");
}

/** A date equals its midnight, since one time of day in a file gives every date of the column a time. */
function buildValues(columns: Columns, table: ExistingTable): string[] {
  const values = columns.map(({ name, type }) => {
    if (!hasColumn(table, name)) return "NULL";
    const column = quoteIdentifier(name);
    return type === "TEXT"
      ? `iif(${column} GLOB '????-??-?? 00:00:00', substr(${column}, 1, 10), ${column})`
      : `+${column}`;
  });
  while (values.length > maxSeparateValues) {
    // The first value keeps its index, because it filters the previous rows.
    values.splice(1, 0, buildValueGroup(values.splice(-valuesPerGroup)));
  }
  return values;
}

/** One text value that is equal for two rows if each of `values` is. A whole real equals its integer. */
function buildValueGroup(values: string[]): string {
  const literals = values.map((value) => {
    const integer = `CAST(${value} AS INTEGER)`;
    return `quote(iif(typeof(${value}) = 'real' AND ${value} = ${integer}, ${integer}, ${value}))`;
  });
  return `concat_ws(',', ${literals.join(", ")})`;
}
