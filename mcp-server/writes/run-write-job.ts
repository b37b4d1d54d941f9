import { toErrorBody } from "@/core/contract/errors";
import type { CallContext } from "../services";
import { recoverKilledWriteJob } from "./jobs";
import type { WriteTarget } from "./undo-backups";
import { createWriteRefusal } from "./writes-off";

const killedRunnerCodes = ["cancelled", "timeout", "out_of_memory", "internal"];

/** Runs a write job, or throws if `database` is read-only. A failed job is never retried. */
export async function runWriteJob<Result>(
  database: string | undefined,
  context: CallContext,
  runJob: (target: WriteTarget) => Promise<Result>,
): Promise<Result> {
  const source = context.services.launch.allowWrites ? await context.resolve(database) : undefined;
  if (!source?.writable) throw await createWriteRefusal(database, context);
  const { path, directory } = source;
  try {
    return await runJob({ path, directory });
  } catch (error) {
    if (killedRunnerCodes.includes(toErrorBody(error).code)) {
      // If this fails, the next connection to the database recovers the journal.
      await context.services.jobs.run(recoverKilledWriteJob, { path }).catch(() => {});
    }
    throw error;
  }
}
