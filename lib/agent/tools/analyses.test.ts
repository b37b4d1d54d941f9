import { expect, test } from "vitest";
import { localActor } from "@/lib/auth/actor";
import { toDisplayedMessage } from "@/lib/shares/projection";
import { listMessages } from "@/lib/threads/messages";
import { getThread } from "@/lib/threads/threads";
import { formatThreadAsMarkdown } from "@/lib/threads/to-markdown";
import { setUpChat } from "@/test/chat-harness";
import { shopSalesSql } from "@/test/fixtures/shop-sales";
import { makeDatabase } from "@/test/temp-files";
import { askQuestion } from "../ask";

const gemini = await setUpChat({ files: [makeDatabase(shopSalesSql, "shop.db")] });
const askShop = (threadId?: string) => askQuestion(localActor, { question: "Tell me", database: "shop", threadId });
const readMessages = (threadId: string) => listMessages(getThread(localActor, threadId)).messages;

function callTool(name: string, args: object, text = "Done.") {
  gemini.setScript({ calls: [{ name, args }] }, { text });
  return askShop();
}

test("a model's figures from an analysis are traced, and the thread continues", async () => {
  const args = { measure: "revenue", period: "2025-03", filter: "product = 'Tent'" };
  const reply = await callTool("explain_change", args, "Tents fell by 500 (62.5%), and West accounts for 80% of that.");
  expect(reply).toMatchObject({ status: "answered", notices: [], usage: { modelCalls: 2 } });
  expect(reply.results.map(({ title }) => title)).toEqual([
    "Revenue: March 2025 against February 2025",
    "Change in revenue by region",
  ]);
  expect(reply.answer).toContain("not what caused it");

  gemini.setScript({ text: "Yes." });
  expect(await askShop(reply.threadId)).toMatchObject({ status: "answered" });
});

test("an argument that an analysis lacks is an error, not ignored", async () => {
  expect((await callTool("get_overview", { period: "2025" })).results).toEqual([]);
  expect(JSON.stringify(gemini.requests[1].body)).toContain("Unrecognized key");
});

test("a share and a Markdown download have the titles and the scope", async () => {
  const messages = readMessages((await callTool("get_overview", {})).threadId);
  for (const text of [JSON.stringify(toDisplayedMessage(messages[1])), formatThreadAsMarkdown("Shop", messages)]) {
    expect(text).toMatch(/Revenue by month/);
    expect(text).toMatch(/This overview is of sales/);
  }
});

test.each([
  ["get_overview", {}],
  ["check_data", {}],
  ["explain_change", { measure: "revenue", period: "March" }],
  ["explain_change", { measure: "max(api_key)", period: "March" }],
  ["propose_board", { title: "Keys", tiles: [{ title: "Keys", sql: "SELECT api_key FROM sales" }] }],
])("%s %j sends no secret to the provider", async (name, args) => {
  await callTool(name, args);
  expect(gemini.requests).toHaveLength(2);
  expect(JSON.stringify(gemini.requests.map(({ body }) => body))).not.toContain("zqsecret");
});

test("a proposed board has a result for each tile", async () => {
  const sql = "SELECT count(*) AS orders FROM sales";
  const { results, threadId } = await callTool("propose_board", { title: "Weekly", tiles: [{ title: "Orders", sql }] });
  expect(results).toMatchObject([{ title: "Orders", rows: [[10]] }]);
  expect(readMessages(threadId)[1].parts[1]).toMatchObject({
    output: { board: { title: "Weekly", tiles: [{ title: "Orders", query: { sql } }] } },
  });
});

test("a proposed board with a failing query is refused", async () => {
  await callTool("propose_board", { title: "Weekly", tiles: [{ title: "Orders", sql: "SELECT nothing FROM sales" }] });
  expect(gemini.requests[1].results[0]).toContain("The query of “Orders” failed.");
});
