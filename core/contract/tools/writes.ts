import { z } from "zod";
import { databaseArgument as database, type ToolSpec } from "./spec";

const dropSchema = z.object({
  type: z.enum(["table", "view", "index", "trigger", "column"]),
  /** A column reads `table.column`. */
  name: z.string(),
  /** The rows that go with a table. */
  rows: z.number().optional(),
});

/** The effect of a write, which the user approves. */
export const writeEffectSchema = z.object({
  /** The rows that the statement itself inserts, updates or deletes. */
  rows_affected: z.number(),
  /** Those, and the rows that cascades and triggers change or that a dropped table holds. */
  rows_changed: z.number(),
  /** Existing rows that REPLACE deletes on conflict. Absent when there are none. */
  rows_replaced: z.number().optional(),
  drops: z.array(dropSchema),
  /** Why no copy can be made. Absent when the write can be undone. */
  no_undo: z.string().optional(),
});

export type WriteEffect = z.infer<typeof writeEffectSchema>;

export const writeTools = {
  dry_run_write: {
    description: "Run a write, roll it back, and say what it would do.",
    access: "internal",
    input: z.object({ database, sql: z.string() }),
    output: writeEffectSchema,
  },
  apply_write: {
    description: "Copy the database and run a write. Fails with `conflict` unless it does what was approved.",
    access: "internal",
    input: z.object({ database, sql: z.string(), approved: writeEffectSchema }),
    output: writeEffectSchema.extend({ undo_id: z.string().optional() }),
  },
  undoable_write: {
    description: "Name the write that can be undone: the last one, if nothing has changed the database since.",
    access: "internal",
    input: z.object({ database }),
    output: z.object({ undo_id: z.string().optional() }),
  },
  undo_write: {
    description: "Restore the copy made before a write. Fails with `conflict` if anything may have changed since.",
    access: "internal",
    input: z.object({ database, undo_id: z.string() }),
    output: z.object({ ok: z.boolean() }),
  },
} as const satisfies Record<string, ToolSpec>;
