import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { AskliteError, isAskliteError } from "@/core/contract/errors";
import type { ImportOptions, ReadOptions } from "@/core/contract/import";
import { createSheetChoice } from "@/core/contract/import-changes";
import type { ImportPreview } from "@/core/contract/import-preview";
import { readLimits } from "@/core/contract/limits";
import { type ImportFilesRequest, type ImportProgress, importFiles } from "@/mcp-server/import/import-files";
import { previewImport } from "@/mcp-server/import/preview-import";
import type { InputFile } from "@/mcp-server/import/raw-table";
import { formatImportReport, formatSheetPreview } from "@/mcp-server/import/report-text";
import { checkSqliteFile } from "@/mcp-server/sources/sqlite-file";
import { addFlagsToHint, listInputFiles } from "./import-options";

interface ImportFlags extends Omit<ReadOptions, "headerRow"> {
  into: string;
  table?: string;
  headerRow?: string;
  replace?: boolean;
  append?: boolean;
  appendNew?: boolean;
  upsert?: boolean;
  update?: boolean;
  dryRun?: boolean;
  units?: ImportOptions["units"];
  set?: string[];
}

const clearLine = "\r\x1b[K";

export async function runImportCommand(paths: string[], flags: ImportFlags): Promise<void> {
  const into = resolve(flags.into);
  if (existsSync(into)) checkSqliteFile(into, flags.into);
  else if (!existsSync(dirname(into))) throw new AskliteError("not_found", `There is no directory ${dirname(into)}.`);

  const files = listInputFiles(paths, flags.set);
  const { isTTY } = process.stderr;
  try {
    const request = { files, into, options: toOptions(flags) };
    const limits = readLimits(process.env);
    const onProgress = isTTY ? showProgress : undefined;
    const print = (text: string): void => console.log((isTTY && process.stdout.isTTY ? clearLine : "") + text);
    if (flags.update) {
      const previews = applyPreview(request, await previewImport(request, limits, onProgress));
      if (flags.dryRun) return print(previews.join("\n"));
    }
    const report = await importFiles(request, limits, {
      onProgress,
      // Ignore SIGINT during the short merge step: interrupting it would leave a journal beside the database.
      aroundMerge(merge): void {
        process.once("SIGINT", () => {});
        merge();
      },
    });
    print(formatImportReport(report));
  } catch (error) {
    throw isAskliteError(error) ? addFlagsToHint(error) : error;
  } finally {
    if (isTTY) process.stderr.write(clearLine);
  }
}

/** Sets each sheet's table to the one that it matches, and its mode to the suggested one unless a flag gives it. */
function applyPreview({ files, options }: ImportFilesRequest, { sheets }: ImportPreview): string[] {
  return sheets.map((sheet) => {
    const file = files[sheet.fileIndex] as InputFile;
    const mode = file.options?.existing ?? options.existing ?? sheet.suggestedMode;
    file.sheets = [...(file.sheets ?? []), createSheetChoice(sheet, mode)];
    return formatSheetPreview(sheet, mode);
  });
}

function toOptions({
  into,
  replace,
  append,
  appendNew,
  upsert,
  update,
  dryRun,
  set,
  headerRow,
  ...options
}: ImportFlags): ImportOptions {
  if (headerRow !== undefined && !/^(\d\d?|100)$/.test(headerRow)) {
    throw new AskliteError("invalid_request", `--header-row must be a number from 0 to 100, not "${headerRow}".`);
  }
  const existing =
    (replace && "replace") || (append && "append") || (appendNew && "append-new") || (upsert && "upsert") || undefined;
  return { ...options, existing, headerRow: headerRow === undefined ? undefined : Number(headerRow) };
}

function showProgress({ file, share }: ImportProgress): void {
  process.stderr.write(`${clearLine}${file} ${Math.floor(share * 100)}%`);
}
