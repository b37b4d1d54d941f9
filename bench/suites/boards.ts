import assert from "node:assert/strict";
import { chromium, type Page } from "@playwright/test";
import type { Expression, Output, SemanticQuery, Stage } from "@/core/semantic/semantic-query";
import { TestApp } from "@/e2e/app";
import { launchOptions } from "@/e2e/browser";
import { localActor } from "@/lib/auth/actor";
import { createBoard } from "@/lib/boards/boards";
import type { TileQuery } from "@/lib/boards/tile-query";
import { addTile } from "@/lib/boards/tiles";
import { runInNewPage } from "../browser/probes";
import { sampleMedians } from "../harness/measure";
import type { BenchmarkContext } from "../harness/suite";
import { waitUntilCached } from "../mcp/aggregates";
import { prepareOrdersDatabase } from "../mcp/orders-database";
import { callToolOverHttp } from "../scale/clients";

const createField = (name: string, entity = "orders"): Expression => ({ type: "field", entity, name });
const createDimension = (name: string, entity?: string): Output => ({ name, expression: createField(name, entity) });

function createMeasure(name: "sum" | "avg" | "countDistinct", column: string): Output {
  return { name: `${name}_${column}`, expression: { type: "aggregate", name, args: [createField(column)] } };
}

function createQuery(measure: Output, dimensions: Output[] = [], ...stages: Stage[]): { semantic: SemanticQuery } {
  const sort: Stage[] = dimensions.length > 0 ? [{ type: "sort", keys: dimensions.map(({ name }) => ({ name })) }] : [];
  return { semantic: { measures: [measure], dimensions, stages: [...sort, ...stages] } };
}

const revenue = createMeasure("sum", "amount");
const orderCount: Output = {
  name: "orders",
  expression: { type: "aggregate", name: "count", args: [], entity: "orders" },
};
const month: Output = {
  name: "month",
  expression: { type: "timeBucket", unit: "month", args: [createField("ordered_on")] },
};

const queriesByTitle: Record<string, TileQuery> = {
  Revenue: createQuery(revenue),
  Orders: createQuery(orderCount),
  "Average order": createQuery(createMeasure("avg", "amount")),
  Customers: createQuery(createMeasure("countDistinct", "customer_id")),
  "Revenue by month": createQuery(revenue, [month]),
  "Orders by month and status": createQuery(orderCount, [month, createDimension("status")]),
  "Revenue by region": createQuery(revenue, [createDimension("region")]),
  "Revenue by segment": createQuery(revenue, [createDimension("segment", "customers")]),
  "Units by status": createQuery(createMeasure("sum", "quantity"), [createDimension("status")]),
  "Monthly change": createQuery(revenue, [month], {
    type: "change",
    name: "change",
    measure: revenue.name,
    time: "month",
    periodCount: 1,
    form: "percent",
  }),
  "Top customers": createQuery(
    revenue,
    [createDimension("name", "customers")],
    { type: "sort", keys: [{ name: revenue.name, descending: true }] },
    { type: "limit", count: 10 },
  ),
  "Revenue by quantity": {
    sql: `SELECT quantity, sum(amount) AS revenue FROM orders
      WHERE ordered_on >= :start AND ordered_on < :end AND (:region IS NULL OR region IN (:region))
      GROUP BY quantity ORDER BY quantity`,
  },
};

/** Ticks a value in the open filter, and returns the time until the frame in which every tile and chart is drawn. */
function timeFilterChange(page: Page, value: string): Promise<number> {
  const checkbox = page.getByRole("checkbox", { name: value, exact: true });
  return checkbox.evaluate(async (element: HTMLElement) => {
    const startTime = performance.now();
    element.click();
    const pendingSelector = "li[aria-busy=true], figure [role=img]:not(:has(svg path))";
    await new Promise(requestAnimationFrame);
    // Polling with animation frames would make the browser render sixty frames a second meanwhile.
    while (document.querySelector(pendingSelector)) await new Promise((resolve) => setTimeout(resolve, 10));
    await new Promise(requestAnimationFrame);
    return performance.now() - startTime;
  });
}

/** A filter change on a board. Each round adds a region to the selection, so the result cache never has its rows. */
export default async function runBoardsSuite(bench: BenchmarkContext): Promise<void> {
  const path = await prepareOrdersDatabase(2_000_000, { hasCustomers: true });
  if (bench.prepareOnly) return;
  const app = await TestApp.start({ files: [path] });
  const browser = await chromium.launch(launchOptions);
  bench.onEnd(() => Promise.all([browser.close(), app.close()]));
  process.env.ASKLITE_DATA_DIR = app.dataDir;
  const [source] = JSON.parse(await callToolOverHttp(app, "db_path", {})).result.structuredContent.databases;
  const { id } = createBoard(localActor, "Orders");
  const tiles = Object.entries(queriesByTitle);
  for (const [title, query] of tiles)
    addTile(localActor, { boardId: id, sourceId: source.id, sourceKey: source.key, title, query });

  let warmUpCount = 0;
  await waitUntilCached(async () => {
    const search = `period=2020-01-01..${2030 + warmUpCount}-12-31&orders.region=region 0&orders.region=x${warmUpCount++}`;
    const request = {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ search }),
    };
    const events = await (await fetch(`${app.url}/api/boards/${id}/results`, request)).text();
    return events.split("\n").every((line) => !line.includes("tileId") || line.includes('"columnar_cache":true'));
  });

  await runInNewPage(browser, async (page) => {
    // Ten of the 23 regions, and four of the five years, so that each query aggregates at least 700,000 rows.
    const regions = Array.from({ length: 10 }, (_, index) => `&orders.region=region ${index}`).join("");
    await page.goto(`${app.url}/boards/${id}?period=2021-01-01..2024-12-31${regions}`, { waitUntil: "networkidle" });
    await page.getByRole("button", { name: /^region:/ }).click();
    let regionIndex = 10;
    async function measureRound(): Promise<number> {
      const elapsedMs = await timeFilterChange(page, `region ${regionIndex++}`);
      assert.equal(await page.locator("li.card", { hasText: /columnar cache/ }).count(), tiles.length);
      assert.equal(await page.getByText("Not filtered by").count(), 0);
      return elapsedMs;
    }
    bench.report.add({
      work: "Filter change to last chart drawn, 12 tiles, 2,000,000 rows, cached",
      unit: "ms",
      target: "Under 1,000 ms",
      measurements: await sampleMedians({ rounds: 9, warmUp: 1 }, { asklite: measureRound }),
    });
  });
}
