import { z } from "zod";

export const filterOps = [
  "eq",
  "ne",
  "lt",
  "lte",
  "gt",
  "gte",
  "in",
  "not_in",
  "between",
  "contains",
  "starts_with",
  "is_null",
  "not_null",
] as const;

export const scalarSchema = z.union([z.string(), z.number(), z.boolean()]);

const filterSchema = z.strictObject({
  field: z.string(),
  op: z.enum(filterOps),
  value: z
    .union([scalarSchema, z.array(scalarSchema)])
    .optional()
    .describe("A list for in, not_in and between. A date such as 2025-03-31 covers the whole day."),
});

export const filtersSchema = z.array(filterSchema).max(100);

export type Scalar = z.infer<typeof scalarSchema>;
export type Filter = z.infer<typeof filterSchema>;
