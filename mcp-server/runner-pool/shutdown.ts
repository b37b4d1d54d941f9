import { setTimeout } from "node:timers/promises";

/** How long an exit waits for the cleanup tasks. */
export const cleanupTimeoutMs = 1_000;

/** Work that must precede a graceful exit, such as cancelling a query on a database server. */
export const cleanupTasks = new Set<() => Promise<unknown>>();

export async function exitAfterCleanup(): Promise<never> {
  if (cleanupTasks.size > 0) {
    await Promise.race([Promise.allSettled([...cleanupTasks].map((task) => task())), setTimeout(cleanupTimeoutMs)]);
  }
  process.exit();
}
