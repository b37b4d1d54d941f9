import { join } from "node:path";
import Sqlite, { type Database } from "better-sqlite3";
import { toErrorBody } from "@/core/contract/errors";
import type { LoggedRequest } from "@/core/contract/tools/search-admin";
import { isSqliteBusyError } from "../connectors/sqlite/sqlite-errors";

/** `sources` has the key of each source that the request used. */
export type RequestLogEntry = Omit<LoggedRequest, "id"> & { sources: string[] };

const maxEntries = 1_000;
const maxTextChars = 500;
const flushAfterMs = 100;

const schemaSql = `
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = NORMAL;
  CREATE TABLE IF NOT EXISTS requests (id INTEGER PRIMARY KEY, entry TEXT NOT NULL);
  CREATE TRIGGER IF NOT EXISTS keep_latest AFTER INSERT ON requests BEGIN
    DELETE FROM requests WHERE id <= new.id - ${maxEntries};
  END;`;
const insertEntriesSql = "INSERT INTO requests (entry) SELECT value FROM json_each(?)";

/** The latest searches and structured queries of every server on one data directory. It holds no query text. */
class RequestLog {
  private readonly pending: RequestLogEntry[] = [];
  private database?: Database;

  constructor(private readonly dataDir: string) {
    process.once("exit", () => this.flush());
  }

  /** Entries are written in batches, so that a reply neither waits for the log nor fails with it. */
  add(entry: RequestLogEntry): void {
    const { subject, reason } = entry;
    const pendingCount = this.pending.push({
      ...entry,
      subject: subject?.slice(0, maxTextChars),
      reason: reason?.slice(0, maxTextChars),
    });
    if (pendingCount === 1) this.scheduleFlush();
  }

  /** Newest first. In other actors' entries, fields about a source that `reader` cannot access are omitted. */
  read(reader: { actor: string; sourceKeys: string[] }, includeAllActors: boolean): LoggedRequest[] {
    this.flush();
    const selectEntries = this.getDatabase().prepare<[], { id: number; entry: string }>(
      "SELECT * FROM requests ORDER BY id DESC",
    );
    return selectEntries.all().flatMap(({ id, entry }) => {
      const { sources, subject, reason, results, ...request }: RequestLogEntry = JSON.parse(entry);
      const isOwn = request.actor === reader.actor;
      if (!isOwn && !includeAllActors) return [];
      const isVisible = isOwn || sources.every((key) => reader.sourceKeys.includes(key));
      return isVisible ? { id, ...request, subject, reason, results } : { id, ...request };
    });
  }

  private scheduleFlush(): void {
    setTimeout(() => this.flush(), flushAfterMs).unref();
  }

  private flush(): void {
    const entries = this.pending.splice(0);
    try {
      if (entries.length > 0) this.getDatabase().prepare(insertEntriesSql).run(JSON.stringify(entries));
    } catch (error) {
      if (isSqliteBusyError(error)) {
        // If two servers create the log concurrently, one gets SQLITE_BUSY without waiting.
        this.pending.push(...entries.slice(-maxEntries));
        this.scheduleFlush();
      } else {
        console.error(`The request log could not be written: ${toErrorBody(error).message}`);
      }
    }
  }

  private getDatabase(): Database {
    this.database ??= new Sqlite(join(this.dataDir, "requests.sqlite"), { timeout: 1_000 }).exec(schemaSql);
    return this.database;
  }
}

let instance: RequestLog | undefined;

export function getRequestLog(dataDir: string): RequestLog {
  instance ??= new RequestLog(dataDir);
  return instance;
}
