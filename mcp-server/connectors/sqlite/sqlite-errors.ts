import { constants } from "node:buffer";
import { AskliteError } from "@/core/contract/errors";
import { createTimeoutError, type Limits } from "@/core/contract/limits";
import { formatNumber } from "@/core/text/format-text";

/** SQLite's extended result code, such as SQLITE_BUSY_SNAPSHOT. Empty for any other error. */
export function getSqliteErrorCode(error: unknown): string {
  const code = error instanceof Error && "code" in error ? String(error.code) : "";
  return code.startsWith("SQLITE_") ? code : "";
}

export function isSqliteBusyError(error: unknown): boolean {
  return getSqliteErrorCode(error).startsWith("SQLITE_BUSY");
}

export function createLockTimeoutError(limits: Limits): AskliteError {
  return createTimeoutError("The wait for another program's lock on the database", "lockWaitMs", limits, "locked");
}

/** Converts SQLite's error to one that names the cause. Other errors are returned unchanged. */
export function translateSqliteError(error: unknown, limits: Limits, file = "The database"): unknown {
  const code = getSqliteErrorCode(error);
  if (!code) return error;
  const { message } = error as Error;
  if (code === "SQLITE_READONLY_ROLLBACK") {
    const hint = "Open it once with a program that may write to it, which rolls that write back.";
    return new AskliteError("bad_file", `${file} has an interrupted write in its journal.`, hint);
  }
  switch (code.split("_")[1]) {
    case "BUSY":
    case "LOCKED":
      return createLockTimeoutError(limits);
    case "NOTADB":
      return new AskliteError("bad_file", `${file} is not a SQLite database, or it is encrypted.`);
    case "CORRUPT":
      return new AskliteError("bad_file", `${file} is corrupt or truncated: ${message}.`);
    case "CANTOPEN":
    case "READONLY":
    case "PERM":
    case "IOERR":
      return new AskliteError(
        "bad_file",
        `${file} cannot be used: ${message}.`,
        "Check its permissions and its directory's.",
      );
    case "NOMEM":
      return new AskliteError(
        "out_of_memory",
        `SQLite could not allocate memory with ${formatNumber(process.memoryUsage.rss())} bytes in use.`,
        `ASKLITE_QUERY_MEMORY_BYTES is ${formatNumber(limits.queryMemoryBytes)}; the machine may have less available.`,
      );
    case "TOOBIG":
      return new AskliteError(
        "too_large",
        `A string or BLOB exceeds SQLite's limit of ${formatNumber(constants.MAX_STRING_LENGTH)} bytes for one value.`,
      );
    case "FULL":
      return error;
    default:
      return new AskliteError("sql_error", message);
  }
}
