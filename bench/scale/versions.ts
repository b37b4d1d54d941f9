import { TestApp } from "@/e2e/app";
import { cliPath as currentCliPath } from "@/test/programs";
import { RpcClient } from "../harness/rpc-client";
import type { BenchmarkContext } from "../harness/suite";
import type { ScaleTimings, TimedOperation } from "./timings";

/** One build of Asklite, serving the same files as an app and as an MCP server. */
export interface Version {
  app: TestApp;
  stdio: RpcClient;
  cliPath: string;
}

export type VersionOperation = (version: Version, round: number) => unknown;

/** This checkout and, if there is one, the baseline. */
export interface Versions {
  current: Version;
  all: Version[];
  measure(name: string, operation: VersionOperation, raw?: TimedOperation): Promise<void>;
  stop(): Promise<unknown>;
}

export async function startVersions(
  bench: BenchmarkContext,
  timings: ScaleTimings,
  label: string,
  files: string[],
): Promise<Versions> {
  async function startVersion(cliPath: string): Promise<Version> {
    const env = { ASKLITE_INDEX_WAIT_MS: "600000" };
    const [app, stdio] = await Promise.all([
      TestApp.start({ files, env, cliPath }),
      RpcClient.startAsklite(files, bench.createTempDirectory(), env, cliPath),
    ]);
    bench.onEnd(() => Promise.all([app.close(), stdio.close()]));
    return { app, stdio, cliPath };
  }
  const current = await startVersion(currentCliPath);
  const baseline = bench.baselineCliPath ? await startVersion(bench.baselineCliPath) : undefined;
  const all = baseline ? [current, baseline] : [current];
  return {
    current,
    all,
    measure: (name, operation, raw) =>
      timings.measure(`${label}: ${name}`, (round) => operation(current, round), {
        raw,
        baseline: baseline && ((round) => operation(baseline, round)),
      }),
    stop: () => Promise.all(all.flatMap(({ app, stdio }) => [app.stop(), stdio.close()])),
  };
}
