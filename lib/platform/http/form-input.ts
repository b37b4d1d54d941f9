import type { z } from "zod";
import { AskliteError } from "@/core/contract/errors";
import { formatCount, formatNumber } from "@/core/text/format-text";
import { splitIdentifier } from "@/core/text/words";

/** Validates the input of a server action. The error is shown in a form, so it has sentences and no field paths. */
export function parseFormInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  // A message that the schema itself gives takes precedence over this error map.
  const parsed = schema.safeParse(input, { error: describeIssue });
  if (parsed.success) return parsed.data;
  throw new AskliteError("invalid_request", [...new Set(parsed.error.issues.map(({ message }) => message))].join(" "));
}

function describeIssue(issue: z.core.$ZodRawIssue): string {
  const key = issue.path?.findLast((segment) => typeof segment === "string");
  const field = splitIdentifier(key ?? "value").join(" ");
  const { input } = issue;
  if (issue.code === "invalid_format" && issue.format === "email")
    return "Enter an email address, such as ada@example.com.";
  if (issue.code === "too_small" && Array.isArray(input)) return `Choose at least ${issue.minimum} of the ${field}.`;
  if (input === undefined || input === "") return `The ${field} cannot be blank.`;
  if (typeof input === "string" && (issue.code === "too_small" || issue.code === "too_big")) {
    const bound = issue.code === "too_small" ? `minimum is ${issue.minimum}` : `limit is ${issue.maximum}`;
    return `The ${field} has ${formatCount(input.length, "character")}; the ${bound}.`;
  }
  if (issue.code === "too_big" && Array.isArray(input))
    return `There are ${formatNumber(input.length)} ${field}; the limit is ${formatNumber(Number(issue.maximum))}.`;
  if (issue.code === "too_small") return `The ${field} must be at least ${issue.minimum}.`;
  if (issue.code === "too_big") return `The ${field} must be at most ${issue.maximum}.`;
  return `The ${field} is not valid.`;
}
