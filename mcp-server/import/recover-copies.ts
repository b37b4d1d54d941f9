import { statSync } from "node:fs";
import type { Services } from "../services";
import { recoverKilledWriteJob } from "../writes/jobs";

/**
 * Rolls back hot journals left by a crash in Asklite's own databases. Read-only connections cannot, and no other
 * program opens these files.
 */
export async function recoverCopies({ sources, jobs }: Services): Promise<void> {
  for (const { origin, path } of sources.list()) {
    const hasJournal = origin !== "file" && statSync(`${path}-journal`, { throwIfNoEntry: false })?.size;
    // It fails if another process is in the middle of that write, and then there is nothing to recover.
    if (hasJournal) await jobs.run(recoverKilledWriteJob, { path }).catch(() => {});
  }
}
