import { truncateText } from "../text/format-text";
import { AskliteError, type ErrorCode } from "./errors";
import { formatNameList, suggestSimilarNames } from "./similar-names";

const maxValueChars = 100;

/** Formats `value` as truncated JSON for an error message. */
export function formatErrorValue(value: unknown): string {
  return truncateText(JSON.stringify(value) ?? "nothing", maxValueChars);
}

/** Creates an error for one `fieldPath`, such as `retrieval_params.filter_conditions[0].value`. */
export function createValidationError(fieldPath: string, problem: string, hint?: string): AskliteError {
  return new AskliteError("invalid_request", `${fieldPath}: ${problem}.`, hint);
}

/** Creates an error that names `fieldPath`, the invalid `value` and the `allowed` values. */
export function createInvalidValueError(
  fieldPath: string,
  value: unknown,
  allowed: readonly unknown[],
  { what = "allowed", code = "invalid_request" }: { what?: string; code?: ErrorCode } = {},
): AskliteError {
  const names = allowed.map(String);
  const hint = typeof value === "string" ? suggestSimilarNames(value.slice(0, maxValueChars), names) : undefined;
  const problem = value === undefined ? "this is required" : `${formatErrorValue(value)} is not ${what}`;
  const message = `${fieldPath}: ${problem}. Allowed: ${formatNameList(names) || "none"}.`;
  return new AskliteError(code, message, hint);
}
