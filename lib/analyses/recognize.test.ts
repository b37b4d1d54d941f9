import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseChangeQuestion } from "./change/parse-question";
import { recognizeTableRequest } from "./recognize";

const schema = { database: "shop", tables: [{ name: "order_items" }, { name: "issues" }, { name: "客户" }] };
const today = "2026-05-10";

test.each([
  ["Give me an overview", "overview", undefined],
  ["Can you summarise this spreadsheet?", "overview", undefined],
  ["What are the key metrics?", "overview", undefined],
  ["How are we doing?", "overview", undefined],
  ["Build a dashboard for order items", "overview", "order_items"],
  ["给我看看整体情况", "overview", undefined],
  ["Check this data", "check", undefined],
  ["Is there anything wrong with my data?", "check", undefined],
  ["Any duplicates or missing values in the order_items table?", "check", "order_items"],
  ["Run a data quality check", "check", undefined],
  ["这份数据有没有问题？", "check", undefined],
  ["检查一下客户表", "check", "客户"],
  ["Give me an overview of issues", "overview", "issues"],
  ["Summarize sales by region", undefined, undefined],
  ["Show me the issues", undefined, undefined],
  ["Check how many orders shipped", undefined, undefined],
])("%s", (question, type, table) => {
  const request = recognizeTableRequest(question, schema);
  expect([request?.type, request?.table]).toEqual([type, table]);
});

test.each([
  ["Why did revenue drop in March?", ["revenue", "drop", "March", undefined]],
  ["How come orders went up last month?", ["orders", "rise", "last month", undefined]],
  ["What's behind the decline in profit in the first quarter?", ["profit", "drop", "Q1", undefined]],
  ["Explain the change in sales between 2024 and 2025", ["sales", undefined, "2025", "2024"]],
  ["Why was March revenue lower than January?", ["revenue", "drop", "March", "January"]],
  ["Why did high priority tickets drop in June last year?", ["high priority tickets", "drop", "June 2025", undefined]],
  ["Why did we get fewer orders in 2025-Q3?", ["orders", "drop", "Q3 2025", undefined]],
  ["去年第三季度利润同比下滑的原因是什么", ["利润", "drop", "Q3 2025", "a year earlier"]],
  ["为什么3月的销售额比1月少了", ["销售额", "drop", "march", "january"]],
  ["Revenue growth by month", undefined],
  ["What is the reason for each refund?", undefined],
  ["各退货原因的数量", undefined],
])("%s", (question, expected) => {
  const parsed = parseChangeQuestion(question, today);
  expect(parsed && [parsed.measureText, parsed.premise, parsed.period, parsed.baseline]).toEqual(expected);
});

test("any sequence of cue words is parsed or passed on", () => {
  const word = fc.constantFrom(
    "why",
    "drop",
    "in",
    "March",
    "31",
    "2025",
    "Q4",
    "than",
    "last year",
    "为什么",
    "13月",
    "跌",
    "'",
  );
  void fc.assert(
    fc.property(fc.array(word), (words) => {
      expect(parseChangeQuestion(words.join(" "), today)?.locale ?? "en").toMatch(/^(en|zh)$/);
    }),
    { seed: 1 },
  );
});
