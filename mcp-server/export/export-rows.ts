import { rm, writeFile } from "node:fs/promises";
import type { ExportFormat } from "@/core/contract/tools/files";
import type { ValueFormat } from "@/core/contract/value-format";
import type { DatabaseLocation } from "../connectors/connection";
import type { DatabaseJobContext } from "../connectors/job-context";
import { RowStream } from "./row-stream";
import { createCsvFormat, createJsonFormat } from "./text-formats";

interface ExportRequest {
  location: DatabaseLocation;
  sql: string;
  format: ExportFormat;
  columnFormats?: (ValueFormat | null)[];
  outputPath: string;
}

/** Writes every row of `sql` to `outputPath` and returns the row count. A failure leaves no partial file. */
export async function exportRowsToFile(
  { location, sql, format, columnFormats, outputPath }: ExportRequest,
  job: DatabaseJobContext,
): Promise<number> {
  const batches = (await job.connect(location)).executeRead({ sql })[Symbol.asyncIterator]();
  try {
    const rows = await RowStream.open(batches, job);
    if (format === "xlsx") {
      await (await import("./xlsx")).writeWorkbook(rows, outputPath, undefined, columnFormats);
    } else {
      const createFormat = format === "csv" ? createCsvFormat : createJsonFormat;
      await writeFile(outputPath, rows.generateChunks(createFormat(rows.names)), { mode: 0o600 });
    }
    return rows.count;
  } catch (error) {
    await rm(outputPath, { force: true });
    throw error;
  } finally {
    await batches.return?.();
  }
}
