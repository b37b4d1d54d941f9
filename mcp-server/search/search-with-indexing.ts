import { setTimeout as sleep } from "node:timers/promises";
import { AskliteError, createCancelledError, type ErrorBody } from "@/core/contract/errors";
import { formatNameList } from "@/core/contract/similar-names";
import type { CallContext } from "../services";
import { readTargetSignature, type SearchIndexBuild, startIndexBuild } from "./builds";
import type { BuildMode } from "./index/build-job";
import type { FreshnessRequirement, SearchAttempt } from "./index/open-index";
import { isRemoteTarget, type SearchTarget } from "./target";

const progressIntervalMs = 250;

export function createFreshnessRequirement(targets: SearchTarget[], requestedAt = Date.now()): FreshnessRequirement {
  const bySource = new Map(targets.filter(({ kind }) => kind === "database").map((target) => [target.source, target]));
  const signatures = Object.fromEntries([...bySource].map(([source, target]) => [source, readTargetSignature(target)]));
  return { signatures, requestedAt };
}

interface SearchRequest<Result> {
  targets: SearchTarget[];
  /** Signatures already read during this call, used for the first attempt. */
  signatures?: FreshnessRequirement["signatures"];
  attempt(freshness: FreshnessRequirement): Promise<SearchAttempt<Result>>;
  /** Removes a target whose build failed from later attempts. Unless it returns true, the search fails. */
  skipTarget?(target: SearchTarget, failure: ErrorBody): boolean;
}

/** Runs a search, builds stale indexes and retries. After `indexWaitMs` it throws, and the builds continue. */
export async function searchWithIndexing<Result>(context: CallContext, search: SearchRequest<Result>): Promise<Result> {
  const requestedAt = Date.now();
  const deadline = requestedAt + context.limits.indexWaitMs;
  const handleFailure = (target: SearchTarget, failure: ErrorBody): void => {
    if (failure.code === "cancelled" || !search.skipTarget?.(target, failure)) throw AskliteError.from(failure);
  };
  const { targets } = search;
  let signatures = targets.some(isRemoteTarget) ? undefined : search.signatures;
  const unindexedTargets = new Set<SearchTarget>();
  for (; ; signatures = undefined) {
    const outcome = await search.attempt(
      signatures ? { signatures, requestedAt } : createFreshnessRequirement(targets, requestedAt),
    );
    if ("result" in outcome) return outcome.result;

    const staleTargets = targets.filter(({ indexPath }) => outcome.stale.includes(indexPath));
    // A remote table is scanned only when it is the only target of a search.
    const isBuildable = (target: SearchTarget): boolean => targets.length === 1 || !isRemoteTarget(target);
    for (const target of staleTargets.filter((stale) => !isBuildable(stale))) {
      if (unindexedTargets.add(target).size === targets.length) throw createNoIndexError(targets);
      const message = `${target.label} is on a database server and has no search index. Search it by name to build one.`;
      handleFailure(target, { code: "not_found", message });
    }
    const queue = new BuildQueue(context, staleTargets.filter(isBuildable), outcome.isCorrupt ? "rebuild" : "update");
    await queue.wait(deadline);
    for (const [target, failure] of queue.failures) handleFailure(target, failure);
  }
}

function createNoIndexError(targets: SearchTarget[]): AskliteError {
  const message =
    "No table has a search index yet. A table on a database server is indexed when it is searched by name.";
  const names = formatNameList([...new Set(targets.map(({ table }) => table.name))]);
  return new AskliteError("not_found", message, `Pass one of these as \`table\`: ${names}.`);
}

/** Builds indexes one after another, so that a database of many tables does not start a process for each. */
class BuildQueue {
  readonly failures = new Map<SearchTarget, ErrorBody>();
  private readonly finished: Promise<true>;
  private current?: { target: SearchTarget; build: SearchIndexBuild };

  constructor(
    private readonly context: CallContext,
    targets: SearchTarget[],
    mode: BuildMode,
  ) {
    this.finished = this.buildAll(targets, mode);
  }

  async wait(deadline: number): Promise<void> {
    let reportCount = 0;
    while (Date.now() < deadline) {
      const pause = sleep(Math.min(progressIntervalMs, deadline - Date.now()), false, { ref: false });
      if (await Promise.race([this.finished, pause])) return;
      if (this.context.signal.aborted) throw createCancelledError();
      // MCP requires increasing progress values, and row counts restart for each table.
      this.context.progress({ progress: ++reportCount, message: this.formatProgress() });
    }
    const hint = `The build continues. Try again shortly. ASKLITE_INDEX_WAIT_MS sets how long a call waits for it (${this.context.limits.indexWaitMs} ms).`;
    throw new AskliteError("indexing", this.formatProgress(), hint);
  }

  private async buildAll(targets: SearchTarget[], mode: BuildMode): Promise<true> {
    for (const target of targets) {
      const build = startIndexBuild(this.context.services, target, mode);
      this.current = { target, build };
      const failure = await build.finished;
      if (failure) this.failures.set(target, failure);
      if (failure?.code === "cancelled") break;
    }
    return true;
  }

  private formatProgress(): string {
    const { progress = 0, total } = this.current?.build.progress ?? {};
    const percentage = total ? ` (${Math.floor((100 * progress) / total)}%)` : "";
    return `The search index of ${this.current?.target.label} is being built${percentage}.`;
  }
}
