import * as fc from "fast-check";
import { expect, test } from "vitest";
import { startPlanner } from "@/test/planner";
import { detectLanguage } from "../detect-language";
import { parseNumber } from "./patterns";

const { askQuestion } = await startPlanner({
  orders: `
    CREATE TABLE 订单 (订单号 TEXT, 日期 DATE, 地区 TEXT, 产品 TEXT, 数量 INTEGER, 销售额 REAL, 状态 TEXT);
    INSERT INTO 订单 VALUES
      ('A1', '2024-01-05', '华东', '手机', 1, 10000, '已完成'), ('A2', '2024-02-10', '华北', '手机', 2, 20000, '已完成'),
      ('A3', '2024-02-20', '华东', '键盘', 3, 10000, '已退款'), ('A4', '2025-01-15', '华东', '手机', 4, 30000, '已完成'),
      ('A5', '2025-02-01', '华北', '键盘', 5, 25000, '已完成'), ('A6', '2025-02-09', '华东', '键盘', 6, 5000, '已退款');`,
  shop: `
    CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, country TEXT);
    CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers, amount REAL, status TEXT);
    INSERT INTO customers VALUES (1, 'Ada', 'Germany'), (2, 'Bo', 'USA'), (3, 'Cy', 'Germany');
    INSERT INTO orders VALUES (1, 1, 10, 'paid'), (2, 1, 30, 'cancelled'), (3, 2, 50, 'paid'), (4, 1, 20, 'paid');`,
  lines: `
    CREATE TABLE 销售 (商品 TEXT, 数量 INTEGER, 单价 REAL, 性别 INTEGER);
    INSERT INTO 销售 VALUES ('茶', 2, 5, 1), ('茶', 1, 5, 2), ('咖啡', 3, 10, 1);`,
  projects: `
    CREATE TABLE 项目 (项目名称 TEXT, "预算(万元)" REAL);
    INSERT INTO 项目 VALUES ('甲项', 50), ('乙项', 150), ('丙项', 300);`,
});

test.each([
  ["一共有多少订单？", [[6]]],
  ["订单数量是多少", [[6]]],
  ["华东的总数量", [[14]]],
  ["华东的营收", [[55000]]],
  [
    "各地区的销售额",
    [
      ["华东", 55000],
      ["华北", 45000],
    ],
  ],
  ["手机的平均销售额", [[20000]]],
  ["华东卖了多少台手机", [[5]]],
  ["销售额超过两万的订单有多少", [[2]]],
  ["销售额在1到2万之间的订单数", [[3]]],
  ["销售额2.5万以上的订单数", [[2]]],
  ["未退款的订单有多少", [[4]]],
  ["上个月的销售额", [[30000]]],
  ["去年1月到2月的销售额", [[40000]]],
  ["销售额最高的产品", [["手机", 60000]]],
  ["华东和华北一共有多少订单", [[6]]],
  ["销售额第二高的产品", [["键盘", 40000]]],
  ["华东比华北的销售额多多少", [[45000, 55000, 10000, expect.closeTo(22.2, 1)]]],
  ["华东卖了多少钱", [[55000]]],
  ["华东产品的销售额", [[55000]]],
  ["销售额的中位数", [[15000]]],
  [
    "华东和华北的销售额对比",
    [
      ["华东", 55000],
      ["华北", 45000],
    ],
  ],
  [
    "每个地区销售额最高的产品",
    [
      ["华东", "手机", 40000],
      ["华北", "键盘", 25000],
    ],
  ],
  [
    "各产品销售额占比",
    [
      ["手机", 60000, 60],
      ["键盘", 40000, 40],
    ],
  ],
  ["华东的订单中退款订单的占比", [[2, 50]]],
  ["2025年销售额同比增长多少", [[40000, 60000, 20000, 50]]],
  ["2024年累计销售额", [[40000]]],
  [
    "total 销售额 by 地区",
    [
      ["华东", 55000],
      ["华北", 45000],
    ],
  ],
])("answers %s on a Chinese schema", async (question, expected) => {
  expect((await askQuestion("orders", question)).rows).toEqual(expected);
});

test.each([
  ["德国有多少客户", [[2]]],
  ["美国客户的订单总金额", [[50]]],
  ["已取消的订单有多少", [[1]]],
  ["有多少客户没有订单", [[1]]],
  ["amount的最大值是多少", [[50]]],
])("answers %s on an English schema", async (question, expected) => {
  expect((await askQuestion("shop", question)).rows).toEqual(expected);
});

test("adds a running total to time buckets", async () => {
  const { rows } = await askQuestion("orders", "2024年每月累计销售额");
  expect(rows.map((row) => row.slice(1))).toEqual([
    [10000, 10000],
    [30000, 40000],
  ]);
});

test("converts a number to a column's unit of 万", async () => {
  expect((await askQuestion("projects", "预算超过100万的项目有多少个")).rows).toEqual([[2]]);
});

test("states the answer and the reading in Chinese", async () => {
  const { text } = await askQuestion("orders", "华东的数量合计");
  expect(text).toBe("数量的合计为 14。\n\n我的理解：筛选地区为“华东”；计算数量的合计。");
});

test("amends the previous question", async () => {
  const { plan } = await askQuestion("orders", "2025年的销售额");
  expect((await askQuestion("orders", "那2024年呢？", { previousPlan: plan })).rows).toEqual([[40000]]);
});

test("asks back about an unknown word, with choices that it can answer", async () => {
  const { text, declineCode, choices } = await askQuestion("orders", "各片区的销售额");
  expect([declineCode, text]).toEqual(["unknown_word", expect.stringContaining("找不到“片区”")]);
  expect(choices).toContain("各地区的销售额");
});

test.each([
  "各产品的利润",

  "为什么销售额下降了",
  "华东卖了多少",
  "销售额增长最多的地区",
  "删除已退款的订单",
])("declines %s", async (question) => {
  expect((await askQuestion("orders", question)).declined).toBe(true);
});

test("searches when there is no database", async () => {
  expect(await askQuestion("orders", "哪些文档提到了年假？", { schema: undefined })).toEqual({ query: "年假" });
});

test("scales digits by 万 and 亿", async () => {
  await fc.assert(
    fc.property(fc.nat(99_999), (value) => {
      expect([parseNumber(`${value / 10}万`), parseNumber(`${value}亿`)]).toEqual([value * 1000, value * 1e8]);
    }),
    { seed: 1 },
  );
});

test.each(["How many tickets mention 轴承异响?", "tickets about 加载慢"])("%s is an English question", (question) => {
  expect(detectLanguage(question)?.name).toBe("English");
});

test("states an assumption of the semantic model in Chinese", async () => {
  expect((await askQuestion("lines", "总销售额")).text).toContain("是 数量 × 单价 的合计。");
});

test.each([
  ["orders", "大单是指销售额超过两万的订单", "大单有多少", [[2]]],
  ["lines", "性别 1表示女士，2表示男士", "女士的总数量", [[5]]],
])("applies a note on %s: %s", async (database, text, question, expected) => {
  expect((await askQuestion(database, question, { notes: [{ text }] })).rows).toEqual(expected);
});

test("declines a question that a note restricts", async () => {
  const notes = [{ text: "销售额不含已退款的订单" }];
  expect((await askQuestion("orders", "华东的销售额", { notes })).declineCode).toBe("note_restriction");
});
