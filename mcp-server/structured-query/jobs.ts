import { defineJob } from "../runner-pool/job";

export const queryTableJob = defineJob("queryTable", async () => (await import("./run/select")).queryTable);
export const searchTableJob = defineJob("searchTable", async () => (await import("./run/table-job")).searchTable);
export const searchAcrossJob = defineJob("searchAcross", async () => (await import("./run/across-job")).searchAcross);
