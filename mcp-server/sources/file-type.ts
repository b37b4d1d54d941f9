import { statSync } from "node:fs";
import { extname, parse } from "node:path";
import { AskliteError } from "@/core/contract/errors";
import { readFileRange } from "../connectors/file-signature";
import { type DatabaseFormat, detectDuckdbFormat } from "./database-format";
import { isDelimitedText } from "./delimited-text";
import { checkSqliteFile, hasSqliteHeader } from "./sqlite-file";

export type FileKind = "database" | "tabular" | "documents";
/** `xls` is Excel's binary format, and `markup` is HTML or XML saved as `.xls`. */
export type TabularFormat = "delimited" | "json" | "xlsx" | "xls" | "ods" | "markup" | "gzip" | "zip";

export type FileType =
  | { kind: "database"; format: DatabaseFormat }
  | { kind: "tabular"; format: TabularFormat }
  | { kind: "documents" }
  | { kind: "unsupported"; error: AskliteError };

/** A format that Asklite recognizes but does not read. */
interface UnsupportedFormat {
  description: string;
  hint: string;
}

const sampleBytes = 65_536;
const documentExtension = /\.(?:md|markdown|mdx|txt|text|pdf|docx)$/i;
const plainTextExtension = /\.te?xt$/i;
const delimitedExtension = /\.(?:csv|tsv|tab|xls)$/i;
const jsonExtension = /\.(?:json|jsonl|ndjson|geojson)$/i;
const workbookExtension = /\.(?:xls[xm]|xlt[xm]|ods)$/i;
const archiveExtension = /\.(?:zip|gz)$/i;
const sqliteExtension = /\.(?:db3?|sqlite3?)$/i;

const supportedFormatsHint =
  "Asklite reads SQLite, DuckDB, Parquet, CSV, TSV, Excel, ODS, JSON, Markdown, text, PDF and Word files, and tables in .zip and .gz files.";
export const convertWorkbookHint = "Open it in a spreadsheet program and save it as .xlsx or CSV.";
const convertDocumentHint = "Save it as .docx or PDF.";
const repackHint = "Unpack it first. Asklite unpacks only .zip and .gz files.";

/** Each pattern matches the first bytes of a file, decoded as Latin-1. */
const unsupportedSignatures: [RegExp, UnsupportedFormat][] = [
  [/^7z\xbc\xaf/, { description: "a 7z archive", hint: repackHint }],
  [/^Rar![^ -~]/, { description: "a RAR archive", hint: repackHint }],
  [/^BZh\d1AY&SY/, { description: "compressed with bzip2", hint: repackHint }],
  [/^\xfd7zXZ/, { description: "compressed with xz", hint: repackHint }],
  [/^\(\xb5\/\xfd/, { description: "compressed with Zstandard", hint: repackHint }],
  [/^.{256}\0ustar/s, { description: "a tar archive", hint: repackHint }],
  [/^.{4}Standard (?:Jet|ACE) DB/s, { description: "an Access database", hint: "Export its tables as .xlsx or CSV." }],
];

/**
 * Decides how a file is read, for uploads, command-line arguments, `asklite import` and archive entries alike. The
 * content takes precedence over the extension. `preferredKind` decides for plain text, which can be a table or a
 * document. Throws if `path` is not a regular file, or is a truncated SQLite database.
 */
export function detectFileType({ path, name }: { path: string; name: string }, preferredKind?: FileKind): FileType {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new AskliteError("not_found", `${name} does not exist.`, "Check the path.");
  // A file may be read twice, which a pipe does not allow.
  if (!stats.isFile()) throw new AskliteError("bad_file", `${name} is a directory or a pipe, not a regular file.`);

  const duckdbFormat = detectDuckdbFormat(path, name);
  if (duckdbFormat) return { kind: "database", format: duckdbFormat };
  if (hasSqliteHeader(path)) {
    checkSqliteFile(path, name);
    return { kind: "database", format: "sqlite" };
  }
  if (stats.size === 0) return detectEmptyFileType(name, preferredKind);

  const head = readFileRange(path, { position: 0, length: sampleBytes }) ?? Buffer.alloc(0);
  const signature = head.toString("latin1");
  const unsupported = unsupportedSignatures.find(([pattern]) => pattern.test(signature))?.[1];
  if (unsupported) return createUnsupportedFormatType(name, unsupported);
  if (signature.startsWith("\x1f\x8b")) return { kind: "tabular", format: "gzip" };
  if (signature.startsWith("%PDF-") && isDocumentName(name)) return { kind: "documents" };

  const isZip = signature.startsWith("PK\x03\x04") || signature.startsWith("PK\x05\x06");
  if (!isZip && !signature.startsWith("\xd0\xcf\x11\xe0")) return detectTextType(name, head, preferredKind);
  // Both container formats list their entries near the start or the end of the file.
  const tail = readFileRange(path, { position: Math.max(0, stats.size - sampleBytes), length: sampleBytes });
  const listing = signature + (tail?.toString("latin1") ?? "");
  return isZip ? detectZipType(name, listing) : detectCompoundFileType(name, listing.replaceAll("\0", ""));
}

/** Whether a file in a collection's directory is indexed. */
export function isDocumentName(name: string): boolean {
  return documentExtension.test(name);
}

/** Returns the base name without its extensions: `sales` for `2025/sales.csv.gz`. */
export function getFileStem(name: string): string {
  return parse(name.replace(/(?<=[^/])\.gz$/i, "")).name;
}

function detectEmptyFileType(name: string, preferredKind?: FileKind): FileType {
  if (preferredKind === "tabular" || hasTabularExtension(name)) return createUnsupportedType(`${name} is empty.`);
  // To SQLite, an empty file is a database with no tables.
  return isDocumentName(name) ? { kind: "documents" } : { kind: "database", format: "sqlite" };
}

function detectZipType(name: string, listing: string): FileType {
  if (/\.zip$/i.test(name)) return { kind: "tabular", format: "zip" };
  if (listing.includes("xl/workbook.bin"))
    return createUnsupportedFormatType(name, { description: "a binary .xlsb workbook", hint: convertWorkbookHint });
  if (listing.includes("xl/workbook.xml")) return { kind: "tabular", format: "xlsx" };
  if (listing.includes("opendocument.spreadsheet") || /\.ods$/i.test(name)) return { kind: "tabular", format: "ods" };
  if (isDocumentName(name) && !plainTextExtension.test(name)) return { kind: "documents" };
  if (/word\/document|ppt\/presentation|opendocument\.(?:text|presentation)/.test(listing))
    return createUnsupportedFormatType(name, { description: "a document or presentation", hint: convertDocumentHint });
  if (listing.includes(".iwa"))
    return createUnsupportedFormatType(name, {
      description: "an Apple iWork file",
      hint: "Export it as .xlsx or PDF.",
    });
  if (/\.xl[st].?$/i.test(name)) return { kind: "tabular", format: "xlsx" };
  // Many other formats, such as .jar and .epub, are zip files too.
  return hasTabularExtension(name) || !extname(name) ? { kind: "tabular", format: "zip" } : createUnknownType(name);
}

/** Microsoft's Compound File format contains the Office formats up to 2003, and later ones if they are encrypted. */
function detectCompoundFileType(name: string, listing: string): FileType {
  if (listing.includes("EncryptedPackage"))
    return createUnsupportedType(`${name} is protected by a password.`, "Save a copy without the password.");
  if (hasTabularExtension(name)) return { kind: "tabular", format: "xls" };
  if (!/\.(?:docx?|ppt)$/i.test(name)) return createUnknownType(name);
  return createUnsupportedFormatType(name, { description: "in the Office 97-2003 format", hint: convertDocumentHint });
}

function detectTextType(name: string, head: Buffer, preferredKind?: FileKind): FileType {
  if (sqliteExtension.test(name)) {
    const hint = "Decrypt an encrypted database first. Other data needs its usual extension, such as .csv.";
    return createUnsupportedType(`${name} is not a SQLite database, or it is encrypted.`, hint);
  }
  if (plainTextExtension.test(name)) {
    const isTable = preferredKind ? preferredKind === "tabular" : isDelimitedText(head);
    return isTable ? { kind: "tabular", format: "delimited" } : { kind: "documents" };
  }
  if (isDocumentName(name)) return { kind: "documents" };

  // NUL bytes are removed so that the patterns also match UTF-16.
  const start = head.toString("latin1", 0, 1_024).replaceAll("\0", "");
  if (start.startsWith("%PDF-")) return createUnsupportedType(`${name} is a PDF document.`, "Rename it to .pdf.");
  if (/^\W*<(?:\?xml|!doctype|!--|html|head|body|meta|style|div|table)/i.test(start)) {
    if (/\.xls$/i.test(name)) return { kind: "tabular", format: "markup" };
    return createUnsupportedFormatType(name, { description: "an HTML or XML document", hint: convertWorkbookHint });
  }
  if (start.startsWith("MIME-Version:"))
    return createUnsupportedFormatType(name, { description: "a MIME web archive", hint: convertWorkbookHint });
  if (workbookExtension.test(name))
    return createUnsupportedType(`${name} is damaged or is not a workbook.`, convertWorkbookHint);
  if (archiveExtension.test(name))
    return createUnsupportedType(`${name} is damaged or is not an archive.`, "Download or copy it again.");
  if (jsonExtension.test(name)) return { kind: "tabular", format: "json" };
  if (delimitedExtension.test(name) || isDelimitedText(head)) return { kind: "tabular", format: "delimited" };
  const isText = !head.includes(0);
  return isText && preferredKind === "tabular" ? { kind: "tabular", format: "delimited" } : createUnknownType(name);
}

function hasTabularExtension(name: string): boolean {
  return [delimitedExtension, jsonExtension, workbookExtension, archiveExtension].some((pattern) => pattern.test(name));
}

function createUnknownType(name: string): FileType {
  return createUnsupportedType(`${name} is not a kind of file that Asklite reads.`, supportedFormatsHint);
}

function createUnsupportedFormatType(name: string, { description, hint }: UnsupportedFormat): FileType {
  return createUnsupportedType(`${name} is ${description}, which Asklite does not read.`, hint);
}

function createUnsupportedType(message: string, hint?: string): FileType {
  return { kind: "unsupported", error: new AskliteError("bad_file", message, hint) };
}
