import { z } from "zod";
import { filtersSchema } from "../filters";
import { cellSchema } from "../rows";
import { countSchema, matchSchema, structuredQuerySchema } from "../structured-query";
import { databaseArgument as database, type ToolSpec } from "./spec";

export const resultsSchema = z.object({
  results: z.array(z.record(z.string(), cellSchema)),
  /** More results follow these. */
  truncated: z.boolean(),
  /** How many rows match in all. Given when the request asks for a count. */
  total: z.number().optional(),
  /** The inferences and definitions that the results depend on. */
  assumptions: z.array(z.string()).optional(),
  /** In the chat, for each result from a document: its collection's key, its position in the file, and its best sentences. */
  passages: z
    .array(z.object({ collection: z.string(), position: z.number(), quote: z.string() }).nullable())
    .optional(),
  /** The documents and tables that could not be read, and so were not searched. */
  skipped: z.array(z.object({ source: z.string(), reason: z.string() })).optional(),
});

export type Results = z.infer<typeof resultsSchema>;

export const searchTools = {
  search: {
    description: "Rank a table's rows by relevance to some words. With no table, search all tables and documents.",
    access: "mcp.search",
    // Strict, since a misspelt `filters` would otherwise search every row.
    input: z.strictObject({
      database,
      query: z.string().describe("Plain words, with no operators."),
      table: z.string().optional(),
      filters: filtersSchema.optional(),
      match: matchSchema.optional(),
      count: countSchema.optional(),
      limit: z.int().min(1).optional(),
    }),
    output: resultsSchema,
    checksOwnInput: true,
  },
  context_query: {
    description: "Search, filter or aggregate by filling in a form that is checked against the schema. No SQL.",
    access: "mcp.search",
    input: structuredQuerySchema,
    output: resultsSchema,
    checksOwnInput: true,
  },
} as const satisfies Record<string, ToolSpec>;
