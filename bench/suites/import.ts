import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { cliPath } from "@/test/programs";
import { prepareOrdersCsv } from "../files/orders-csv";
import { measureElapsedMs, sampleMedians } from "../harness/measure";
import { requireExecutable } from "../harness/peers";
import type { BenchmarkContext } from "../harness/suite";

const rowCount = 1_000_000;
const baselineRowCount = 2_000_000;

/** `asklite import` against the sqlite3 shell, which stores everything as text, and sqlite-utils, which finds types. */
export default async function runImportSuite(bench: BenchmarkContext): Promise<void> {
  const csv = await prepareOrdersCsv(rowCount);
  const baselineCsv = bench.baselineCliPath && (await prepareOrdersCsv(baselineRowCount));
  if (bench.prepareOnly) return;
  const into = join(bench.createTempDirectory(), "orders.db");

  const createImportTimer =
    (command: string, args: string[], expectedRowCount = rowCount): (() => Promise<number>) =>
    async (): Promise<number> => {
      rmSync(into, { force: true });
      const elapsed = await measureElapsedMs(() => execFileSync(command, args, { stdio: "ignore" }));
      checkRowCount(into, command, expectedRowCount);
      return elapsed / 1000;
    };
  const asklite = createImportTimer(process.execPath, [cliPath, "import", csv, "--into", into, "--table", "orders"]);
  const work = "Import a CSV of 1,000,000 rows";

  if (bench.baselineCliPath && baselineCsv) {
    const createVersionTimer = (path: string): (() => Promise<number>) =>
      createImportTimer(
        process.execPath,
        [path, "import", baselineCsv, "--into", into, "--table", "orders"],
        baselineRowCount,
      );
    const baseline = createVersionTimer(bench.baselineCliPath);
    const measurements = await sampleMedians({ rounds: 3 }, { asklite: createVersionTimer(cliPath), baseline });
    bench.report.add({
      work: "Import a CSV of 2,000,000 rows",
      unit: "s",
      target: "1.5× faster than version 0.1.0",
      measurements,
    });
  }
  await bench.runOptional(async () => {
    const shell = createImportTimer(requireExecutable("sqlite3"), [into, `.import --csv "${csv}" orders`]);
    const measurements = await sampleMedians({ rounds: 3 }, { asklite, "sqlite3 .import": shell });
    bench.report.add({ work, unit: "s", target: "Within 3×", measurements });
  });
  await bench.runOptional(async () => {
    const utils = createImportTimer(requireExecutable("sqlite-utils"), [
      "insert",
      into,
      "orders",
      csv,
      "--csv",
      "--detect-types",
    ]);
    const measurements = await sampleMedians({ rounds: 1 }, { asklite, "sqlite-utils insert": utils });
    bench.report.add({ work, unit: "s", target: "3× faster", measurements });
  });
}

function checkRowCount(path: string, command: string, expectedRowCount: number): void {
  const database = new Database(path, { readonly: true });
  const count = database.prepare("SELECT count(*) FROM orders").pluck().get();
  database.close();
  if (count !== expectedRowCount) throw new Error(`${command} imported ${count} rows, not ${expectedRowCount}.`);
}
