import { defineJob } from "../runner-pool/job";

export const buildSamplesJob = defineJob("buildSamples", async () => (await import("./build-samples")).buildSamples, {
  isBackground: true,
});
