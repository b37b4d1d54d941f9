import { statSync } from "node:fs";
import { AskliteError } from "@/core/contract/errors";
import { readFileRange } from "../connectors/file-signature";

const magic = "SQLite format 3\0";
const headerBytes = 100;

function readHeader(path: string): Buffer {
  return readFileRange(path, { position: 0, length: headerBytes }) ?? Buffer.alloc(0);
}

export function hasSqliteHeader(path: string): boolean {
  return readHeader(path).toString("latin1").startsWith(magic);
}

/** Throws if the header shows that `path` is not a complete SQLite database. `label` names the file in the error. */
export function checkSqliteFile(path: string, label = path): void {
  const { size } = statSync(path);
  // To SQLite an empty file is a database with no tables yet.
  if (size === 0) return;
  if (!hasSqliteHeader(path)) {
    const hint = "Decrypt an encrypted database first. Other data needs its usual extension, such as .csv.";
    throw new AskliteError("bad_file", `${label} is not a SQLite database, or it is encrypted.`, hint);
  }
  if (size < getExpectedSize(readHeader(path)) && !isBeingWritten(path)) {
    throw new AskliteError("bad_file", `${label} is cut short: part of the database is missing.`, "Copy it again.");
  }
}

/** See "The Database Header" in SQLite's description of its file format. */
function getExpectedSize(header: Buffer): number {
  if (header.length < headerBytes) return headerBytes;
  const pageSize = header.readUInt16BE(16) === 1 ? 65_536 : header.readUInt16BE(16);
  const pageCountIsCurrent = header.readUInt32BE(24) === header.readUInt32BE(92);
  return pageSize * (pageCountIsCurrent ? header.readUInt32BE(28) : 1);
}

function isBeingWritten(path: string): boolean {
  return ["-wal", "-journal"].some((suffix) => statSync(path + suffix, { throwIfNoEntry: false })?.size);
}
