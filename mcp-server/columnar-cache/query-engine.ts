import { join, parse } from "node:path";
import { DOUBLE, DuckDBScalarFunction, INTEGER } from "@duckdb/node-api";
import Database from "better-sqlite3";
import { quoteText } from "@/core/sql/quote";
import { openSandbox, type Sandbox } from "../connectors/duckdb/sandbox";
import type { RunnerSetup } from "../runner-pool/job";
import { listManifestPaths, readManifest } from "./store";
import { sqliteRoundFunction } from "./translate/functions";
import { type CacheRow, sharedPageRowCount } from "./translate/statement";

/** An open instance keeps its buffers, and the disk space of copies that have been deleted. */
const idleCloseMs = 10_000;

/** A copy never changes and the SQL names its file, so the SQL identifies `lastResult`. */
let current: { sandbox: Sandbox; files: string[]; lastResult?: { sql: string; rows: CacheRow[] } } | undefined;
let idleTimer: NodeJS.Timeout | undefined;
let lastRun: Promise<unknown> = Promise.resolve();

/** Runs a translated statement. `files` are the copies that it reads, each under its file's name as a catalog. */
export function runOnCopies(sql: string, directory: string, files: string[], setup: RunnerSetup): Promise<CacheRow[]> {
  const run = async (): Promise<CacheRow[]> => {
    clearTimeout(idleTimer);
    try {
      if (!current || !files.every((file) => current?.files.includes(file))) {
        closeEngine();
        current = await openEngine(directory, setup);
      }
      if (current.lastResult?.sql === sql) return current.lastResult.rows;
      const rows = (await current.sandbox.connection.runAndReadAll(sql)).getRows() as CacheRow[];
      if (rows.length <= sharedPageRowCount) current.lastResult = { sql, rows };
      return rows;
    } finally {
      idleTimer = setTimeout(closeEngine, idleCloseMs).unref();
    }
  };
  const rows = lastRun.then(run, run);
  lastRun = rows.then(
    () => undefined,
    () => undefined,
  );
  return rows;
}

export function closeEngine(): void {
  current?.sandbox[Symbol.dispose]();
  current = undefined;
}

async function openEngine(directory: string, setup: RunnerSetup): Promise<NonNullable<typeof current>> {
  const files = listManifestPaths(directory).flatMap((path) => readManifest(path)?.file ?? []);
  const sandbox = await openSandbox(setup, [], async (connection) => {
    connection.registerScalarFunction(createRoundFunction());
    for (const file of files) {
      await connection.run(
        `ATTACH ${quoteText(join(directory, file))} AS ${parse(file).name} (TYPE duckdb, READ_ONLY)`,
      );
    }
  });
  return { sandbox, files };
}

let selectRound: Database.Statement<unknown[], number | null> | undefined;

function createRoundFunction(): DuckDBScalarFunction {
  return DuckDBScalarFunction.create({
    name: sqliteRoundFunction,
    parameterTypes: [DOUBLE, INTEGER],
    returnType: DOUBLE,
    specialHandling: true,
    mainFunction: (_, input, output) => {
      selectRound ??= new Database(":memory:").prepare<unknown[], number | null>("SELECT round(?, ?)").pluck();
      for (const [index, args] of input.getRows().entries()) output.setItem(index, selectRound.get(...args) ?? null);
      output.flush();
    },
  });
}
