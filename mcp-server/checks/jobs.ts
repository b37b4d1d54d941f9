import { defineJob } from "../runner-pool/job";

export const runProbeJob = defineJob("runProbe", async () => (await import("./run-probe")).runProbe);
