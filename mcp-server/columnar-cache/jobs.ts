import { defineJob } from "../runner-pool/job";

export const populateCacheJob = defineJob(
  "populateColumnarCache",
  async () => (await import("./populate-cache")).populateCache,
  { isBackground: true },
);
