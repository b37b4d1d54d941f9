import { isDeepStrictEqual } from "node:util";
import type { ReadOptions } from "@/core/contract/import";
import { countRowChars, maxBufferedChars, type RawRow, type RawTable } from "./raw-table";
import type { RowLoader } from "./row-loader";
import { type ExpectedColumnTypes, TableScanner } from "./table-scanner";
import { TableWriter } from "./table-writer";

/** Number of cells scanned to infer provisional column types before writing starts. */
const cellsBeforeWriting = 50_000;
/** Number of cells between checks that the inferred types are unchanged. */
const cellsBetweenChecks = 500_000;
/** The most batches that wait for the loader. */
const maxQueuedBatches = 4;

/**
 * Copies a table into the staging database in constant memory and returns its scanner. Writing starts with types inferred from the
 * first rows, while every cell is still scanned. If a later cell changes a type, a second pass rewrites the table with
 * the final types.
 */
export async function stageTable(
  loader: RowLoader,
  name: string,
  table: RawTable,
  options: ReadOptions,
  expectedTypes: ExpectedColumnTypes,
): Promise<TableScanner> {
  const scanner = new TableScanner(table, options, expectedTypes);
  let writer: TableWriter | undefined;
  let isPlanStale = false;
  let nextCheck = cellsBeforeWriting;
  let bufferedChars = 0;

  await scanTable(loader, scanner, table, (rows) => {
    const cellCount = scanner.rowCount * scanner.columnStatistics.length;
    if (!writer) for (const row of rows) bufferedChars += countRowChars(row);
    const isBufferFull = !writer && scanner.columnStatistics.length > 0 && bufferedChars > maxBufferedChars;
    if ((cellCount >= nextCheck || isBufferFull) && !isPlanStale) {
      writer ??= new TableWriter(loader, name, scanner.plan());
      isPlanStale = !isDeepStrictEqual(writer.columns, scanner.plan());
      nextCheck = cellCount + cellsBetweenChecks;
    }
    if (isPlanStale) scanner.pending.length = 0;
    else writer?.write(scanner.pending.splice(0));
  });
  const { openingTotal } = scanner.findings;
  await loader.waitForQueue();
  if (openingTotal && !table.openingTotal)
    return stageTable(loader, name, { ...table, openingTotal }, options, expectedTypes);

  const columns = scanner.plan();
  if (columns.length === 0) return scanner;
  writer ??= new TableWriter(loader, name, columns);
  if (isPlanStale || !isDeepStrictEqual(writer.columns, columns)) {
    const finalWriter = new TableWriter(loader, name, columns);
    await loader.waitForQueue();
    const secondScanner = new TableScanner(table, options, expectedTypes);
    await scanTable(loader, secondScanner, table, () => finalWriter.write(secondScanner.pending.splice(0)));
    finalWriter.write(secondScanner.pending);
  } else {
    writer.write(scanner.pending.splice(0));
  }
  await loader.waitForQueue();
  return scanner;
}

/** Passes each batch of `table` to `scanner` and then to `onBatch`, and waits while the loader's queue is full. */
async function scanTable(
  loader: RowLoader,
  scanner: TableScanner,
  table: RawTable,
  onBatch: (rows: RawRow[]) => void,
): Promise<void> {
  for await (const rows of table.batches()) {
    scanner.layout.add(rows);
    onBatch(rows);
    if (scanner.findings.nextTable) break;
    await loader.waitForQueue(table.readsParentKeys ? 0 : maxQueuedBatches);
  }
  scanner.layout.end();
}
