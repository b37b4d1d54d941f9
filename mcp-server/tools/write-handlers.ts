import { join } from "node:path";
import type { writeTools } from "@/core/contract/tools/writes";
import { withFileLock } from "../sources/lock";
import { applyWriteJob, dryRunWriteJob, undoWriteJob } from "../writes/jobs";
import { runWriteJob } from "../writes/run-write-job";
import { findUndoableWriteId } from "../writes/undo-backups";
import type { ToolHandlers } from "./handlers";
import { createToolResult } from "./tool-result";

/** Serialises jobs per database, since each modifies the backups after releasing SQLite's lock. */
const runSerializedWrite: typeof runWriteJob = (database, context, runJob) =>
  runWriteJob(database, context, (target) =>
    withFileLock(join(target.directory, "undo.lock"), () => runJob(target), context.signal),
  );

// Copying a big database can outlast a query's time limit, so those two jobs run in the background.
export const handlers: ToolHandlers<typeof writeTools> = {
  dry_run_write: async ({ database, sql }, context) =>
    createToolResult(await runWriteJob(database, context, (target) => context.run(dryRunWriteJob, { ...target, sql }))),

  apply_write: async ({ database, ...write }, context) =>
    createToolResult(
      await runSerializedWrite(database, context, (target) => context.run(applyWriteJob, { ...target, ...write })),
    ),

  undoable_write: async ({ database }, context) => {
    const source = await context.resolve(database);
    return createToolResult({ undo_id: source.writable ? findUndoableWriteId(source) : undefined });
  },

  undo_write: async ({ database, undo_id: id }, context) => {
    await runSerializedWrite(database, context, (target) => context.run(undoWriteJob, { ...target, id }));
    return createToolResult({ ok: true });
  },
};
