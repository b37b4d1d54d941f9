import { join } from "node:path";
import { Temporal } from "temporal-polyfill";
import { version } from "@/package.json";
import { buildSamplesJob } from "./jobs";
import { isSampleBuilt } from "./sample-build";
import { sampleIds } from "./source-ids";
import type { SourceServices } from "./sources";

const dayCheckMs = 60_000;

/** Serves the samples, and keeps them current: their dates run up to today. */
export async function serveSamples({ sources, jobs }: SourceServices): Promise<void> {
  const served = sampleIds.map((id) => ({
    ...sources.serve({ name: id, kind: "database", origin: "sample", location: id }),
    id,
  }));
  const refresh = async (): Promise<void> => {
    const today = Temporal.Now.plainDateISO().toString();
    const markerName = `built-${version}-${today}`;
    const builds = served.map(({ id, path, directory }) => ({
      id,
      path,
      today,
      markerPath: join(directory, markerName),
    }));
    if (!builds.every(isSampleBuilt)) await jobs.run(buildSamplesJob, builds);
  };
  await refresh();
  setInterval(() => refresh().catch(console.error), dayCheckMs).unref();
}
