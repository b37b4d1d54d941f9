import { basename } from "node:path";
import { AskliteError, isAskliteError } from "@/core/contract/errors";
import { createLimitError, type Limits } from "@/core/contract/limits";

/** Replaces each of `paths` in `text` with its file name, since a remote caller must not learn the path. */
export function redactPaths(text: string, paths: string[]): string {
  return paths.reduce((redacted, path) => redacted.replaceAll(path, () => basename(path)), text);
}

/** The driver's errors have no code, only a message of the form `KIND Error: DETAIL`. */
export function translateDuckdbError(error: unknown, limits: Limits, paths: string[]): unknown {
  if (isAskliteError(error) || !(error instanceof Error)) return error;
  const [, kind, detail] = /([A-Z][A-Za-z ]*?) Error: (.*?)(?:\n+LINE \d+:.*)?$/s.exec(error.message) ?? [];
  if (kind === undefined || detail === undefined) return error;
  const [message = "", ...hintLines] = redactPaths(detail, paths).split(/\n+/);
  const hint = hintLines.join(" ").replace(": :", ":") || undefined;

  if (kind === "Out of Memory") {
    const actual = { atLeast: limits.queryMemoryBytes + 1 };
    return createLimitError("The memory that the query needs", actual, "queryMemoryBytes", limits, "out_of_memory");
  }
  if (kind === "Permission") {
    return new AskliteError("forbidden", "The query, or a view that it uses, reads a file outside this source.");
  }
  if (/No space left/.test(message)) return new AskliteError("disk_full", "The disk is full.", "Free some space.");
  if (/^(?:IO|Serialization|Data Corruption)$/.test(kind)) return new AskliteError("bad_file", message, hint);
  const isUnknownColumn = /^Referenced column .* not found|does not have a column named/.test(message);
  return new AskliteError(isUnknownColumn ? "unknown_column" : "sql_error", message, hint);
}
