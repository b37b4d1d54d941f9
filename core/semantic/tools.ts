import { z } from "zod";
import { cellSchema } from "../contract/rows";
import { databaseArgument as database, type ToolSpec } from "../contract/tools/spec";
import type { ColumnInfo } from "../contract/value-format";
import type { DrillDownPlan } from "./drill-down";
import type { LoweredQuery } from "./lower-query";
import { semanticQuerySchema } from "./query-schema";
import type { SemanticModel } from "./semantic-model";

export const semanticTools = {
  semantic_model: {
    description: "Get what a database's data means: the inferred model, with its users' definitions applied.",
    access: "internal",
    input: z.object({
      database,
      /** A `version` that the caller has cached. While it is current, `model` is omitted. */
      knownVersion: z.string().optional(),
    }),
    output: z.object({ version: z.string(), model: z.custom<SemanticModel>().optional() }),
  },
  compile_query: {
    description: "Verify the inferences that a semantic query depends on, and compile it in the database's dialect.",
    access: "internal",
    input: z.object({
      database,
      query: semanticQuerySchema,
      /** The user's IANA time zone and date. */
      timeZone: z.string(),
      today: z.iso.date(),
    }),
    output: z.object({
      sql: z.string(),
      columns: z.custom<LoweredQuery["columns"]>(),
      assumptions: z.custom<LoweredQuery["assumptions"]>(),
      columnInfo: z.custom<ColumnInfo[]>(),
    }),
  },
  describe_columns: {
    description: "Trace the result columns `names` of a statement to the semantic model, for their formats.",
    access: "internal",
    input: z.object({ database, sql: z.string(), names: z.array(z.string()) }),
    output: z.object({ columnInfo: z.custom<ColumnInfo[]>() }),
  },
  plan_drill_down: {
    description: "Build the queries that explain one bar, point or cell of a result.",
    access: "internal",
    input: z.object({
      database,
      query: z.union([z.object({ semantic: semanticQuerySchema }), z.object({ sql: z.string() })]),
      /** The result's column names, the result rows that the point represents, and the index of its value. */
      names: z.array(z.string()),
      rows: z.array(z.array(cellSchema)).min(1),
      column: z.int().min(0),
      timeZone: z.string(),
      /** The date on which the result was read. */
      today: z.iso.date(),
    }),
    output: z.object({
      rows: z.custom<DrillDownPlan["rows"]>().optional(),
      rowsSql: z.string().optional(),
      filters: z.custom<DrillDownPlan["filters"]>(),
      breakdowns: z.custom<DrillDownPlan["breakdowns"]>(),
    }),
  },
} as const satisfies Record<string, ToolSpec>;
