import type { BenchmarkReport } from "./report";

/** The argument of a suite. Each file in bench/suites/ default-exports an async function that takes it. */
export interface BenchmarkContext {
  report: BenchmarkReport;
  /** Resolves `path` under the `--data` directory. Throws `MissingDependencyError` if it does not exist. */
  resolveDataPath(path: string): string;
  /** Creates an empty directory that is removed when the suite ends. */
  createTempDirectory(): string;
  /** Runs when the suite ends, however it ends. */
  onEnd(cleanUp: () => unknown): void;
  /** Runs `part`. On `MissingDependencyError`, adds a note to the report and returns undefined. */
  runOptional<Result>(part: () => Result | Promise<Result>): Promise<Result | undefined>;
  /** The command of the `--baseline` directory, a built checkout of another version. */
  baselineCliPath?: string;
  /** `--prepare` was given: fill the cache and return, timing nothing. */
  prepareOnly: boolean;
}
