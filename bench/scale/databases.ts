import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import Database from "better-sqlite3";
import { buildBrowseUrl } from "@/lib/sources/explorer/urls";
import { measureMemoryMb } from "../harness/measure";
import type { BenchmarkContext } from "../harness/suite";
import { askPlanner, callToolOverHttp, openPage, postJson, type ScaleContext } from "./clients";
import { formatLargestSize, generateSyntheticWord, prepareParcelsDatabase, type ScaleDimension } from "./inputs";
import { startVersions, type Version, type VersionOperation, type Versions } from "./versions";

interface DatabaseTarget extends Versions {
  driver: Database.Database;
  database: string;
}

const buildFullRowsQuery = (round: number): string => `SELECT * FROM parcels WHERE id > ${round} LIMIT 1000`;
const buildTopWeightQuery = (round: number): string =>
  `SELECT name, weight FROM parcels ORDER BY weight DESC LIMIT ${10 + round}`;

/** Times every feature that reads a database, at each size of `dimension`. */
export async function timeDatabases(
  bench: BenchmarkContext,
  context: ScaleContext,
  dimension: ScaleDimension,
): Promise<void> {
  const files: string[] = [];
  for (const size of dimension.sizes) files.push(await prepareParcelsDatabase(dimension, size));
  const label = formatLargestSize(dimension);
  const versions = await startVersions(bench, context.timings, label, files);
  for (const file of files) {
    const driver = new Database(file, { readonly: true });
    const target = { ...versions, driver, database: basename(file, ".db") };
    await timeStdio(target);
    await timeHttp(target);
    await timeFiles(target, bench.createTempDirectory());
    await timePages(target, context);
    driver.close();
  }
  const [asklite = 0, baseline] = versions.all.map(({ app }) => measureMemoryMb(app.pid));
  const measurements = { asklite, ...(baseline && { baseline }) };
  bench.report.add({ work: `The app's memory after all the work on ${label}`, unit: "MB", measurements });
  await versions.stop();
}

const queryRawJson = (driver: Database.Database, sql: string): string =>
  JSON.stringify(driver.prepare(sql).raw().all());

async function timeStdio({ driver, database, measure }: DatabaseTarget): Promise<void> {
  const callTool =
    (name: string, buildArguments: (round: number) => object = () => ({})): VersionOperation =>
    ({ stdio }, round) =>
      stdio.call(name, { database, ...buildArguments(round) });
  const table = "parcels";
  const calls = {
    get_schema: () => ({ question: "parcels from Genoa" }),
    list_tables: undefined,
    describe_table: () => ({ table }),
    explain: (round: number) => ({ sql: buildTopWeightQuery(round) }),
    search: (round: number) => ({ table, query: `${generateSyntheticWord(9 + round)} ${generateSyntheticWord(300)}` }),
  };
  for (const [name, buildArguments] of Object.entries(calls))
    await measure(`stdio ${name}`, callTool(name, buildArguments));
  await measure(
    "stdio preview",
    callTool("preview", () => ({ table, limit: 20 })),
    () => queryRawJson(driver, "SELECT * FROM parcels LIMIT 20"),
  );
  await measure(
    "stdio run_select, whole rows",
    callTool("run_select", (round) => ({ sql: buildFullRowsQuery(round), limit: 1_000 })),
    (round) => queryRawJson(driver, buildFullRowsQuery(round)),
  );
}

async function timeHttp({ driver, database, measure }: DatabaseTarget): Promise<void> {
  await measure("/api/ask, a count", ({ app }) => askPlanner(app, database, "How many parcels have port Genoa?"));
  await measure("/api/ask, whole rows", ({ app }) => askPlanner(app, database, "List parcels"));
  await measure(
    "/api/ask, a top N",
    ({ app }, round) => askPlanner(app, database, `Top ${10 + round} parcels by weight`),
    (round) => queryRawJson(driver, buildTopWeightQuery(round)),
  );
  await measure(
    "/api/mcp run_select, whole rows",
    ({ app }, round) =>
      callToolOverHttp(app, "run_select", { database, sql: buildFullRowsQuery(round + 5), limit: 1_000 }),
    (round) => queryRawJson(driver, buildFullRowsQuery(round + 5)),
  );
}

async function timeFiles({ current, driver, database, measure }: DatabaseTarget, directory: string): Promise<void> {
  const sql = "SELECT * FROM parcels LIMIT 100000";
  const exportCsv = ({ app }: Version): Promise<string> =>
    postJson(app, "/api/export", { database, sql, format: "csv" });
  await measure("/api/export as CSV", exportCsv, () => queryRawJson(driver, sql));
  const csv = join(directory, "parcels.csv");
  writeFileSync(csv, await exportCsv(current));
  const env = { ...process.env, ASKLITE_DATA_DIR: directory };
  await measure("asklite import of that CSV", ({ cliPath }) => {
    const into = join(directory, `${crypto.randomUUID()}.db`);
    return promisify(execFile)(process.execPath, [cliPath, "import", csv, "--into", into], { env });
  });
}

async function timePages({ all, database, measure }: DatabaseTarget, { browser }: ScaleContext): Promise<void> {
  const sql = buildFullRowsQuery(0);
  for (const { app } of all) await postJson(app, `/api/threads/${database}/sql`, { database, sql });
  const openPath =
    (path: string): VersionOperation =>
    ({ app }) =>
      openPage(browser, app.url + path, "td[data-cell]");
  await measure("browser, a thread with whole rows", openPath(`/t/${database}`));
  await measure("browser, the table browser", openPath(buildBrowseUrl(database, "parcels")));
}
