import { AskliteError } from "@/core/contract/errors";
import { detectFileType, type FileType, type TabularFormat } from "../../sources/file-type";
import type { InputFile, OpenedFile, ReadContext } from "../raw-table";
import { openArchive } from "./archive";
import { openCsv } from "./csv";
import { applyRememberedEncoding } from "./decode";
import { openJson } from "./json";
import { openWorkbook } from "./xlsx";

/** Opens a file with the reader for its format. Throws if the file is not tabular. */
export async function openFile(file: InputFile, context: ReadContext): Promise<OpenedFile> {
  const type = detectFileType(file, "tabular");
  if (type.kind !== "tabular") throw createNotTabularError(file, type);
  return openFormat(file, type.format, context);
}

async function openFormat(file: InputFile, format: TabularFormat, context: ReadContext): Promise<OpenedFile> {
  if (format === "xlsx") return openWorkbook(file, context);
  if (format === "gzip" || format === "zip")
    return openArchive(file, format, context, (entry, entryFormat) => openFormat(entry, entryFormat, context));
  const textContext = await applyRememberedEncoding(file, context);
  if (format === "delimited") return openCsv(file, textContext);
  if (format === "json") return openJson(file, textContext);
  // SheetJS is 1 MB of code, so it is loaded on demand.
  return (await import("./sheetjs")).openWithSheetJs(file, format, textContext);
}

function createNotTabularError({ name }: InputFile, type: Exclude<FileType, { kind: "tabular" }>): AskliteError {
  if (type.kind === "unsupported") return type.error;
  const descriptions = { sqlite: "a SQLite database", duckdb: "a DuckDB database", parquet: "a Parquet file" };
  const description = type.kind === "database" ? descriptions[type.format] : "a document, not a table";
  return new AskliteError("bad_file", `${name} is ${description}.`, "Open it as it is, with no import.");
}
