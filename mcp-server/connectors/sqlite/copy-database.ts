import { statSync } from "node:fs";
import type { RunnerSetup } from "../../runner-pool/job";
import { getReadConnection } from "./connection-cache";
import { createLockTimeoutError } from "./sqlite-errors";

/** Copies the SQLite file `from` to `to` as one consistent snapshot. */
export async function copyDatabase({ from, to }: { from: string; to: string }, setup: RunnerSetup): Promise<void> {
  // All pages in one step, since a write between two steps would start the copy again.
  const { totalPages } = await getReadConnection(from, setup).backup(to, {
    progress: ({ remainingPages }) => remainingPages,
  });
  // When either side is locked, the driver reports a finished backup of no pages.
  if (totalPages === 0 && statSync(from).size > 0) throw createLockTimeoutError(setup.limits);
}
