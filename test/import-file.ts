import { writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import type { ImportOptions } from "@/core/contract/import";
import { readLimits } from "@/core/contract/limits";
import { importFiles } from "@/mcp-server/import/import-files";
import { encodeCell } from "@/mcp-server/query/cells";
import { createTempDirectory } from "./temp-files";

interface ImportFileOptions extends ImportOptions {
  name?: string;
  into?: string;
  env?: Record<string, string>;
}

export function writeTempFile(name: string, content: string | Buffer, directory = createTempDirectory()) {
  const path = join(directory, name);
  writeFileSync(path, content);
  return { path, name };
}

export function selectRows(path: string, sql: string) {
  const database = new Database(path, { readonly: true });
  const rows = database.prepare(sql).raw().safeIntegers().all();
  database.close();
  return rows.map((row) => row.map(encodeCell));
}

/** Imports `content`, and returns the first table's report and stored rows. */
export async function importFile(content: string | Buffer, settings: ImportFileOptions = {}) {
  const { name = "data.csv", into = join(createTempDirectory(), "new.db"), env = {}, ...options } = settings;
  const report = await importFiles({ files: [writeTempFile(name, content)], into, options }, readLimits(env));
  const [table] = report.tables;
  const rows = selectRows(into, `SELECT * FROM "${table.name}"`);
  return { ...table, report, into, rows, names: table.columns.map((column) => column.name) };
}
