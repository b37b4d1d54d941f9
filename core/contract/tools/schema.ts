import { z } from "zod";
import { findingSchema } from "../findings";
import { flatQuerySchema } from "../flat-queries";
import { exposureSchema } from "../lineage";
import { databaseSchemaSchema, joinSchema, tableProfileSchema } from "../schema";
import { databaseArgument as database, databasesArgument as databases, type ToolSpec } from "./spec";

export const schemaTools = {
  list_tables: {
    description: "List tables and views, with row counts.",
    access: "mcp.sql",
    input: z.object({ database }),
    output: z.object({
      tables: z.array(
        tableProfileSchema.pick({ name: true, kind: true, rowCount: true, estimated: true, error: true }),
      ),
    }),
  },
  describe_table: {
    description: "Show a table's columns, keys, indexes, joins and sample values.",
    access: "mcp.sql",
    input: z.object({ database, table: z.string() }),
    output: tableProfileSchema.extend({ joins: z.array(joinSchema) }),
  },
  get_schema: {
    description: "Get the whole schema with joins and sample values. Call this first.",
    access: "mcp.sql",
    input: z.object({
      database,
      databases,
      question: z.string().optional().describe("Adds the stored values that match its words."),
    }),
    output: databaseSchemaSchema,
  },
  full_schema: {
    description: "Get every table's profile, however many there are, for code that reads the structure.",
    access: "internal",
    input: z.object({
      database,
      question: z.string().optional(),
      /** A version that the caller has cached. With `isDelta`, `tables` holds the changes since then, and `joins` is empty. */
      knownVersion: z.string().optional(),
    }),
    output: databaseSchemaSchema.extend({ version: z.string(), isDelta: z.boolean() }),
  },
  schema_prompt: {
    description: "Get the schema as text for a prompt, within a budget.",
    access: "internal",
    input: z.object({
      database,
      question: z.string(),
      tokens: z.int().min(500).default(8_000),
      /** More text that tells which tables matter, such as the thread's earlier SQL. */
      focus: z.string().optional(),
    }),
    output: z.object({
      /** The same for every question, so it goes first, where a provider can cache it. */
      stable: z.string(),
      /** What this question adds: matching values and, for a schema that does not fit, the chosen tables. */
      relevant: z.string(),
    }),
  },
  check_result: {
    description: "Look for the mistakes that a query can make and still run, such as a join that inflates a total.",
    access: "internal",
    input: z.object({
      database,
      sql: z.string(),
      rowCount: z.int().min(0),
      elapsedMs: z.number().optional(),
      /** The result's columns that are NULL in every row. */
      nullColumns: z.array(z.object({ index: z.int().min(0), name: z.string() })).optional(),
    }),
    output: z.object({ findings: z.array(findingSchema) }),
  },
  trace_statements: {
    description: "Report the secret columns that each statement reads and returns. Null if it does not compile.",
    access: "internal",
    input: z.object({ database, statements: z.array(z.string()) }),
    output: z.object({ exposures: z.array(exposureSchema.nullable()) }),
  },
  trace_form: {
    description: "Report which of a structured query's result columns are secret. Null if its table does not exist.",
    access: "internal",
    input: z.object({ database, form: flatQuerySchema, names: z.array(z.string()) }),
    output: z.object({ exposure: exposureSchema.nullable() }),
  },
} as const satisfies Record<string, ToolSpec>;
