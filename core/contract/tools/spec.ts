import { z } from "zod";

/** Who may call a tool: the holder of a token scope, or only the app that started the server. */
type ToolAccess = "mcp.sql" | "mcp.search" | "mcp.write" | "internal";

/** One schema types, validates and advertises a tool, for the server and the app alike. */
export interface ToolSpec {
  description: string;
  access: ToolAccess;
  input: z.ZodObject;
  output: z.ZodObject;
  /** The handler receives unvalidated arguments, so that it can format and log the validation error. */
  checksOwnInput?: boolean;
}

export const databaseArgument = z.string().optional().describe("Database id. Optional when only one fits.");

export const databasesArgument = z
  .array(z.string())
  .optional()
  .describe("In place of database: ids to query together, in DuckDB SQL. Tables are id.table.");
