import * as fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { createLatch } from "@/e2e/fake-gemini";
import { localActor } from "@/lib/auth/actor";
import { saveExample } from "@/lib/knowledge/examples";
import { callTool } from "@/lib/mcp";
import { getDatabase } from "@/lib/sources/explorer/databases";
import { formatExampleSql, getExampleSql, parseExampleSql } from "@/lib/threads/example-queries";
import { getStepTitle, getVisibleSteps } from "@/lib/threads/message-parts";
import { listMessages } from "@/lib/threads/messages";
import { getThread } from "@/lib/threads/threads";
import { setUpChat } from "@/test/chat-harness";
import { makeDatabase } from "@/test/temp-files";
import { askQuestion } from "./ask";
import { readThread } from "./read-thread";
import { startRun } from "./start-run";
import { noQueryNotice } from "./verify/notices";

const file = makeDatabase(
  `CREATE TABLE sales (city TEXT, quantity INTEGER, price INTEGER);
   INSERT INTO sales VALUES ('Oslo', 31, 400), ('Oslo', 17, 250), ('Rome', 23, 310);
   CREATE TABLE visits (day TEXT, visitors INTEGER);
   WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 364)
   INSERT INTO visits SELECT date('2025-01-01', i || ' days'), iif(i = 200, 9000, 100 + i) FROM n;`,
  "shop.db",
);
const gemini = await setUpChat({ files: [file] });

const askShop = (question: string, threadId?: string) => askQuestion(localActor, { question, threadId });
const getAnswer = (threadId: string) => listMessages(getThread(localActor, threadId)).messages.at(-1);
const getHtml = (threadId: string) => getAnswer(threadId).parts.at(-1).html;
const toSelectCall = (sql: string, title?: string) => ({ name: "run_select", args: { sql, title } });
const sql = "SELECT city, sum(quantity * price) AS revenue FROM sales GROUP BY city";

test.each([`[run_select(sql="${sql}")]`, `\`\`\`sql\n${sql}\n\`\`\``])(
  "%j in place of a call gets a retry",
  async (text) => {
    gemini.setScript({ text }, { sql }, { text: "Rome made 7,130." });
    expect(await askShop("Revenue by city")).toMatchObject({ answer: "Rome made 7,130.", notices: [] });
  },
);

describe("a figure", () => {
  test("that is in the rows refers to its cell, after two model calls", async () => {
    gemini.setScript({ sql }, { text: "Rome made **$7.1K**." });
    const reply = await askShop("Revenue by city");
    expect(reply).toMatchObject({ notices: [], usage: { modelCalls: 2 } });
    expect(getHtml(reply.threadId)).toContain('data-cells="0,1,1">$7.1K</span></strong>');
  });

  test("that is untraced gets a retry, whose text replaces the first", async () => {
    gemini.setScript({ sql }, { text: "Rome made 8,250." }, { text: "Rome made 7,130." });
    expect(await askShop("Revenue by city")).toMatchObject({ answer: "Rome made 7,130.", notices: [] });
    expect(gemini.requests[2].question).toContain("8,250");
  });

  test("that is still untraced after one retry is marked and reported", async () => {
    gemini.setScript({ sql }, { text: "Rome made 8,250." }, { text: "Rome made 8,255." }, { text: "Unused." });
    const reply = await askShop("Revenue by city");
    expect(reply).toMatchObject({ notices: [expect.stringMatching(/^8,255 was not/)], usage: { modelCalls: 3 } });
    expect(getHtml(reply.threadId)).toMatch(/<mark [^>]+>8,255<\/mark>/);
  });

  test("that is only in a comment of the SQL is untraced", async () => {
    gemini.setScript({ sql: `${sql} -- about 8250` }, { text: "Rome made 8,250." }, { text: "Rome made 8,250." });
    expect((await askShop("Revenue by city")).notices).toEqual([expect.stringMatching(/^8,250/)]);
  });

  test("that is only in a query of constants is untraced", async () => {
    gemini.setScript({ sql: "SELECT 8250 AS revenue" }, { text: "Rome made 8,250." }, { text: "Rome made 8,250." });
    expect((await askShop("Revenue by city")).notices).toContainEqual(expect.stringMatching(/^8,250/));
  });

  test("that is only a search score is untraced", async () => {
    const { results } = await callTool(localActor, "search", { database: "shop", query: "Rome", table: "sales" });
    const reply = { text: `The rate is ${(100 * Number(results[0].score)).toFixed(2)}%.` };
    gemini.setScript({ calls: [{ name: "search", args: { query: "Rome", table: "sales" } }] }, reply, reply);
    expect((await askShop("The rate for Rome")).notices).toEqual([expect.stringMatching(/% was not/)]);
  });

  test("is marked in the first text if the retry fails", async () => {
    gemini.setScript({ sql }, { text: "Rome made 8,250." }, { text: "Rome", finishReason: "SAFETY" });
    const reply = await askShop("Revenue by city");
    expect(reply).toMatchObject({ status: "answered", answer: "Rome made 8,250.", notices: [expect.any(String)] });
  });

  test("from an earlier turn is traced, unless it was untraced there", async () => {
    gemini.setScript({ sql }, { text: "Rome made 8,250." }, { text: "Rome made 8,250." });
    const { threadId } = await askShop("Revenue by city");
    gemini.setScript({ text: "Oslo made 16,650." });
    expect((await askShop("And Oslo?", threadId)).notices).toEqual([]);
    gemini.setScript({ text: "It was 8,250." }, { text: "It was 8,250." });
    expect((await askShop("Rome again?", threadId)).notices).toEqual([noQueryNotice, expect.stringMatching(/^8,250/)]);
  });
});

test("an answer with no query says so", async () => {
  gemini.setScript({ text: "Oslo sells the most." });
  expect(await askShop("Which city leads?")).toMatchObject({ notices: [noQueryNotice], usage: { modelCalls: 1 } });
});

test("a figure that is read off the schema gets one retry, which can run the query", async () => {
  gemini.setScript({ text: "There are 365 visits." }, { sql }, { text: "Oslo made 16,650." });
  expect(await askShop("Which city leads?")).toMatchObject({ answer: "Oslo made 16,650.", notices: [] });
});

test("a model that ignores a check's advice is asked once to repair its query", async () => {
  const rate = "SELECT sum(quantity) / sum(price) AS rate FROM sales";
  const repaired = rate.replace(" / ", " * 1.0 / ");
  gemini.setScript({ sql: rate }, { text: "It is 0." }, { sql: repaired }, { text: "It is 7.4%." });
  const reply = await askShop("The rate");
  expect(gemini.requests[2].question).toMatch(/unresolved.*before dividing/);
  expect(reply).toMatchObject({ answer: "It is 7.4%.", notices: [] });
  expect(getExampleSql(getAnswer(reply.threadId))).toBe(repaired);
});

test("the instructions put the user's formula before the rule about zeros", async () => {
  gemini.setScript({ sql }, { text: "Done." });
  await askShop("Average price, as sum(price) / count(*)");
  expect(gemini.requests[0].system).toMatch(
    /formula from the person.*exactly as given.*Otherwise leave NULLs, and zeros/,
  );
});

test("the digest of a daily series has its last rows, its total and its extremes", async () => {
  gemini.setScript({ sql: "SELECT * FROM visits" }, { text: "111,630 in all, peaking at 9,000 on July 20." });
  expect((await askShop("Daily visitors")).notices).toEqual([]);
  const [digest] = gemini.requests[1].results;
  expect(digest).toContain('["2025-12-31",464]');
  expect(digest).toMatch(/total 111630, .*lowest 100 at \["2025-01-01"\], highest 9000 at \["2025-07-20"\]/);
});

describe("an investigation", () => {
  const queries = [
    { sql, title: "Revenue by city" },
    { sql: "SELECT max(visitors) AS peak FROM visits -- one day", title: "Peak" },
    { sql: "SELECT count(*) AS days FROM visits;", title: "Days" },
    { sql: "SELECT ';\n' AS separator", title: "Separator" },
  ];

  test("shows every titled query, with a repaired one in place of its first form", async () => {
    const calls = [toSelectCall(sql, "Revenue"), toSelectCall("SELECT 1 AS peak", "Peak")];
    gemini.setScript({ calls }, { calls: [toSelectCall(queries[1].sql, "Peak")] }, { text: "One spike." });
    const { threadId, results } = await askShop("Anything unusual?");
    expect(results.map(({ title }) => title)).toEqual(["Revenue", "Peak", "Peak"]);
    const visibleSteps = getVisibleSteps(getAnswer(threadId));
    expect(visibleSteps.map((step) => [getStepTitle(step), step.input.sql])).toEqual([
      ["Revenue", sql],
      ["Peak", queries[1].sql],
    ]);
  });

  test("that is marked as correct replays all four queries with no model call", async () => {
    gemini.setScript(...queries.map((query) => ({ calls: [toSelectCall(query.sql, query.title)] })), { text: "Done." });
    const question = "Summarize the shop";
    const first = await askShop(question);
    const example = { question, sql: getExampleSql(getAnswer(first.threadId)) };
    const exampleId = await saveExample(localActor, await getDatabase(localActor, "shop"), example);

    const second = await askShop(question);
    const listRows = ({ results }) => results.map(({ title, rows }) => ({ title, rows }));
    expect(second.usage.modelCalls).toBe(0);
    expect(listRows(second)).toEqual(listRows(first));
    expect(readThread(getThread(localActor, first.threadId)).messages[1].metadata.exampleId).toBe(exampleId);
  });

  test("keeps its titles and statements in an example's script", async () => {
    const query = fc.record({
      title: fc.stringMatching(/^[a-z;'-]{1,8}$/),
      sql: fc.string({ unit: fc.constantFrom(";", "\n", "--", "''", "a") }).map((text) => `SELECT '${text}'`),
    });
    const property = fc.property(fc.array(query, { minLength: 2 }), (list) => {
      expect(parseExampleSql(formatExampleSql(list))).toEqual(list);
    });
    await fc.assert(property, { seed: 1 });
  });
});

describe("a proposed definition", () => {
  const propose = (formula: string) => ({
    calls: [{ name: "propose_definition", args: { name: "takings", formula } }],
  });

  test("is validated and not saved", async () => {
    gemini.setScript(propose("sum(quantity * price)"), { text: "Confirm it to save it." });
    const { threadId, notices } = await askShop("Remember that takings means quantity times price");
    expect(notices).toEqual([]);
    expect(getAnswer(threadId).parts[1].output.definition).toMatchObject({ type: "metric", name: "takings" });
    expect(await callTool(localActor, "list_definitions", {})).toEqual({ definitions: [] });
  });

  test("with an unknown column returns the error to the model", async () => {
    gemini.setScript(propose("sum(prise)"), { text: "Which column?" });
    await askShop("Remember that takings means prise");
    expect(gemini.requests[1].results[0]).toMatch(/^Error.*prise/);
  });
});

test("a running answer is stored as stopped, so that a crash keeps what had arrived", async () => {
  const latch = createLatch();
  gemini.setScript({ sql }, { text: ["Oslo leads", latch.opened, "."] });
  const run = await startRun(localActor, { threadId: "checkpoint", text: "Which city sells more?" });
  await vi.waitFor(() => expect(getAnswer("checkpoint").parts.at(-1)?.text).toBe("Oslo leads"), { timeout: 20_000 });
  expect(getAnswer("checkpoint").metadata.status).toBe("stopped");
  expect(getAnswer("checkpoint").parts[1].output.rows).toHaveLength(2);
  latch.open();
  expect((await run.answer).metadata.status).toBe("answered");
});

test.each([
  ["SELECT TOP 3 city FROM sales", "LIMIT n"],
  ["SELECT price::numeric FROM sales", "CAST(x AS REAL)"],
  ["SELECT * FROM sales WHERE city ILIKE 'o%'", "LIKE ignores"],
  ["SELECT * FROM visits WHERE day > current_date - INTERVAL '7 days'", "'-7 days'"],
  ["SELECT EXTRACT(YEAR FROM day) FROM visits", "strftime"],
  ["SELECT * FROM visits WHERE day >= DATE '2025-02-01'", "plain text"],
  ["SELECT datediff(day, day) FROM visits", "julianday"],
  ["SELECT DISTINCT ON (city) city FROM sales", "row_number()"],
  ["SELECT city FROM sales GROUP BY ROLLUP (city)", "UNION ALL"],
  ["SELECT greatest(price, 1) FROM sales", "max(a, b)"],
  ["SELECT left(city, 1) FROM sales", "substr"],
  ["SELECT city FROM sales FETCH FIRST 2 ROWS ONLY", "LIMIT n"],
])("the error for %s names the SQLite form", async (statement, hint) => {
  await expect(callTool(localActor, "run_select", { sql: statement })).rejects.toMatchObject({
    hint: expect.stringContaining(hint),
  });
});
