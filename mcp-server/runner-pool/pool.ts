import { availableParallelism } from "node:os";
import { AskliteError, createCancelledError } from "@/core/contract/errors";
import { createTimeoutError } from "@/core/contract/limits";
import type { Job, JobProgress, RunnerSetup } from "./job";
import { Runner, type RunnerTask } from "./runner";

export interface RunOptions {
  signal?: AbortSignal;
  onProgress?(progress: JobProgress): void;
}

export interface PoolOptions {
  /** Whether a job is stopped at the query time limit. */
  hasTimeout: boolean;
  /** Minimum pool size. With two, a lookup never waits for a slow query or for a process to start. */
  minRunners: number;
  /** A runner that was launched early, to load while the server does. */
  initialRunner?: Runner;
}

interface QueuedTask extends RunnerTask {
  runner?: Runner;
  /** Bounds the wait in the queue and then the job, but not the launch of a runner between the two. */
  deadline?: NodeJS.Timeout;
}

/** Grow only when the queue has stalled this long: a burst of fast jobs finishes before a new runner starts. */
const growAfterMs = 20;
const spareAfterMs = 50;
const afterLaunchMs = 250;
const shrinkAfterMs = 5_000;
/** More runners than cores do not speed up fast jobs, and each needs its own JIT and cache warm-up. */
const maxConcurrency = Math.max(2, availableParallelism());

export class RunnerPool {
  private idle: Runner[] = [];
  private readonly busy = new Set<Runner>();
  /** Busy runners whose job started after the queue last stalled. */
  private readonly recentlyStarted = new Set<Runner>();
  private readonly queue: QueuedTask[] = [];
  private readonly growTimer = setTimeout(() => this.grow(), growAfterMs).unref();
  private readonly shrinkTimer = setTimeout(() => this.shrink(), shrinkAfterMs).unref();
  private spareTimer?: NodeJS.Timeout;

  constructor(
    private readonly setup: RunnerSetup,
    private readonly options: PoolOptions,
  ) {
    if (!options.initialRunner) return;
    this.idle.push(options.initialRunner);
    // A slow query may well be the first.
    setTimeout(() => this.addSpares(), afterLaunchMs).unref();
  }

  async run<Input, Output>(
    { name }: Job<Input, Output>,
    input: Input,
    { signal, onProgress }: RunOptions = {},
  ): Promise<Output> {
    const { limits } = this.setup;
    if (signal?.aborted) throw createCancelledError();
    if (this.queue.length >= limits.queuedCalls) throw this.createBusyError();

    const cancel = (): void => this.stop(entry, createCancelledError());
    const expire = (): void =>
      this.stop(
        entry,
        entry.runner ? createTimeoutError("The query", "queryTimeoutMs", limits) : this.createBusyError(),
      );
    const startTimeout = (): void => {
      if (this.options.hasTimeout) entry.deadline = setTimeout(expire, limits.queryTimeoutMs);
    };
    let entry!: QueuedTask;
    const output = new Promise<Buffer>((resolve, reject) => {
      entry = { name, input, resolve, reject, onProgress, onStart: startTimeout };
    });
    this.queue.push(entry);
    this.dispatch();
    if (this.queue.length === 1) this.growTimer.refresh();
    if (!entry.runner) startTimeout();
    signal?.addEventListener("abort", cancel);
    try {
      return JSON.parse((await output).toString());
    } finally {
      clearTimeout(entry.deadline);
      signal?.removeEventListener("abort", cancel);
    }
  }

  private dispatch(): void {
    this.idle = this.idle.filter((runner) => runner.alive);
    while (
      this.recentlyStarted.size < maxConcurrency &&
      (this.idle.length > 0 || this.busy.size < Math.max(1, this.options.minRunners))
    ) {
      const entry = this.queue.shift();
      if (!entry) break;
      // The runner used last has the warm connection and compiled code.
      this.start(entry, this.idle.pop() ?? new Runner());
    }
    if (this.size() < this.options.minRunners)
      this.spareTimer ??= setTimeout(() => this.addSpares(), spareAfterMs).unref();
  }

  private start(entry: QueuedTask, runner: Runner, isRetry = false): void {
    const release = (): void => {
      this.busy.delete(runner);
      this.recentlyStarted.delete(runner);
      this.idle.push(runner);
      this.shrinkTimer.refresh();
      this.dispatch();
    };
    const resolve = (json: Buffer): void => {
      entry.resolve(json);
      release();
    };
    const reject = (error: AskliteError): void => {
      if (runner.diedIdle && !isRetry) this.start(entry, new Runner(), true);
      else entry.reject(error);
      release();
    };
    entry.runner = runner;
    clearTimeout(entry.deadline);
    this.busy.add(runner);
    this.recentlyStarted.add(runner);
    runner.start({ ...entry, resolve, reject }, this.setup);
    if (this.queue.length > 0) this.growTimer.refresh();
  }

  private stop(entry: QueuedTask, reason: AskliteError): void {
    if (entry.runner) {
      entry.runner.stop(reason);
    } else if (this.queue.includes(entry)) {
      this.queue.splice(this.queue.indexOf(entry), 1);
      entry.reject(reason);
    }
  }

  private grow(): void {
    if (this.queue.length === 0) return;
    this.recentlyStarted.clear();
    const hasIdle = this.idle.some((runner) => runner.alive);
    if (!hasIdle && this.busy.size < this.setup.limits.runners) this.idle.push(new Runner());
    this.dispatch();
  }

  private addSpares(): void {
    this.spareTimer = undefined;
    while (this.size() < this.options.minRunners) this.idle.unshift(new Runner());
    this.dispatch();
  }

  private shrink(): void {
    const surplus = Math.max(0, this.idle.length - this.options.minRunners);
    for (const runner of this.idle.splice(0, surplus)) runner.kill();
  }

  private size(): number {
    return this.idle.length + this.busy.size;
  }

  private createBusyError(): AskliteError {
    const hint = "Try again shortly. ASKLITE_RUNNERS and ASKLITE_QUEUED_CALLS set how many calls run and wait.";
    const { runners, queuedCalls } = this.setup.limits;
    const load = `${this.busy.size} running (limit ${runners}) and ${this.queue.length} waiting (limit ${queuedCalls})`;
    return new AskliteError("busy", `The server is busy with other queries: ${load}.`, hint);
  }
}
