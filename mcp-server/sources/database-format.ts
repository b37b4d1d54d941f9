import { existsSync } from "node:fs";
import { extname, join } from "node:path";
import type { DatabaseLocation } from "../connectors/connection";
import { readFileRange } from "../connectors/file-signature";
import { hasSqliteHeader } from "./sqlite-file";

/** The formats of the files that are queried in place. */
export type DatabaseFormat = "sqlite" | "duckdb" | "parquet";

const formatsByExtension = new Map<string, DatabaseFormat>([
  [".duckdb", "duckdb"],
  [".ddb", "duckdb"],
  [".parquet", "parquet"],
  [".pq", "parquet"],
]);

/** By its header or else by the extension of `name`, so that a damaged file gets the right engine's error. */
export function detectDuckdbFormat(path: string, name = path): DatabaseFormat | undefined {
  const header = readFileRange(path, { position: 0, length: 16 })?.toString("latin1") ?? "";
  // In either format the magic bytes are next to bytes that text does not have.
  if (/^PAR1[^ -~]/.test(header)) return "parquet";
  if (header.slice(8, 12) === "DUCK" && header.endsWith("\0")) return "duckdb";
  return hasSqliteHeader(path) ? undefined : formatsByExtension.get(extname(name).toLowerCase());
}

export function getManagedDatabasePath(directory: string, format: DatabaseFormat): string {
  return join(directory, `data.${format}`);
}

/** The format of the database that is stored in a source's directory. */
export function findManagedFormat(directory: string): DatabaseFormat {
  const formats: DatabaseFormat[] = ["duckdb", "parquet"];
  return formats.find((format) => existsSync(getManagedDatabasePath(directory, format))) ?? "sqlite";
}

export function createFileLocation(
  path: string,
  format: DatabaseFormat,
  name: string,
  cacheDirectory?: string,
): DatabaseLocation {
  return format === "sqlite" ? { engine: "sqlite", path, cacheDirectory } : { engine: "duckdb", path, format, name };
}

export function detectNamedFormat(path: string): DatabaseFormat {
  try {
    return detectDuckdbFormat(path) ?? "sqlite";
  } catch {
    // An unreadable file must not hide the other sources. Its first query reports the error.
    return formatsByExtension.get(extname(path).toLowerCase()) ?? "sqlite";
  }
}
