import { parse } from "node:path";
import type { Database } from "better-sqlite3";
import type { Results } from "@/core/contract/tools/search";
import type { DatabaseJobContext } from "../../connectors/job-context";
import type { DocumentFile } from "./list-files";
import { readDocument } from "./read-document";

const schemaSql = `
  CREATE TABLE IF NOT EXISTS files (name TEXT PRIMARY KEY, signature TEXT NOT NULL, problem TEXT);
  CREATE TABLE IF NOT EXISTS passages (
    id INTEGER PRIMARY KEY, source TEXT NOT NULL, position INTEGER NOT NULL, heading TEXT, heading_path TEXT,
    page INTEGER, topic TEXT NOT NULL, parents TEXT NOT NULL, text TEXT NOT NULL
  );
  CREATE INDEX IF NOT EXISTS passages_by_source ON passages (source, position);`;

/** Brings the passages kept in an index up to date, reading only the files that have changed. */
export async function storePassages(index: Database, files: DocumentFile[], job: DatabaseJobContext): Promise<void> {
  index.exec(schemaSql);
  const storedSignatures = new Map(
    index.prepare<[], [string, string]>("SELECT name, signature FROM files").raw().all(),
  );
  const currentSignatures = new Map(files.map(({ name, signature }) => [name, signature]));
  for (const [name, signature] of storedSignatures) {
    if (currentSignatures.get(name) === signature) continue;
    index.prepare("DELETE FROM files WHERE name = ?").run(name);
    index.prepare("DELETE FROM passages WHERE source = ?").run(name);
  }

  const addFile = index.prepare("INSERT INTO files VALUES (?, ?, ?)");
  const addPassage = index.prepare("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)");
  const changed = files.filter(({ name, signature }) => storedSignatures.get(name) !== signature);
  for (const [processedCount, { name, path, signature }] of changed.entries()) {
    job.progress({ progress: processedCount, total: changed.length, message: `Reading ${name}` });
    const { passages, problem } = await readDocument(path, job.limits);
    addFile.run(name, signature, problem);
    for (const [position, { heading, parentHeadings = [], page, text }] of passages.entries()) {
      const headingPath = [...parentHeadings, ...(heading ? [heading] : [])].join(" > ");
      // If the first passage has no heading, index the file name as its topic.
      const topic = heading ?? (position === 0 ? parse(name).name : "");
      // A heading with no text answers nothing, so it gets the weight of a parent heading and not that of a topic.
      const indexedHeadings = text ? [topic, parentHeadings.join(" > ")] : ["", headingPath];
      addPassage.run(name, position, heading, headingPath, page, ...indexedHeadings, text);
    }
  }
}

export function listUnreadableDocuments(index: Database): NonNullable<Results["skipped"]> {
  const select = "SELECT name AS source, problem AS reason FROM files WHERE problem IS NOT NULL ORDER BY name";
  return index.prepare<[], { source: string; reason: string }>(select).all();
}
