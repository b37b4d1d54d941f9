import { AskliteError } from "@/core/contract/errors";
import { createLimitError, type Limits } from "@/core/contract/limits";

/** Throws for text that no engine may receive. `sqlBytes` does not apply to SQL that `isGenerated` by Asklite. */
export function validateSqlText(sql: string, limits: Limits, isGenerated = false): void {
  const bytes = Buffer.byteLength(sql);
  if (!isGenerated && bytes > limits.sqlBytes) throw createLimitError("The SQL", bytes, "sqlBytes", limits);
  // A parser may stop at a NUL, and so check or run less than was written.
  if (sql.includes("\0")) {
    const hint = "Write it as char(0), or as chr(0) in DuckDB and Trino.";
    throw new AskliteError("sql_error", "The SQL holds a NUL character.", hint);
  }
}

export function createEmptySqlError(): AskliteError {
  return new AskliteError("invalid_request", "The SQL is empty.");
}

export function createMultipleStatementsError(): AskliteError {
  return new AskliteError("not_read_only", "Only one statement can run at a time.", "Send each by itself.");
}

export function validateParameterCount(expectedCount: number, params: unknown[]): void {
  if (params.length === expectedCount) return;
  const message = `The statement has ${expectedCount} parameter(s), but \`params\` has ${params.length}.`;
  throw new AskliteError("invalid_request", message);
}

export function createMissingParameterError(placeholder: string, hint?: string): AskliteError {
  return new AskliteError("invalid_request", `No value was given for the parameter ${placeholder}.`, hint);
}

export function createRoundedParameterError(value: unknown, hint = "Pass it as a string."): AskliteError {
  const message = `A number as large as ${value} has lost digits in JSON, and could match the wrong row.`;
  return new AskliteError("invalid_request", message, hint);
}
