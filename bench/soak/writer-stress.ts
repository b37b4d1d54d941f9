import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, chownSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { subscribeToLines } from "@/core/text/lines";
import { createSeededRandom, type SeededRandom } from "@/data/seeded-random";
import { cliPath } from "@/test/programs";
import { listProcessTree } from "../harness/measure";
import { RpcClient } from "../harness/rpc-client";

interface Scenario {
  name: string;
  journalMode: "WAL" | "DELETE";
  writerUid?: number;
  serverUid?: number;
}

const scenarios: Scenario[] = [
  { name: "WAL", journalMode: "WAL" },
  { name: "rollback journal", journalMode: "DELETE" },
  { name: "WAL of another user", journalMode: "WAL", writerUid: 65_533, serverUid: 65_534 },
];

const totalBalance = 20_000_000;
const schema = `
  CREATE TABLE accounts (id INTEGER PRIMARY KEY, balance INTEGER);
  WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 20000) INSERT INTO accounts SELECT i, 1000 FROM n;
  CREATE TABLE ledger (id INTEGER PRIMARY KEY, note TEXT); INSERT INTO ledger VALUES (1, 'transfer number 1')`;
/** The subquery slows the scan, so that commits overlap it and its result is cached. */
const totalsSql = `SELECT sum(balance), (SELECT count(*) FROM ledger), (SELECT max(id) FROM ledger) FROM accounts WHERE (
  WITH RECURSIVE n(i) AS (SELECT id UNION ALL SELECT i + 1 FROM n LIMIT 3) SELECT count(*) FROM n)`;
/** Errors that a killed process or a busy writer may cause. Any other error is a fault. */
const expectedErrors =
  /ended before it answered|stopped unexpectedly|holds a write that was cut off|changed during each/;

/** One database, its writer and its server. The seed fixes each one's operations, but not how they interleave. */
class StressRun {
  readonly counts: Record<string, number> = {};
  readonly faults: string[] = [];
  private readonly directory = mkdtempSync(join(tmpdir(), "asklite-stress-"));
  private readonly path = join(this.directory, "bank.db");
  private lastCommitId = 1;

  constructor(
    private readonly scenario: Scenario,
    private readonly deadline: number,
  ) {}

  async run(seed: number): Promise<void> {
    const { journalMode, writerUid } = this.scenario;
    try {
      chmodSync(this.directory, 0o1777);
      new Database(this.path).exec(`PRAGMA journal_mode = ${journalMode}; ${schema}`).close();
      if (writerUid) chownSync(this.path, writerUid, writerUid);
      await Promise.all([this.runWriters(createSeededRandom(seed)), this.runServers(createSeededRandom(seed + 1))]);
      const database = new Database(this.path);
      this.checkTotals(database.prepare<[], number[]>(totalsSql).raw().all(), this.lastCommitId);
      const integrity = database.pragma("integrity_check", { simple: true });
      if (integrity !== "ok") this.faults.push(`integrity_check: ${integrity}`);
      database.close();
    } finally {
      rmSync(this.directory, { recursive: true, force: true, maxRetries: 5 });
    }
  }

  private countEvent(name: string): void {
    this.counts[name] = (this.counts[name] ?? 0) + 1;
  }

  private async runWriters(random: SeededRandom): Promise<void> {
    const uid = this.scenario.writerUid;
    while (Date.now() < this.deadline) {
      const args = [join(import.meta.dirname, "writer-process.ts"), this.path, String(random.between(1, 1e9))];
      const writer = spawn(process.execPath, args, { uid, gid: uid, stdio: ["ignore", "pipe", "inherit"] });
      const closed = once(writer, "close");
      subscribeToLines(writer.stdout, (line) => this.recordOperation(line.toString()));
      await Promise.race([once(writer.stdout, "data"), closed]);
      await sleep(random.between(100, 2_000));
      writer.kill("SIGKILL");
      const [exitCode] = await closed;
      if (exitCode !== null) this.faults.push(`The writer failed with exit code ${exitCode}.`);
      this.countEvent("writer kills");
    }
  }

  private recordOperation(line: string): void {
    const [operation = "", id] = line.split(" ");
    this.countEvent(operation);
    if (operation !== "commit") return;
    if (Number(id) <= this.lastCommitId) this.faults.push(`Commits ${id} to ${this.lastCommitId} were lost.`);
    this.lastCommitId = Number(id);
  }

  private async runServers(random: SeededRandom): Promise<void> {
    const env = { ASKLITE_DATA_DIR: join(this.directory, "data") };
    while (Date.now() < this.deadline) {
      const client = await RpcClient.start([process.execPath, cliPath, "mcp", this.path], env, this.scenario.serverUid);
      const controller = new AbortController();
      const checks = [() => this.checkQuery(client), () => this.checkSearch(client)];
      const readers = checks.map((check) => this.repeatCheck(check, controller.signal));
      await sleep(random.between(500, 3_000));
      const [, ...runnerPids] = listProcessTree(client.pid);
      if (runnerPids.length > 0 && process.kill(random.pick(runnerPids), "SIGKILL")) this.countEvent("runner kills");
      await sleep(random.between(500, 3_000));
      controller.abort();
      await Promise.all([client.close(), ...readers]);
      this.countEvent("server kills");
    }
  }

  private async repeatCheck(check: () => Promise<void>, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      await check().catch(({ message }: Error) => {
        if (expectedErrors.test(message)) this.countEvent("expected errors");
        else this.faults.push(message);
      });
      await sleep(10);
    }
  }

  private async checkQuery(client: RpcClient): Promise<void> {
    const commitId = this.lastCommitId;
    const { structuredContent } = await client.call("run_select", { sql: totalsSql });
    this.checkTotals(structuredContent?.rows as number[][], commitId);
    this.countEvent("queries");
  }

  private checkTotals([totals = []]: number[][], commitId: number): void {
    const [balance, entryCount, maxId = 0] = totals;
    if (balance === totalBalance && entryCount === maxId && maxId >= commitId) return;
    this.faults.push(`After commit ${commitId}: balance ${balance}, ${entryCount} entries, highest id ${maxId}.`);
  }

  private async checkSearch(client: RpcClient): Promise<void> {
    const commitId = this.lastCommitId;
    const { structuredContent } = await client.call("search", { table: "ledger", query: String(commitId) });
    const hitIds = ((structuredContent?.results ?? []) as { id: number }[]).map(({ id }) => id);
    if (hitIds.join() !== String(commitId)) this.faults.push(`A search for commit ${commitId} found [${hitIds}].`);
    this.countEvent("searches");
  }
}

/** Divides `seconds` among the scenarios, prints their counts and returns their faults. Only root can switch users. */
export async function runWriterStress(seconds: number, seed: number): Promise<string[]> {
  const runnable = scenarios.filter(({ serverUid }) => !serverUid || process.geteuid?.() === 0);
  const counts: Record<string, object> = {};
  const faults: string[] = [];
  for (const scenario of runnable) {
    const stressRun = new StressRun(scenario, Date.now() + (seconds * 1_000) / runnable.length);
    await stressRun.run(seed);
    counts[scenario.name] = stressRun.counts;
    faults.push(...stressRun.faults.map((fault) => `${scenario.name}, seed ${seed}: ${fault}`));
  }
  console.table(counts);
  return faults;
}
