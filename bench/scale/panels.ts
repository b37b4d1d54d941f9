import type { Source } from "@/core/contract/sources";
import { TestApp } from "@/e2e/app";
import { localActor } from "@/lib/auth/actor";
import { createBoard } from "@/lib/boards/boards";
import { addTile } from "@/lib/boards/tiles";
import { runInNewPage } from "../browser/probes";
import type { BenchmarkContext } from "../harness/suite";
import { callToolOverHttp, openPage, type ScaleContext } from "./clients";
import { formatLargestSize, prepareParcelsDatabase, type ScaleDimension } from "./inputs";

const schemaDimensions: ScaleDimension[] = [
  { unit: "short tables", sizes: [5, 50, 500], layout: (size) => ({ rows: 5, moreColumns: 10, moreTables: size - 1 }) },
  { unit: "short columns", sizes: [15, 150, 1_500], layout: (size) => ({ rows: 5, moreColumns: size - 5 }) },
];

/** A board of bar charts, until its last tile has its result. Only the charts in view are drawn. */
export async function timeBoards(bench: BenchmarkContext, { browser, timings }: ScaleContext): Promise<void> {
  const file = await prepareParcelsDatabase({ unit: "rows", sizes: [], layout: (rows) => ({ rows }) }, 5_000);
  const app = await TestApp.start({ files: [file] });
  bench.onEnd(() => app.close());
  process.env.ASKLITE_DATA_DIR = app.dataDir;
  const sources: Source[] = JSON.parse(await callToolOverHttp(app, "db_path", {})).result.structuredContent.databases;

  for (const tiles of [1, 10, 100]) {
    const boardId = createBoard(localActor, "Ports").id;
    const tileDefaults = { boardId, sourceId: sources[0]?.id ?? "", sourceKey: sources[0]?.key ?? "" };
    for (let tile = 0; tile < tiles; tile += 1) {
      const query = { sql: `SELECT port, sum(weight) FROM parcels WHERE id > ${tile} GROUP BY port` };
      addTile(localActor, { ...tileDefaults, title: `Tile ${tile}`, query, chart: { type: "bar", x: 0, y: [1] } });
    }
    const lastChartSelector = `main li.card:nth-child(${tiles}) figure`;
    await timings.measure("100 tiles: browser, a board", () =>
      openPage(browser, `${app.url}/boards/${boardId}`, lastChartSelector),
    );
  }
  await app.stop();
}

export async function timeSchemaPanel(bench: BenchmarkContext, { browser, timings }: ScaleContext): Promise<void> {
  for (const dimension of schemaDimensions) {
    for (const size of dimension.sizes) {
      const app = await TestApp.start({ files: [await prepareParcelsDatabase(dimension, size)] });
      bench.onEnd(() => app.close());
      await runInNewPage(browser, async (page) => {
        await page.goto(app.url, { waitUntil: "networkidle" });
        const panel = page.locator("section[aria-label=Schema]");
        await timings.measure(
          `${formatLargestSize(dimension)}: browser, open, search and close the schema panel`,
          async () => {
            await page.locator("button[aria-pressed]:has-text('Schema')").click();
            await panel.locator("input").fill("weight");
            await page.locator("[aria-label='Close the schema']").click();
            await panel.waitFor({ state: "detached" });
          },
        );
      });
      await app.stop();
    }
  }
}
