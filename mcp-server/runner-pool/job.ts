import type { Limits } from "@/core/contract/limits";

export interface JobProgress {
  progress: number;
  total?: number;
  message?: string;
}

/** What every job of one server shares. */
export interface RunnerSetup {
  dataDir: string;
  limits: Limits;
  allowWrites: boolean;
}

/** What a job can use while it runs. The process that runs it may add to this. */
export interface JobContext extends RunnerSetup {
  /** Sends progress synchronously, so it works from a loop that never yields. */
  progress(progress: JobProgress): void;
  /** Set to false during a commit, so that a job reported as cancelled has changed nothing. */
  setCancellable(isCancellable: boolean): void;
}

export interface Job<Input, Output, Context extends JobContext = never> {
  /** Unique among all jobs. */
  name: string;
  /** Runs in a separate pool with no timeout, and always in a runner. */
  isBackground: boolean;
  load(): Promise<(input: Input, context: Context) => Output | Promise<Output>>;
}

/**
 * Declares a job. `load` imports its function on first use, so a process loads only the jobs that it runs.
 * `Input` and `Output` must survive JSON, and the job can be killed at any moment.
 */
export function defineJob<Input, Output, Context extends JobContext = JobContext>(
  name: string,
  load: Job<Input, Output, Context>["load"],
  { isBackground = false } = {},
): Job<Input, Output, Context> {
  let loading: ReturnType<typeof load> | undefined;
  // Even a repeated `import()` resolves its path again.
  return { name, isBackground, load: () => (loading ??= load()) };
}

/** One line of JSON to a runner. Only the first carries the setup. */
export interface JobRequest {
  name: string;
  input: unknown;
  setup?: RunnerSetup;
}

/** Each line that a runner writes is one of these letters and then JSON. */
export const frameTags = { ready: "R", output: "O", error: "E", progress: "P", cancellable: "C" } as const;

/** A runner's file descriptors. Frames cannot use standard output, which Node makes non-blocking. */
export const pipeDescriptors = {
  requests: 3,
  frames: 4,
  /** Closes when the server dies, and carries the bytes in use when the watchdog kills the runner. */
  lifeline: 5,
};
