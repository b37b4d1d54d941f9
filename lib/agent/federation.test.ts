import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { localActor } from "@/lib/auth/actor";
import { pinQuery } from "@/lib/boards/pin";
import { runTile } from "@/lib/boards/run-tile";
import { listTiles } from "@/lib/boards/tiles";
import { listSources } from "@/lib/mcp";
import { requireThreadSources } from "@/lib/shares/thread-sources";
import { findSnapshotSource, threadShareHandler } from "@/lib/shares/threads";
import { exportRows } from "@/lib/sources/files/downloads";
import { setUpChat } from "@/test/chat-harness";
import { createTempDirectory, makeDatabase } from "@/test/temp-files";
import { askQuestion } from "./ask";

const shopPath = makeDatabase(`
  CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT, category TEXT, price REAL);
  INSERT INTO products VALUES (1, 'Kettle', 'Kitchen', 20), (2, 'Rake', 'Garden', 8), (3, 'Pan', 'Kitchen', 10);`);
const salesPath = join(createTempDirectory(), "sales.csv");
writeFileSync(
  salesPath,
  "sold_on,product_id,quantity\n2024-01-05,1,2\n2024-01-20,2,1\n2024-02-03,3,4\n2024-02-09,1,1\n",
);
await setUpChat({ files: [shopPath, salesPath], env: { ASKLITE_MODEL: "builtin" } });
const databases = ["sales", "shop"];
const { threadId, ...firstReply } = await askQuestion(localActor, {
  question: "total quantity by category",
  databases,
});
const [shop] = await listSources(localActor);
const partialActor = { ...localActor, sources: [shop.key] };

test("the planner joins two sources", () => {
  expect(firstReply).toMatchObject({ status: "answered", database: "shop+sales" });
  expect(firstReply.results.at(-1).rows).toEqual([
    ["Kitchen", 7],
    ["Garden", 1],
  ]);
});

test("the answer names a table without its source's id", () => {
  expect(firstReply.answer).toContain("quantity of sales for each");
});

test("a follow-up stays on the same sources", async () => {
  const { results } = await askQuestion(localActor, { question: "only Garden", threadId });
  expect(results.at(-1)?.rows).toEqual([["Garden", 1]]);
});

test("revenue is inferred from a quantity and a price in different sources", async () => {
  const { results, answer } = await askQuestion(localActor, { question: "revenue by month", databases });
  expect(results.at(-1)?.rows, answer).toEqual([
    ["2024-01", 48],
    ["2024-02", 60],
  ]);
});

test("a follow-up that names other sources is refused", async () => {
  const asking = askQuestion(localActor, { question: "how many products", threadId, databases: ["shop"] });
  await expect(asking).rejects.toMatchObject({ code: "invalid_request" });
});

test.each([{ databases }, { threadId }])("a question needs a grant on every member: %j", async (request) => {
  const asking = askQuestion(partialActor, { question: "how many products", ...request });
  await expect(asking).rejects.toMatchObject({ code: "unknown_database" });
});

test("sharing a thread needs a grant on every member", async () => {
  await expect(requireThreadSources(partialActor, threadId)).rejects.toMatchObject({ code: "forbidden" });
});

test("continuing a shared thread needs a grant on every member", async () => {
  const snapshot = await threadShareHandler.capture(localActor, threadId);
  expect(await findSnapshotSource(partialActor, snapshot)).toBeUndefined();
  expect(await findSnapshotSource(localActor, snapshot)).toMatchObject({ id: "shop+sales" });
});

const sql = "SELECT sum(quantity * price) AS total FROM sales.sales JOIN shop.products ON id = product_id";

test("a tile needs a grant on every member", async () => {
  const request = { database: "shop+sales", board: { title: "Sales" }, title: "Total", query: { sql }, chart: {} };
  const [tile] = listTiles(localActor, (await pinQuery(localActor, request)).id);
  expect((await runTile(localActor, tile)).rows).toEqual([[108]]);
  await expect(runTile(partialActor, tile)).rejects.toMatchObject({ code: "unknown_database" });
});

test("an export needs a grant on every member", async () => {
  const request = { database: "shop+sales", sql, format: "json" };
  const { signal } = new AbortController();
  expect(await (await exportRows(localActor, request, signal)).json()).toEqual([{ total: 108 }]);
  await expect(exportRows(partialActor, request, signal)).rejects.toMatchObject({ code: "unknown_database" });
});
