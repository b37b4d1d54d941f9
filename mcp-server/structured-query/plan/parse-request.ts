import type { z } from "zod";
import { describeOversizedInput } from "@/core/contract/error-schema";
import { AskliteError } from "@/core/contract/errors";
import { createInvalidValueError, createValidationError, formatErrorValue } from "@/core/contract/validation-errors";

type Issue = z.core.$ZodIssue;

const maxReportedIssues = 5;

/** Validates `request` against `schema`. The error names each field path, invalid value and allowed values. */
export function parseRequest<Schema extends z.ZodType>(schema: Schema, request: unknown): z.output<Schema> {
  const parsed = schema.safeParse(removeNulls(request), { reportInput: true, error: encodeAllowedKeys });
  if (parsed.success) return parsed.data;
  const errors = parsed.error.issues.flatMap((issue) => toValidationErrors(issue, [])).slice(0, maxReportedIssues);
  throw new AskliteError("invalid_request", errors.map(({ message }) => message).join(" "), errors[0]?.hint);
}

/**
 * Removes nulls, which typed clients and models send for omitted fields. `depth` is the maximum nesting of a request.
 */
function removeNulls(value: unknown, depth = 4): unknown {
  if (typeof value !== "object" || value === null || depth === 0) return value;
  if (Array.isArray(value)) return value.map((item) => removeNulls(item, depth - 1));
  const entries = Object.entries(value).filter(([, item]) => item !== null);
  return Object.fromEntries(entries.map(([key, item]) => [key, removeNulls(item, depth - 1)]));
}

/** A finalised Zod issue has no schema reference, so the allowed keys are passed in its message. */
function encodeAllowedKeys(issue: z.core.$ZodRawIssue): string | undefined {
  return issue.code === "unrecognized_keys" ? Object.keys((issue.inst as z.ZodObject).shape).join(" ") : undefined;
}

function toValidationErrors(issue: Issue, parents: PropertyKey[]): AskliteError[] {
  const path = [...parents, ...issue.path];
  const segments = path.map((segment) => (typeof segment === "number" ? `[${segment}]` : `.${String(segment)}`));
  const fieldPath = segments.join("").slice(1) || "The request";
  const formattedInput = formatErrorValue(issue.input);
  switch (issue.code) {
    case "invalid_value":
      return [createInvalidValueError(fieldPath, issue.input, issue.values)];
    case "unrecognized_keys":
      return issue.keys.map((key) =>
        createInvalidValueError(fieldPath, key, issue.message.split(" "), { what: "a known key" }),
      );
    case "invalid_type":
      if (issue.input === undefined) return [createValidationError(fieldPath, `this ${issue.expected} is required`)];
      return [
        createValidationError(
          fieldPath,
          `expected ${issue.expected === "int" ? "a whole number" : issue.expected}, not ${formattedInput}`,
        ),
      ];
    case "invalid_union": {
      // Report the union branch whose type matched the value.
      const matchingBranch = issue.errors.find(
        ([first]) => first && (first.code !== "invalid_type" || first.path.length > 0),
      );
      if (matchingBranch) return matchingBranch.flatMap((inner) => toValidationErrors(inner, path));
      const types = issue.errors.flat().flatMap((inner) => (inner.code === "invalid_type" ? inner.expected : []));
      return [createValidationError(fieldPath, `expected ${types.join(" or ")}, not ${formattedInput}`)];
    }
    default: {
      const problem = describeOversizedInput(issue) ?? `${formattedInput} is not allowed. ${issue.message}`;
      return [createValidationError(fieldPath, problem)];
    }
  }
}
