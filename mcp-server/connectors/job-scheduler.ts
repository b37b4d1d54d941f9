import { availableParallelism } from "node:os";
import { createCancelledError } from "@/core/contract/errors";
import { createTimeoutError } from "@/core/contract/limits";
import { defineJob, type Job, type RunnerSetup } from "../runner-pool/job";
import { RunnerPool, type RunOptions } from "../runner-pool/pool";
import type { Runner } from "../runner-pool/runner";
import type { DatabaseLocation, DatabaseVersion } from "./connection";
import { getDatabaseSignature } from "./file-signature";
import { type DatabaseJobContext, runWithConnections } from "./job-context";
import { raceAbort } from "./race-abort";

export type DatabaseJob<Input, Output> = Job<Input, Output, DatabaseJobContext>;

/** Runs only in the server process. */
const getVersionJob = defineJob(
  "getVersion",
  async () =>
    async ({ location }: { location: DatabaseLocation }, job: DatabaseJobContext) =>
      (await job.connect(location)).getVersion(),
);

/** Starts every job, and chooses the process that runs it. */
export class JobScheduler {
  private readonly queryPool: RunnerPool;
  private readonly backgroundPool: RunnerPool;

  constructor(
    private readonly setup: RunnerSetup,
    initialRunner?: Runner,
  ) {
    const minRunners = Math.min(2, setup.limits.runners);
    this.queryPool = new RunnerPool(setup, { hasTimeout: true, minRunners, initialRunner });
    this.backgroundPool = new RunnerPool(setup, { hasTimeout: false, minRunners: 0 });
  }

  /** The most jobs to divide one task among. One runner stays free for other calls. */
  get maxParallelJobs(): number {
    return Math.max(1, Math.min(availableParallelism(), this.setup.limits.runners - 1));
  }

  /** A foreground job whose `input.location` is a network database runs in this process; any other, in a runner. */
  run<Input, Output>(
    job: DatabaseJob<Input, Output>,
    input: NoInfer<Input>,
    options: RunOptions & { isBackground?: boolean } = {},
  ): Promise<Output> {
    if (options.isBackground ?? job.isBackground) return this.backgroundPool.run(job, input, options);
    const { location } = input as { location?: DatabaseLocation };
    return location && "url" in location
      ? this.runInProcess(job, input, options)
      : this.queryPool.run(job, input, options);
  }

  /** Read it before reading what is to be cached. For a file it needs no runner. */
  async getVersion(location: DatabaseLocation, options?: RunOptions): Promise<DatabaseVersion> {
    if ("url" in location) return this.run(getVersionJob, { location }, options);
    if (location.engine === "federation") {
      const files = location.members.flatMap((member) => ("path" in member.location ? member.location.path : []));
      // With no data version no result is cached, and a federation's catalog follows those of its members.
      return { schema: files.map(getDatabaseSignature).join() };
    }
    const signature = getDatabaseSignature(location.path);
    return { schema: signature, data: signature };
  }

  private async runInProcess<Input, Output>(
    job: DatabaseJob<Input, Output>,
    input: Input,
    options: RunOptions,
  ): Promise<Output> {
    const { limits } = this.setup;
    if (options.signal?.aborted) throw createCancelledError();
    const controller = new AbortController();
    const cancel = (): void => controller.abort(createCancelledError());
    const expire = (): void => controller.abort(createTimeoutError("The query", "queryTimeoutMs", limits));
    const timer = setTimeout(expire, limits.queryTimeoutMs);
    options.signal?.addEventListener("abort", cancel);
    const { signal } = controller;
    const context: Omit<DatabaseJobContext, "connect"> = {
      ...this.setup,
      signal,
      timeoutMs: limits.queryTimeoutMs,
      progress: (progress) => options.onProgress?.(progress),
      setCancellable: () => {},
      verifyReads: () => {},
    };
    try {
      const output = job.load().then((run) => runWithConnections(run, input, context));
      // An unresponsive database server must not delay the error.
      return await raceAbort(output, signal);
    } finally {
      clearTimeout(timer);
      options.signal?.removeEventListener("abort", cancel);
    }
  }
}
