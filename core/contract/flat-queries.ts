// Gemini's function schemas allow no unions or records, so a model fills in these forms.
import { z } from "zod";
import { type Filter, filterOps } from "./filters";
import {
  countSchema,
  intents,
  matchSchema,
  metricSchema,
  orderSchema,
  type StructuredQuery,
  timeBucketSchema,
} from "./structured-query";

const flatFilterSchema = z.object({
  field: z.string(),
  op: z.enum(filterOps),
  value: z.string().optional().describe("A number, text or ISO date. A date covers its whole day."),
  values: z.array(z.string()).optional().describe("In place of value, for in, not_in and between."),
});

export const flatSearchSchema = z.object({
  query: z.string().describe("The words to look for, with no operators."),
  table: z.string().optional().describe("Leave out to search all tables and documents."),
  filters: z.array(flatFilterSchema).optional(),
  match: matchSchema.optional(),
  count: countSchema.optional(),
  limit: z.int().min(1).optional(),
});

export const flatQuerySchema = z.object({
  intent: z.enum(intents),
  table: z.string().optional().describe("Required, except for SEARCH_ACROSS."),
  relations: z.array(z.string()).optional().describe("Tables to join. Their fields read table.column."),
  query_text: z.string().optional().describe("Words to rank by. FILTER and AGGREGATE keep rows that have them all."),
  filters: z.array(flatFilterSchema).optional(),
  group_by: z.array(z.string()).optional(),
  group_by_time: timeBucketSchema.optional().describe("A date field to group by period, before group_by."),
  metrics: z.array(metricSchema).optional(),
  fields: z.array(z.string()).optional().describe("The fields to return."),
  order_by: z.array(orderSchema).optional().describe("A field, or a metric's name."),
  limit: z.int().min(1).optional().describe("10 unless given."),
});

export type FlatSearch = z.infer<typeof flatSearchSchema>;
export type FlatQuery = z.infer<typeof flatQuerySchema>;
type SearchInput = Omit<FlatSearch, "filters"> & { database?: string; filters?: Filter[] };

function toFilter({ field, op, value, values }: z.infer<typeof flatFilterSchema>): Filter {
  return { field, op, value: values?.length ? values : value };
}

/** With no `database`, the search covers every source that the caller can see. */
export function toSearchInput(search: FlatSearch, database?: string): SearchInput {
  return { ...search, database, filters: search.filters?.map(toFilter) };
}

export function toStructuredQuery(flat: FlatQuery, database?: string): StructuredQuery {
  const { intent, table, relations, query_text, filters, group_by_time, metrics, fields, order_by, limit } = flat;
  const group_by = group_by_time ? [group_by_time, ...(flat.group_by ?? [])] : flat.group_by;
  return {
    intent,
    context_schema: { database, table, relations },
    retrieval_params: { query_text, filter_conditions: filters?.map(toFilter), group_by, metrics },
    response_constraints: { fields: fields?.length ? fields : undefined, order_by, limit },
  };
}
