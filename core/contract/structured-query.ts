import { z } from "zod";
import { filtersSchema, scalarSchema } from "./filters";

export const intents = ["SEARCH", "FILTER", "AGGREGATE", "SEARCH_ACROSS"] as const;
export const metricOps = ["count", "sum", "avg", "min", "max", "count_distinct"] as const;
export const fieldTypes = ["string", "text", "integer", "number", "float", "boolean", "date", "datetime"] as const;
export const presetNames = ["tickets", "logs", "feedback"] as const;

export const matchSchema = z
  .enum(["any", "all", "phrase"])
  .describe("Rows with any of the words (the default), all of them (the default with count), or the exact phrase.");

export const countSchema = z.boolean().describe("Also give `total`: how many rows match, whatever the limit.");

const declaredFieldSchema = z.strictObject({
  name: z.string(),
  type: z.enum(fieldTypes).optional(),
  enum: z.array(scalarSchema).optional(),
  description: z.string().optional(),
});

export const metricSchema = z.strictObject({
  op: z.enum(metricOps).optional(),
  field: z.string().optional(),
  metric: z.string().optional().describe("In place of op and field: a metric that the schema lists, such as revenue."),
  as: z.string().min(1).optional(),
});

export const timeBucketSchema = z.strictObject({
  field: z.string(),
  unit: z.enum(["hour", "day", "week", "month", "quarter", "year", "decade"]),
  as: z.string().min(1).optional(),
});

export const orderSchema = z.strictObject({ field: z.string(), direction: z.enum(["asc", "desc"]).optional() });

export const structuredQuerySchema = z.strictObject({
  intent: z.enum(intents),
  context_schema: z.strictObject({
    database: z.string().optional(),
    table: z.string().optional(),
    fields: z.array(z.union([z.string(), declaredFieldSchema])).optional(),
    relations: z.array(z.string()).optional().describe("Tables to join. Their fields read `table.column`."),
    sources: z.array(z.string()).optional().describe("For SEARCH_ACROSS: databases, tables or documents."),
  }),
  retrieval_params: z.strictObject({
    query_text: z.string().optional(),
    match: matchSchema.optional(),
    bm25_weight: z.number().positive().max(1e6).optional(),
    field_weights: z.record(z.string(), z.number().min(0).max(1e6)).optional(),
    preset: z.enum(presetNames).optional(),
    k1: z.number().min(0).max(1000).optional(),
    b: z.number().min(0).max(1).optional(),
    filter_conditions: filtersSchema.optional(),
    group_by: z.array(z.union([z.string(), timeBucketSchema])).optional(),
    metrics: z.array(metricSchema).optional(),
  }),
  response_constraints: z.strictObject({
    fields: z.array(z.string()).min(1).optional(),
    limit: z.int().min(1).optional(),
    offset: z.int().min(0).optional(),
    order_by: z.array(orderSchema).optional(),
    count: countSchema.optional(),
  }),
  database: z.string().optional().describe("The same as context_schema.database."),
});

export type StructuredQuery = z.infer<typeof structuredQuerySchema>;
export type MatchMode = z.infer<typeof matchSchema>;
export type Metric = z.infer<typeof metricSchema>;
export type TimeBucket = z.infer<typeof timeBucketSchema>;
export type SortOrder = z.infer<typeof orderSchema>;
export type DeclaredField = z.infer<typeof declaredFieldSchema>;
