import { existsSync, statSync } from "node:fs";
import { AskliteError, type ErrorBody, toErrorBody } from "@/core/contract/errors";
import { getDatabaseSignature } from "../connectors/file-signature";
import type { JobProgress } from "../runner-pool/job";
import type { Services } from "../services";
import type { BuildMode, IndexBuildRequest } from "./index/build-job";
import { buildSearchIndexJob, listUnchangedPagesJob } from "./jobs";
import { isRemoteTarget, type SearchTarget } from "./target";

/** An index build, keyed by index path. It outlives the call that started it. */
export interface SearchIndexBuild {
  /** Resolves to the failure, if there was one. */
  finished: Promise<ErrorBody | undefined>;
  progress?: JobProgress;
  cancel(): void;
}

/** Within these limits, starting a background runner would be a large part of a build's time. */
const foregroundLimits = { databaseBytes: 300_000_000, pages: 20 };
const minRowsPerPart = 50_000;

export const activeBuilds = new Map<string, SearchIndexBuild>();
/** The error of each index's last build, by index path. */
export const buildFailures = new Map<string, ErrorBody>();

/** The version of a database that an index must reflect. It never changes for a remote table. */
export function readTargetSignature(target: SearchTarget): string {
  return isRemoteTarget(target) ? "remote" : getDatabaseSignature(target.path);
}

/** Starts a build, or returns the active one. */
export function startIndexBuild(services: Services, target: SearchTarget, mode: BuildMode): SearchIndexBuild {
  const { indexPath } = target;
  const activeBuild = activeBuilds.get(indexPath);
  if (activeBuild) return activeBuild;

  const controller = new AbortController();
  const onProgress = (progress: JobProgress): void => {
    build.progress = progress;
  };
  const finished = runBuild(services, target, mode, controller.signal, onProgress)
    .then(() => undefined, toErrorBody)
    .then((failure) => {
      activeBuilds.delete(indexPath);
      if (failure && failure.code !== "cancelled") buildFailures.set(indexPath, failure);
      return failure;
    });
  const build: SearchIndexBuild = { finished, cancel: () => controller.abort() };
  activeBuilds.set(indexPath, build);
  buildFailures.delete(indexPath);
  return build;
}

async function runBuild(
  services: Services,
  target: SearchTarget,
  mode: BuildMode,
  signal: AbortSignal,
  onProgress: (progress: JobProgress) => void,
): Promise<void> {
  if (!services.sources.list().some(({ key }) => key === target.source)) {
    throw new AskliteError("unknown_database", `${target.label} has been removed.`);
  }
  const scannedAt = Date.now();
  const isDatabase = target.kind === "database";
  const signature = isDatabase ? readTargetSignature(target) : undefined;
  const request: IndexBuildRequest = { target, mode, signature, scannedAt };
  const runJob = (isBackground: boolean, maxPages?: number): Promise<void> =>
    services.jobs.run(buildSearchIndexJob, { ...request, maxPages }, { signal, onProgress, isBackground });
  if (!isDatabase || isRemoteTarget(target)) return runJob(true);
  // A view may not terminate, so its build runs under the query timeout.
  if (target.isView) return runJob(false);
  const databaseBytes = getFileSize(target.path) + getFileSize(`${target.path}-wal`);
  const isBackground = mode === "optimise" || databaseBytes > foregroundLimits.databaseBytes;
  if (mode !== "rebuild" && existsSync(target.indexPath))
    request.unchangedPages = await comparePagesInParallel(services, target, { signal, isBackground });
  if (isBackground) return runJob(true);
  // Most updates are small. One that exceeds `maxPages` or a query limit is rolled back and starts again.
  return runJob(false, foregroundLimits.pages).catch(() => runJob(true));
}

/** Finding the changed pages is most of an update's time. The build itself compares the pages that this leaves out. */
async function comparePagesInParallel(
  { jobs }: Services,
  target: SearchTarget,
  options: { signal: AbortSignal; isBackground: boolean },
): Promise<string[]> {
  const partCount = Math.min(jobs.maxParallelJobs, Math.floor((target.rowCount ?? 0) / minRowsPerPart));
  if (partCount < 2) return [];
  const parts = Array.from({ length: partCount }, (_, partIndex) =>
    jobs.run(listUnchangedPagesJob, { target, partIndex, partCount }, options).catch(() => []),
  );
  return (await Promise.all(parts)).flat();
}

function getFileSize(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}
