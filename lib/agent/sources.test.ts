import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { localActor } from "@/lib/auth/actor";
import { saveExample } from "@/lib/knowledge/examples";
import { listSources } from "@/lib/mcp";
import { getSettings } from "@/lib/platform/settings";
import { setUpChat } from "@/test/chat-harness";
import { createTempDirectory, makeDatabase } from "@/test/temp-files";
import { askQuestion } from "./ask";

const shop = makeDatabase(`CREATE TABLE items (id INTEGER PRIMARY KEY, title TEXT, price INTEGER);
  INSERT INTO items VALUES (1, 'Blue kettle', 30), (2, 'Red kettle', 20), (3, 'Lamp', 10)`);
const manual = join(createTempDirectory(), "manual.md");
writeFileSync(manual, "# Care\n\nDescale the kettle every month.\n");
const gemini = await setUpChat({ files: [shop, manual] });
const [shopSource] = await listSources(localActor);

const searchKettle = { calls: [{ name: "search", args: { query: "kettle" } }] };

async function getSearchHits(database: string) {
  gemini.setScript(searchKettle, { text: "Found." });
  const reply = await askQuestion(localActor, { question: "What mentions a kettle?", database });
  return { ...reply, sources: new Set(reply.results[0].rows.map(([source]) => source)) };
}

test("a search stays within the thread's source, and documents are offered no SQL", async () => {
  expect((await getSearchHits("shop")).sources).toEqual(new Set(["shop.items"]));
  expect((await getSearchHits("manual")).sources).toEqual(new Set(["manual.md"]));
  expect(gemini.requests[0].toolNames).toEqual(["search", "offer_choices"]);
  expect(gemini.requests[1].results[0]).toContain("Descale");
});

test("a thread about all sources searches them all, and rejects a token restricted to some", async () => {
  const { sources, threadId } = await getSearchHits("*");
  expect(sources).toEqual(new Set(["shop.items", "manual.md"]));
  const token = { ...localActor, scopes: ["ask" as const], sources: [shopSource.key] };
  const again = { question: "Say that again", threadId };
  await expect(askQuestion({ ...token, hasSourceRestriction: true }, again)).rejects.toMatchObject({
    code: "forbidden",
  });
  gemini.setScript({ text: "Found." });
  expect(await askQuestion(token, again)).toMatchObject({ status: "answered" });
});

test("with structured queries, the model calls context_query and cannot run SQL", async () => {
  getSettings().chatQueries = "structured";
  onTestFinished(() => {
    getSettings().chatQueries = "sql";
  });
  const filters = [{ field: "price", op: "gte", value: "20" }];
  const args = { intent: "AGGREGATE", table: "items", filters, metrics: [{ op: "sum", field: "price" }] };
  gemini.setScript({ sql: "SELECT 1" }, { calls: [{ name: "context_query", args }] }, { text: "50." });
  expect((await askQuestion(localActor, { question: "Total of the dear items" })).results).toMatchObject([
    { rows: [[50]] },
  ]);
  expect(gemini.requests[0].toolNames).not.toContain("run_select");
});

test("a verified question calls no model, and a similar one gets it as context", async () => {
  const sql = "SELECT title FROM items ORDER BY price DESC LIMIT 1";
  await saveExample(localActor, shopSource, { question: "Which item is the dearest?", sql });
  gemini.setScript({ text: "The lamp." });
  expect(await askQuestion(localActor, { question: "which item is the dearest" })).toMatchObject({
    model: "example",
    results: [{ sql, rows: [["Blue kettle"]] }],
    usage: { modelCalls: 0 },
  });
  await askQuestion(localActor, { question: "Which item is the least dear?" });
  expect(gemini.requests).toMatchObject([{ system: expect.stringContaining(sql) }]);
});

test("the planner uses the same agent loop, including follow-ups and declined questions", async () => {
  getSettings().model = "builtin";
  const { threadId, results } = await askQuestion(localActor, { question: "Top 1 items by price" });
  const more = await askQuestion(localActor, { question: "Top 2 instead", threadId });
  expect([results[0].rows.length, more.results[0].rows.length]).toEqual([1, 2]);
  expect(await askQuestion(localActor, { question: "Why is the sky blue?" })).toMatchObject({
    status: "declined",
    results: [],
  });
});
