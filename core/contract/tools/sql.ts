import { z } from "zod";
import { rowsSchema } from "../rows";
import { sourceSchema } from "../sources";
import { databaseArgument as database, databasesArgument as databases, type ToolSpec } from "./spec";

const parameter = z.union([z.string(), z.number(), z.boolean(), z.null()]);
const params = z.union([z.array(parameter), z.record(z.string(), parameter)]).optional();
const limit = z.int().min(1).optional().describe("Maximum rows. Without it, only the rows that fit in 16 KB of text.");

// Strict, since an ignored `where` or `offset` would give the wrong rows, and an ignored `dry_run` would write.
export const sqlTools = {
  ping: {
    description: "Check that the server is up.",
    access: "mcp.sql",
    input: z.object({}),
    output: z.object({ ok: z.boolean() }),
  },
  db_path: {
    description: "List the databases and document folders served.",
    access: "mcp.sql",
    input: z.object({ database }),
    output: z.object({ databases: z.array(sourceSchema) }),
  },
  preview: {
    description: "Show a table's first rows.",
    access: "mcp.sql",
    input: z.strictObject({ database, table: z.string(), limit, offset: z.int().min(0).optional() }),
    output: rowsSchema,
  },
  run_select: {
    description: "Run one reading SQL statement, in the dialect that get_schema names.",
    access: "mcp.sql",
    input: z.strictObject({ database, databases, sql: z.string(), params, limit }),
    output: rowsSchema.extend({ notices: z.array(z.string()).optional() }),
  },
  explain: {
    description: "Show a statement's plan, and the index that would remove a full scan.",
    access: "mcp.sql",
    input: z.strictObject({ database, sql: z.string(), params }),
    output: z.object({
      plan: z.array(z.string()),
      full_scans: z.array(z.string()),
      indexes: z.array(z.string()),
      columnar_cache: z.boolean().optional(),
    }),
  },
  run_exec: {
    description: "Run one statement that changes data or tables, in a transaction.",
    access: "mcp.write",
    input: z.strictObject({ database, sql: z.string(), params }),
    output: z.object({ rows_affected: z.number(), last_row_id: z.union([z.number(), z.string()]) }),
  },
} as const satisfies Record<string, ToolSpec>;
