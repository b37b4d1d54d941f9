/** Every error code, with the HTTP status that carries it. */
export const errorStatus = {
  invalid_request: 400,
  sql_error: 400,
  not_read_only: 400,
  unknown_table: 400,
  unknown_column: 400,
  database_required: 400,
  bad_file: 400,
  bad_encoding: 400,
  unauthorized: 401,
  forbidden: 403,
  writes_off: 403,
  not_found: 404,
  unknown_database: 404,
  conflict: 409,
  too_large: 413,
  out_of_memory: 422,
  rate_limited: 429,
  cancelled: 499,
  internal: 500,
  model_error: 502,
  busy: 503,
  locked: 503,
  indexing: 503,
  unavailable: 503,
  timeout: 504,
  disk_full: 507,
} as const;

export type ErrorCode = keyof typeof errorStatus;

export type ErrorBody = {
  code: ErrorCode;
  message: string;
  hint?: string;
};

/** The one error shape of tools, routes and pages. The hint gives the next step. */
export class AskliteError extends Error {
  override readonly name = "AskliteError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly hint?: string,
  ) {
    super(message);
  }

  static from({ code, message, hint }: ErrorBody): AskliteError {
    return new AskliteError(code, message, hint);
  }
}

export function createCancelledError(): AskliteError {
  return new AskliteError("cancelled", "Stopped.");
}

// By name, not instanceof: Next bundles this module once for each entry point.
export function isAskliteError(error: unknown): error is AskliteError {
  return error instanceof Error && error.name === "AskliteError";
}

export function toErrorBody(error: unknown): ErrorBody {
  if (isAskliteError(error)) {
    const { code, message, hint } = error;
    return hint ? { code, message, hint } : { code, message };
  }
  if (!(error instanceof Error)) return { code: "internal", message: String(error) };
  if ("code" in error && (error.code === "ENOSPC" || error.code === "SQLITE_FULL")) {
    return { code: "disk_full", message: "The disk is full.", hint: "Free some space and try again." };
  }
  return { code: "internal", message: error.message };
}
