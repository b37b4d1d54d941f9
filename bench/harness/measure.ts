import { existsSync, readdirSync, readFileSync } from "node:fs";
import { MissingDependencyError } from "./missing-dependency";

/** Measured values by implementation name. Asklite's key is `asklite`; the others are peers. */
export type Measurements = Record<string, number>;

/** One benchmark round for each implementation. Undefined entries are skipped. */
export type Implementations<Result> = Record<string, ((round: number) => Result | Promise<Result>) | undefined>;

export interface RoundOptions {
  rounds: number;
  /** Initial rounds excluded from the median. */
  warmUp?: number;
}

export function computePercentile(samples: number[], quantile: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * quantile))] ?? Number.NaN;
}

export const computeMedian = (samples: number[]): number => computePercentile(samples, 0.5);

export async function measureElapsedMs(callback: () => unknown): Promise<number> {
  const started = performance.now();
  await callback();
  return performance.now() - started;
}

/**
 * Returns the median result of each implementation. Runs are interleaved in rotating order, so that noise affects all
 * equally.
 */
export async function sampleMedians(
  { rounds, warmUp = 0 }: RoundOptions,
  implementations: Implementations<number>,
): Promise<Measurements> {
  const runs = Object.entries(implementations).flatMap(([name, run]) =>
    run ? [{ name, run, got: [] as number[] }] : [],
  );
  for (let round = 0; round < warmUp + rounds; round += 1) {
    const first = round % runs.length;
    for (const { run, got: samples } of [...runs.slice(first), ...runs.slice(0, first)]) samples.push(await run(round));
  }
  return Object.fromEntries(runs.map(({ name, got: samples }) => [name, computeMedian(samples.slice(warmUp))]));
}

/** Returns the median time of each implementation, in milliseconds. */
export function measureMedianTimes(
  rounds: RoundOptions,
  implementations: Implementations<unknown>,
): Promise<Measurements> {
  const timed = Object.entries(implementations).map(([name, run]) => [
    name,
    run && ((round: number) => measureElapsedMs(() => run(round))),
  ]);
  return sampleMedians(rounds, Object.fromEntries(timed));
}

/** A process and all its descendants. */
export function listProcessTree(pid: number): number[] {
  if (!existsSync("/proc/self/task")) throw new MissingDependencyError("Processes are measured through Linux's /proc.");
  const threads = existsSync(`/proc/${pid}/task`) ? readdirSync(`/proc/${pid}/task`) : [];
  const children = threads.flatMap((thread) => readProc(`${pid}/task/${thread}/children`).match(/\d+/g) ?? []);
  return [pid, ...children.map(Number).flatMap(listProcessTree)];
}

/** The memory of a process and its descendants in MB, with shared pages divided among their users (PSS). */
export function measureMemoryMb(pid: number): number {
  const kilobytes = listProcessTree(pid).map((processId) =>
    Number(/^Pss:\s+(\d+)/m.exec(readProc(`${processId}/smaps_rollup`))?.[1] ?? 0),
  );
  return kilobytes.reduce((sum, size) => sum + size, 0) / 1024;
}

/** Empty for a process that has just ended. */
function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch {
    return "";
  }
}
