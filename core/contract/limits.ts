import { formatNumber } from "../text/format-text";
import { AskliteError } from "./errors";

const KB = 1024;
const MB = 1024 * KB;
const GB = 1024 * MB;

/** Every limit's environment variable, default value and unit. */
export const limitDefinitions = {
  questionChars: { setting: "ASKLITE_QUESTION_CHARS", value: 8_000, unit: "characters" },
  sqlBytes: { setting: "ASKLITE_SQL_BYTES", value: 100 * KB, unit: "bytes" },
  modelCalls: { setting: "ASKLITE_MODEL_CALLS", value: 10, unit: "model calls" },
  modelSilenceMs: { setting: "ASKLITE_MODEL_SILENCE_MS", value: 90_000, unit: "ms" },
  queryTimeoutMs: { setting: "ASKLITE_QUERY_TIMEOUT_MS", value: 30_000, unit: "ms" },
  queryMemoryBytes: { setting: "ASKLITE_QUERY_MEMORY_BYTES", value: GB, unit: "bytes" },
  defaultRows: { setting: "ASKLITE_DEFAULT_ROWS", value: 1_000, unit: "rows" },
  maxRows: { setting: "ASKLITE_MAX_ROWS", value: 10_000, unit: "rows" },
  federatedRows: { setting: "ASKLITE_FEDERATED_ROWS", value: 5_000_000, unit: "rows" },
  resultBytes: { setting: "ASKLITE_RESULT_BYTES", value: 4 * MB, unit: "bytes" },
  cellChars: { setting: "ASKLITE_CELL_CHARS", value: 100_000, unit: "characters" },
  runners: { setting: "ASKLITE_RUNNERS", value: 8, unit: "processes" },
  queuedCalls: { setting: "ASKLITE_QUEUED_CALLS", value: 256, unit: "waiting calls" },
  lockWaitMs: { setting: "ASKLITE_LOCK_WAIT_MS", value: 5_000, unit: "ms" },
  indexWaitMs: { setting: "ASKLITE_INDEX_WAIT_MS", value: 10_000, unit: "ms" },
  documentBytes: { setting: "ASKLITE_DOCUMENT_BYTES", value: 100 * MB, unit: "bytes" },
  uploadBytes: { setting: "ASKLITE_UPLOAD_BYTES", value: 2 * GB, unit: "bytes" },
  accountQuotaBytes: { setting: "ASKLITE_ACCOUNT_QUOTA_BYTES", value: 10 * GB, unit: "bytes" },
  undoCopyBytes: { setting: "ASKLITE_UNDO_COPY_BYTES", value: 4 * GB, unit: "bytes" },
  columnarCacheBytes: { setting: "ASKLITE_COLUMNAR_CACHE_BYTES", value: 4 * GB, unit: "bytes" },
  columnarCacheSlowMs: { setting: "ASKLITE_COLUMNAR_CACHE_SLOW_MS", value: 50, unit: "ms" },
  columnarCacheMinRows: { setting: "ASKLITE_COLUMNAR_CACHE_MIN_ROWS", value: 100_000, unit: "rows" },
  workbookBytes: { setting: "ASKLITE_WORKBOOK_BYTES", value: GB, unit: "bytes" },
  importRowChars: { setting: "ASKLITE_IMPORT_ROW_CHARS", value: 10_000_000, unit: "characters" },
  exportBytes: { setting: "ASKLITE_EXPORT_BYTES", value: 8 * GB, unit: "bytes" },
  bodyBytes: { setting: "ASKLITE_BODY_BYTES", value: MB, unit: "bytes" },
  requestsPerMinute: { setting: "ASKLITE_REQUESTS_PER_MINUTE", value: 100, unit: "requests a minute" },
} as const;

/** Maximum size of a tool result's text content. */
export const maxResultTextBytes = 16_000;

/** The most files that one upload adds. */
export const maxUploadFiles = 5_000;

/** About 23 days. Timers and database engines take a signed 32-bit duration, and a longer timer fires at once. */
const maxDurationMs = 2_000_000_000;

export type LimitName = keyof typeof limitDefinitions;
export type Limits = Record<LimitName, number>;

export function readLimits(env: Record<string, string | undefined>): Limits {
  const entries = Object.entries(limitDefinitions).map(([name, { setting, value, unit }]) => {
    const configured = env[setting] ? Number(env[setting]) : value;
    if (!Number.isSafeInteger(configured) || configured < 1) {
      throw new AskliteError("invalid_request", `${setting} must be a whole number above 0, not "${env[setting]}".`);
    }
    return [name, unit === "ms" ? Math.min(configured, maxDurationMs) : configured];
  });
  return Object.fromEntries(entries) as Limits;
}

/** Creates an error with the actual value, the limit and its setting. `atLeast` is for input that was not read whole. */
export function createLimitError(
  subject: string,
  actual: number | { atLeast: number },
  name: LimitName,
  limits: Limits,
  code: AskliteError["code"] = "too_large",
): AskliteError {
  const { setting, unit } = limitDefinitions[name];
  const value = typeof actual === "number" ? formatNumber(actual) : `at least ${formatNumber(actual.atLeast)}`;
  const message = `${subject} is ${value} ${unit}, over the limit of ${formatNumber(limits[name])} ${unit}.`;
  return new AskliteError(code, message, `${setting} sets this limit.`);
}

/** Creates an error for an operation that was stopped when its duration reached a limit. */
export function createTimeoutError(
  subject: string,
  name: LimitName & `${string}Ms`,
  limits: Limits,
  code: AskliteError["code"] = "timeout",
): AskliteError {
  const message = `${subject} was stopped at the limit of ${formatNumber(limits[name])} ms.`;
  return new AskliteError(code, message, `${limitDefinitions[name].setting} sets this limit.`);
}
