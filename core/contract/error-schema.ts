import { z } from "zod";
import { formatCount, formatNumber } from "../text/format-text";
import { type ErrorBody, type ErrorCode, errorStatus } from "./errors";

// Separate from errors.ts, so that pages and runners can throw and show errors without loading zod.
export const errorBodySchema = z.object({
  code: z.enum(Object.keys(errorStatus) as [ErrorCode, ...ErrorCode[]]),
  message: z.string(),
  hint: z.string().optional(),
}) satisfies z.ZodType<ErrorBody>;

/** A Zod error map that adds the actual size, which Zod's own message for an oversized string or array omits. */
export function describeOversizedInput(issue: z.core.$ZodRawIssue | z.core.$ZodIssue): string | undefined {
  const { input } = issue;
  if (issue.code !== "too_big" || !(typeof input === "string" || Array.isArray(input))) return undefined;
  const size = formatCount(input.length, typeof input === "string" ? "character" : "item");
  return `has ${size}, over the limit of ${formatNumber(Number(issue.maximum))}`;
}

/** Formats each validation issue, prefixed with its field path. */
export function formatValidationIssues({ issues }: z.ZodError): string[] {
  return issues.map(({ path, message }) => (path.length > 0 ? `${path.join(".")}: ${message}` : message));
}
