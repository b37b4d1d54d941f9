import { readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { samples } from "@/data/samples";
import { withFileLock } from "./lock";
import { isSampleBuilt, type SampleBuild } from "./sample-build";

export async function buildSamples(builds: SampleBuild[]): Promise<void> {
  for (const build of builds) {
    await withFileLock(join(dirname(build.path), "sample.lock"), () => buildSampleIfStale(build));
  }
}

async function buildSampleIfStale(build: SampleBuild): Promise<void> {
  if (isSampleBuilt(build)) return;
  const { id, path, today, markerPath } = build;
  const directory = dirname(path);
  const staleFiles = readdirSync(directory).filter((name) => /^(built-|draft\.sqlite)/.test(name));
  for (const name of staleFiles) rmSync(join(directory, name));
  // Build at a temporary path and rename, so that readers never see a partial file.
  const temporaryPath = join(directory, "draft.sqlite");
  await samples.find((sample) => sample.id === id)?.build(temporaryPath, today);
  renameSync(temporaryPath, path);
  writeFileSync(markerPath, "");
}
