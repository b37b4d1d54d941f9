import { once } from "node:events";
import { extname } from "node:path";
import { Worker } from "node:worker_threads";
import Database from "better-sqlite3";
import type { LoaderRequest } from "./row-loader-worker";

const sqliteFullCode = 13;

/**
 * Writes to the staging database on a second thread, while the first reads the file. Binding and inserting values is
 * over a third of an import's time. The thread uses `node:sqlite`, which binds three times as fast as better-sqlite3.
 */
export class RowLoader implements AsyncDisposable {
  private readonly worker: Worker;
  private pendingCount = 0;
  private error: unknown;

  constructor(databasePath: string) {
    const url = new URL(`./row-loader-worker${extname(import.meta.url)}`, import.meta.url);
    // A small young generation keeps wide rows from accumulating between collections.
    this.worker = new Worker(url, {
      workerData: databasePath,
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: 8 },
    });
    this.worker.on("message", () => this.pendingCount--);
    this.worker.on("error", (error) => {
      this.error = error;
    });
  }

  /** Queues `request`. `waitForQueue` reports its failure. */
  send(request: LoaderRequest): void {
    this.pendingCount++;
    const { rows } = request;
    this.worker.postMessage(request, rows ? [rows.lengths.buffer, rows.numbers.buffer] : []);
  }

  /** Resolves when at most `maxPendingCount` requests are not yet committed. */
  async waitForQueue(maxPendingCount = 0): Promise<void> {
    // `once` rejects on an error event, which the constructor's listener has stored.
    while (!this.error && this.pendingCount > maxPendingCount) await once(this.worker, "message").catch(() => {});
    const { error } = this;
    if (!error) return;
    // `translateSqliteError` knows the errors of better-sqlite3.
    const isDiskFull = error instanceof Error && "errcode" in error && error.errcode === sqliteFullCode;
    throw isDiskFull ? new Database.SqliteError(error.message, "SQLITE_FULL") : error;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.worker.terminate();
  }
}
