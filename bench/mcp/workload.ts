import { randomInt } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { listProcessTree } from "../harness/measure";
import type { RpcClient } from "../harness/rpc-client";

const squareCount = 100_000;
const infiniteQuery = { sql: "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n" };

export const soakSchema = `
  PRAGMA journal_mode = WAL;
  CREATE TABLE marks (id INTEGER PRIMARY KEY);
  CREATE TABLE squares (n INTEGER PRIMARY KEY, square INTEGER);
  WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${squareCount})
  INSERT INTO squares SELECT i, i * i FROM n`;

/** Errors expected here, since runners are killed at random and the query timeout is short. */
const expectedFailure = /^(timeout|cancelled|internal: The process that ran this|internal: The write was cut off)/;

/** Calls chosen at random, each with an answer that can be checked. */
export class Workload {
  readonly outcomes: Record<string, number> = {};
  readonly unexpectedErrors: string[] = [];
  private lastMark = 0;

  /** Each kind of call, and how many times in a thousand it is made. */
  private readonly operationWeights: [string, number, () => Promise<unknown>][] = [
    ["lookup", 850, () => this.checkRangeQuery(1)],
    ["1,000 rows", 100, () => this.checkRangeQuery(1_000)],
    ["repeated scan", 20, () => this.expectRows("SELECT count(DISTINCT square % 10) FROM squares", [[6]])],
    ["write", 20, () => this.write()],
    ["endless", 2, () => this.client.call("run_select", infiniteQuery)],
    ["cancel", 5, () => this.cancel()],
    ["kill a runner", 3, async () => this.killRunner()],
  ];
  private readonly weightedOperations = this.operationWeights.flatMap((kind) => Array<typeof kind>(kind[1]).fill(kind));

  constructor(private readonly client: RpcClient) {}

  async step(): Promise<void> {
    const [name, , run] = this.weightedOperations[randomInt(this.weightedOperations.length)] ?? [];
    let outcome = "ok";
    try {
      await run?.();
    } catch (error) {
      const { message } = error as Error;
      outcome = expectedFailure.exec(message)?.[0] ?? "wrong";
      if (outcome === "wrong") this.unexpectedErrors.push(`${name}: ${message}`);
    }
    const key = `${name}, ${outcome}`;
    this.outcomes[key] = (this.outcomes[key] ?? 0) + 1;
  }

  private async expectRows(sql: string, expected: number[][]): Promise<void> {
    const rows = (await this.client.call("run_select", { sql, limit: 1_000 })).structuredContent?.rows;
    if (!isDeepStrictEqual(rows, expected)) throw new Error(`${sql} gave ${JSON.stringify(rows).slice(0, 100)}`);
  }

  private checkRangeQuery(count: number): Promise<void> {
    const first = randomInt(1, squareCount - count);
    const expected = Array.from({ length: count }, (_, index) => [first + index, (first + index) ** 2]);
    return this.expectRows(`SELECT * FROM squares WHERE n >= ${first} LIMIT ${count}`, expected);
  }

  /** The query before the write is slow enough to be cached, so the same one after it would show a stale cache. */
  private async write(): Promise<void> {
    this.lastMark += 1;
    const mark = this.lastMark;
    const sql = `SELECT count(*) FROM marks WHERE id = ${mark} UNION ALL SELECT count(DISTINCT square % 10) FROM squares`;
    await this.expectRows(sql, [[0], [6]]);
    await this.client.call("run_exec", { sql: "INSERT INTO marks VALUES (?)", params: [mark] });
    await this.expectRows(sql, [[1], [6]]);
  }

  private async cancel(): Promise<void> {
    const running = this.client.call("run_select", infiniteQuery);
    const { lastId } = this.client;
    await Promise.all([running, sleep(randomInt(50)).then(() => this.client.cancel(lastId))]);
  }

  private killRunner(): void {
    const runners = listProcessTree(this.client.pid).slice(1);
    const targetPid = runners[randomInt(runners.length + 1)];
    try {
      if (targetPid) process.kill(targetPid, "SIGKILL");
    } catch {
      // The process had already exited.
    }
  }
}
