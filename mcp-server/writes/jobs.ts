import { defineJob } from "../runner-pool/job";

export const executeWriteJob = defineJob("executeWrite", async () => (await import("./run-statement")).executeWrite);
export const dryRunWriteJob = defineJob("dryRunWrite", async () => (await import("./approved-write")).dryRunWrite);
export const applyWriteJob = defineJob("applyWrite", async () => (await import("./approved-write")).applyWrite);
export const undoWriteJob = defineJob("undoWrite", async () => (await import("./undo")).undoWrite);
export const recoverKilledWriteJob = defineJob(
  "recoverKilledWrite",
  async () => (await import("./transaction")).recoverKilledWrite,
);
