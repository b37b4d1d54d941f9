import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { createSeededRandom } from "@/data/seeded-random";
import { TestApp } from "@/e2e/app";
import { makePdf } from "@/test/pdf";
import { cliPath } from "@/test/programs";
import { RpcClient } from "../harness/rpc-client";
import type { BenchmarkContext } from "../harness/suite";
import type { ScaleContext } from "./clients";
import {
  formatLargestSize,
  generateProse,
  generateSyntheticWord,
  prepareParcelsDatabase,
  type ScaleDimension,
} from "./inputs";

/** Smaller than the databases of `scale`, and within what a cell of Excel holds. */
const sheetDimensions: ScaleDimension[] = [
  { unit: "sheet rows", sizes: [500, 5_000, 50_000], layout: (size) => ({ rows: size }) },
  { unit: "sheet columns", sizes: [15, 150, 1_500], layout: (size) => ({ rows: 100, moreColumns: size - 5 }) },
  { unit: "byte cells", sizes: [250, 2_500, 25_000], layout: (size) => ({ rows: 200, noteBytes: size }) },
];

async function postBytes(url: string, body: BodyInit, type: string): Promise<Buffer> {
  const response = await fetch(url, { method: "POST", headers: { "content-type": type }, body });
  const bytes = Buffer.from(await response.arrayBuffer());
  assert(response.ok, bytes.toString("utf8", 0, 500));
  return bytes;
}

/** Times Excel and JSON export and import, and file upload. */
export async function timeFormats(bench: BenchmarkContext, { timings }: ScaleContext): Promise<void> {
  const inputs = sheetDimensions.flatMap((dimension) => dimension.sizes.map((size) => ({ growth: dimension, size })));
  const files = await Promise.all(inputs.map(({ growth: dimension, size }) => prepareParcelsDatabase(dimension, size)));
  const app = await TestApp.start({ files });
  bench.onEnd(() => app.close());

  for (const { growth: dimension, size } of inputs) {
    const database = basename(await prepareParcelsDatabase(dimension, size), ".db");
    for (const format of ["xlsx", "json"]) {
      const directory = bench.createTempDirectory();
      const file = join(directory, `parcels.${format}`);
      const request = JSON.stringify({ database, sql: "SELECT * FROM parcels", format });
      await timings.measure(`${formatLargestSize(dimension)}: /api/export as ${format}`, async () =>
        writeFileSync(file, await postBytes(`${app.url}/api/export`, request, "application/json")),
      );
      await timings.measure(`${formatLargestSize(dimension)}: asklite import of ${format}`, (round) =>
        promisify(execFile)(process.execPath, [cliPath, "import", file, "--into", join(directory, `${round}.db`)], {
          env: { ...process.env, ASKLITE_DATA_DIR: directory },
        }),
      );
    }
  }
  for (const megabytes of [1, 10, 100]) {
    const body = Buffer.alloc(megabytes * 1e6, "a");
    await timings.measure("100 MB: /api/uploads", () => postBytes(`${app.url}/api/uploads`, body, "text/csv"));
  }
  await app.stop();
}

export async function timePdfs(bench: BenchmarkContext, { timings }: ScaleContext): Promise<void> {
  const random = createSeededRandom(5);
  const generatePageText = (): string => Array.from({ length: 20 }, () => generateProse(random, 60)).join("\n");
  for (const length of [10, 100, 1_000]) {
    const directory = bench.createTempDirectory();
    writeFileSync(join(directory, "manual.pdf"), makePdf(Array.from({ length }, generatePageText)));
    await timings.measure("1,000 PDF pages: start, index and search", async () => {
      const stdio = await RpcClient.startAsklite([directory], bench.createTempDirectory(), {
        ASKLITE_INDEX_WAIT_MS: "60000",
      });
      const { content } = await stdio.call("search", { query: generateSyntheticWord(1) }).finally(() => stdio.close());
      assert.match(content[0]?.text ?? "", /manual\.pdf/);
    });
  }
}
