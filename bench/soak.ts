// Mixed load on one MCP server, then stress with a concurrent writer. Fails on a wrong reply, a lost commit or a leak.
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { Option, program } from "commander";
import { computeMedian, listProcessTree, measureMemoryMb } from "./harness/measure";
import { RpcClient } from "./harness/rpc-client";
import { soakSchema, Workload } from "./mcp/workload";
import { runWriterStress } from "./soak/writer-stress";

program
  .addOption(new Option("--only <part>", "run one part").choices(["load", "writers"]))
  .option("--seconds <number>", "duration of the writers part", Number, 60)
  .option("--seed <number>", "random seed of the writers part", Number, 1)
  .option("--minutes <number>", "duration of the load part", Number, 10)
  .option("--pause <ms>", "each client's rest between calls", Number, 20)
  .parse();
const { only, seconds, seed, minutes, pause } = program.opts<{
  only?: string;
  seconds: number;
  seed: number;
  minutes: number;
  pause: number;
}>();

const concurrency = 4;
const phases = 10;
/** Long enough for surplus runners to exit and idle connections to close. */
const idleDelayMs = 7_000;

interface Usage {
  processes: number;
  handles: number;
  megabytes: number;
}

async function measureIdleUsage(client: RpcClient): Promise<Usage> {
  await sleep(idleDelayMs);
  const pids = listProcessTree(client.pid);
  const handles = pids.flatMap((pid) => readdirSync(`/proc/${pid}/fd`)).length;
  return { processes: pids.length, handles, megabytes: Math.round(measureMemoryMb(client.pid)) };
}

async function runWorkloadUntil(workload: Workload, deadline: number): Promise<void> {
  while (Date.now() < deadline) {
    await workload.step();
    await sleep(pause);
  }
}

function findLeaks(usages: Usage[]): string[] {
  const early = usages.slice(0, phases / 2);
  const late = usages.slice(phases / 2);
  const maxGrowthRatio = { processes: 1, handles: 1, megabytes: 1.2 };
  return (["processes", "handles", "megabytes"] as const).filter((name) => {
    const earlyPeak = Math.max(...early.map((usage) => usage[name]));
    return computeMedian(late.map((usage) => usage[name])) > earlyPeak * maxGrowthRatio[name];
  });
}

async function runMixedLoad(): Promise<string[]> {
  const directory = mkdtempSync(join(tmpdir(), "asklite-soak-"));
  const path = join(directory, "soak.sqlite");
  new Database(path).exec(soakSchema).close();
  const client = await RpcClient.startAsklite([path, "--allow-writes"], directory, { ASKLITE_QUERY_TIMEOUT_MS: "500" });
  const workload = new Workload(client);
  const usages: Usage[] = [];
  try {
    for (let phase = 0; phase < phases; phase += 1) {
      const deadline = Date.now() + (minutes * 60_000) / phases;
      await Promise.all(Array.from({ length: concurrency }, () => runWorkloadUntil(workload, deadline)));
      usages.push(await measureIdleUsage(client));
    }
  } finally {
    await client.close();
    rmSync(directory, { recursive: true, force: true });
  }

  console.table(usages);
  console.table(workload.outcomes);
  return [...workload.unexpectedErrors, ...findLeaks(usages).map((name) => `Grew: ${name}`)];
}

const failures = [
  ...(only === "writers" ? [] : await runMixedLoad()),
  ...(only === "load" ? [] : await runWriterStress(seconds, seed)),
];
console.log(failures.length > 0 ? failures.join("\n") : "No faults.");
process.exitCode = failures.length > 0 ? 1 : 0;
