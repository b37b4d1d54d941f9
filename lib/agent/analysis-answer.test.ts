import { describe, expect, test } from "vitest";
import { localActor } from "@/lib/auth/actor";
import { saveBoard } from "@/lib/boards/pin";
import { getAnalysisOutput, isToolPart } from "@/lib/threads/message-parts";
import { listMessages } from "@/lib/threads/messages";
import { getThread } from "@/lib/threads/threads";
import { setUpChat } from "@/test/chat-harness";
import { shopSalesSql } from "@/test/fixtures/shop-sales";
import { makeDatabase } from "@/test/temp-files";
import { askQuestion } from "./ask";

const buildOrdersSql = (extraRows: string) => `
  CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT); INSERT INTO customers VALUES (1, 'Ann'), (2, 'Bob');
  CREATE TABLE orders (order_id INTEGER, customer_id INTEGER REFERENCES customers, order_date TEXT, ship_date TEXT, region TEXT, amount REAL, notes TEXT);
  WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 200)
  INSERT INTO orders SELECT i, 1 + i % 2, date('2025-01-01', i || ' days'), date('2025-01-03', i || ' days'),
    CASE i % 3 WHEN 0 THEN 'Iceland' WHEN 1 THEN 'Ireland' ELSE 'Norway' END, 10 + i * i / 100.0, NULL FROM n;
  PRAGMA foreign_keys = OFF; ${extraRows}`;
const faults = `
  INSERT INTO orders SELECT * FROM orders WHERE order_id = 1;
  INSERT INTO orders VALUES (2, 1, '2025-01-05', NULL, 'Norway', 5, NULL);
  UPDATE orders SET customer_id = 9 WHERE order_id = 10;
  UPDATE orders SET order_date = '2025-02-30', ship_date = NULL WHERE order_id = 11;
  UPDATE orders SET order_date = '1900-01-01' WHERE order_id = 12;
  UPDATE orders SET order_date = '2999-01-01', ship_date = NULL WHERE order_id = 13;
  UPDATE orders SET ship_date = '2024-01-01' WHERE order_id = 14;
  UPDATE orders SET region = 'norway ' WHERE order_id = 15;
  UPDATE orders SET region = 'Norawy' WHERE order_id = 16;
  UPDATE orders SET amount = 99999 WHERE order_id = 17;
  UPDATE orders SET region = 'N/A' WHERE order_id = 18;
  UPDATE orders SET amount = 'TBD' WHERE order_id = 19;`;
const manyTables = Array.from({ length: 70 }, (_, index) => `CREATE TABLE t${index} (label TEXT);`).join("");
const databases = {
  shop: shopSalesSql,
  clean: buildOrdersSql(""),
  messy: buildOrdersSql(faults),
  many: `BEGIN; ${manyTables} COMMIT`,
};
await setUpChat({
  files: Object.entries(databases).map(([name, sql]) => makeDatabase(sql, `${name}.db`)),
  env: { ASKLITE_MODEL: "builtin" },
});
const askShop = (question: string) => askQuestion(localActor, { question, database: "shop" });

describe("an overview", () => {
  test("has the main metrics, their trend and the top breakdowns", async () => {
    const { answer, results } = await askShop("Give me an overview");
    expect(Object.fromEntries(results.map(({ title, rows }) => [title, rows]))).toEqual({
      "Key figures": [[1900, 10, 31]],
      "Revenue by month": [
        ["2024-03", 100],
        ["2025-02", 1000],
        ["2025-03", 500],
        ["2025-04", 300],
      ],
      "Number of orders by month": [
        ["2024-03", 1],
        ["2025-02", 4],
        ["2025-03", 4],
        ["2025-04", 1],
      ],
      "Revenue by region": [
        ["West", 1300],
        ["East", 250],
        ["South", 200],
        [null, 100],
        ["Island", 50],
      ],
      "Revenue by product": [
        ["Tent", 1500],
        ["Lamp", 400],
      ],
    });
    expect(answer).toContain("down 50% from 2025-02. The data ends on 2025-04-02, so 2025-04 may be incomplete.");
  });

  test("is saved as a board of semantic queries", async () => {
    const { threadId } = await askShop("summarise this data");
    const steps = listMessages(getThread(localActor, threadId)).messages[1].parts.filter(isToolPart);
    const { board } = getAnalysisOutput(steps[0]);
    expect(board.tiles.map(({ query }) => Object.keys(query))).toEqual(Array(5).fill(["semantic"]));
    expect(await saveBoard(localActor, { database: "shop", ...board })).toMatchObject({ title: "shop overview" });
  });

  test("is in Chinese for a Chinese question", async () => {
    const { answer, results } = await askShop("给我一个数据概览");
    expect(answer).toContain("销售额 1,900");
    expect(results[1].title).toBe("每月销售额");
  });
});

describe("a data check", () => {
  const checkDatabase = (database: string) => askQuestion(localActor, { question: "Check this data", database });

  test("finds each kind of problem, with its rows", async () => {
    const { results } = await checkDatabase("messy");
    expect(Object.fromEntries(results.map(({ title, rows }) => [title, rows.map(([id]) => id)]))).toEqual({
      "1 duplicate row in orders": [1],
      "1 duplicate key in orders.order_id, on rows that differ": [1, 1, 2, 2],
      "1 orphaned key in orders.customer_id, with no row in customers": [10],
      "1 invalid date in orders.order_date": [11],
      "1 date in orders.order_date before 1900, or a placeholder such as 1970-01-01": [12],
      "1 future date in orders.order_date": [13],
      "1 row with orders.ship_date before order_date": [14],
      "2 rows with a variant spelling in orders.region: “Norway”, “norway ”, “Norawy”": [15, 16],
      "1 outlier in orders.amount: 99,999, where the rest are 5 to 410": [17],
      "1 missing value in orders.region (0.5%)": [18],
      "1 text value among the numbers of orders.amount": [19],
    });
  });

  test("finds nothing in clean data", async () => {
    const { answer, results } = await checkDatabase("clean");
    expect(results).toEqual([]);
    expect(answer).toContain(
      "Found no duplicates, orphaned keys, impossible dates, variant spellings, outliers or missing values.",
    );
  });

  test("states the tables and columns that it skips", async () => {
    expect((await checkDatabase("many")).answer).toMatch(/Not checked, since the limit is 20 tables: .* and 38 more/);
    expect((await checkDatabase("shop")).answer).toContain(
      "being secret, binary or past the limit of 60 columns: api_key",
    );
  });
});

describe("a change", () => {
  test("is split over groups that appear, vanish or are NULL", async () => {
    const { answer, results } = await askShop("Why did revenue drop in March?");
    expect(results.slice(0, 2).map(({ rows }) => rows)).toEqual([
      [[1000, 500, -500]],
      [
        ["West", 700, 200, -500],
        ["South", 200, null, -200],
        ["East", 100, 150, 50],
        ["Island", null, 50, 50],
        [null, null, 100, 100],
      ],
    ]);
    expect(answer).toContain("No year was given, so this is March 2025, the latest in the data.");
  });

  test("of an average has contributions that add up", async () => {
    const [total, ...splits] = (await askShop("Why did the average quantity drop in March 2025?")).results;
    expect(total.rows).toEqual([[4, 2.75, -1.25]]);
    expect(splits).toHaveLength(2);
    for (const { rows } of splits) expect(rows.reduce((sum, row) => sum + Number(row[3]), 0)).toBeCloseTo(-1.25);
  });

  test.each([
    ["Why did revenue rise in March?", "Revenue did not rise in March 2025."],
    [
      "Why did revenue drop in April?",
      "The data ends on 2025-04-02, so April 2025 may be incomplete. In the first 2 days of March 2025 it was 200",
    ],
    ["Why did the maximum quantity change in March?", "The change cannot be split"],
    ["What caused the drop in West revenue in March?", /from 700(.00)? in February 2025 to 200/],
    ["Why is revenue up in March year over year?", /from 100(.00)? in March 2024 to 500/],
    ["Why did revenue drop in March 2019?", "There is no data for March 2019"],
    ["Why did morale drop in March?", "I cannot read “morale” as one measure"],
    ["为什么三月的销售额下降了？", "销售额从 2025年2月 的 1,000"],
  ])("%s", async (question, expected) => {
    expect((await askShop(question)).answer).toMatch(expected);
  });

  test("with no measure is about the previous answer's", async () => {
    const { threadId } = await askShop("Total quantity by month");
    const { answer } = await askQuestion(localActor, { question: "Why did it drop in March?", threadId });
    expect(answer).toContain("Quantity fell by 5");
  });
});
