import { z } from "zod";
import { resultsSchema } from "./search";
import type { ToolSpec } from "./spec";

const loggedRequestSchema = z.object({
  id: z.number(),
  at: z.number(),
  actor: z.string(),
  tool: z.string(),
  /** Absent if the request had no valid intent. */
  intent: z.string().optional(),
  elapsedMs: z.number(),
  /** The table or source asked about. */
  subject: z.string().optional(),
  results: z.number().optional(),
  /** The error's code, and its message. */
  code: z.string().optional(),
  reason: z.string().optional(),
});

const indexStatusSchema = z.object({
  /** The source's id. */
  database: z.string(),
  /** Absent for documents. */
  table: z.string().optional(),
  state: z.enum(["none", "building", "ready", "stale", "failed"]),
  progress: z.object({ progress: z.number(), total: z.number().optional(), message: z.string().optional() }).optional(),
  failure: z.string().optional(),
  /** The count of indexed rows or passages, the count that the last scan added, and the time of that scan. */
  rows: z.number().optional(),
  added: z.number().optional(),
  scannedAt: z.number().optional(),
  bytes: z.number().optional(),
  unreadable: resultsSchema.shape.skipped,
});

export const indexCommandSchema = z.object({
  database: z.string(),
  table: z.string().optional(),
  command: z.enum(["update", "rebuild", "optimise", "cancel"]),
});

export type LoggedRequest = z.infer<typeof loggedRequestSchema>;
export type IndexStatus = z.infer<typeof indexStatusSchema>;
export type IndexCommand = z.infer<typeof indexCommandSchema>;

export const searchAdminTools = {
  search_indexes: {
    description: "List what can be searched, with the state of each index.",
    access: "internal",
    input: z.object({}),
    output: z.object({ indexes: z.array(indexStatusSchema) }),
  },
  manage_index: {
    description: "Start or cancel work on one search index. It does not wait for a build.",
    access: "internal",
    input: indexCommandSchema,
    output: z.object({}),
  },
  request_log: {
    description: "List the latest searches and structured queries: the caller's own, or everyone's.",
    access: "internal",
    input: z.object({ everyone: z.boolean() }),
    output: z.object({ requests: z.array(loggedRequestSchema) }),
  },
} as const satisfies Record<string, ToolSpec>;
