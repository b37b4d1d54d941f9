import { beforeAll, expect, test } from "vitest";
import {
  createAggregate,
  createCount,
  createField,
  createMetric,
  type SemanticServer,
  startSemanticServer,
} from "@/test/semantic-server";

const billing = `
  CREATE TABLE payments (id INTEGER PRIMARY KEY, customer TEXT, amount_cents INT, refund_amount INT, status TEXT);
  INSERT INTO payments VALUES (1, 'Ann', 150, 0, 'succeeded'), (2, 'Ann', 200, 0, 'failed'),
    (3, 'Bo', 400, 4, 'refunded'), (4, 'Bo', 800, 0, 'pending'), (5, 'Cy', 1600, 0, NULL)`;
const shop = `
  CREATE TABLE lines (order_id TEXT, product TEXT, quantity INT, priceInCents INT, shipping_cents INT, currency TEXT);
  INSERT INTO lines VALUES ('A', 'rye', 1, 150, 500, 'EUR'), ('A', 'tart', 2, 200, 500, 'EUR'),
    ('B', 'rye', 4, 150, 700, 'EUR'), ('B', 'tart', 1, 200, 700, 'EUR'), ('C', 'rye', 1, 150, 900, 'EUR');
  CREATE TABLE fees (fee REAL, fee_cents INT);
  INSERT INTO fees VALUES (2.5, 250)`;
const total = createAggregate("sum", "payments", "amount");
const status = createField("payments", "status");
const createStatusTest = (value: string) => ({ type: "in", values: [value], args: [status] });
let server: SemanticServer;

beforeAll(async () => {
  server = await startSemanticServer({ "billing.db": billing, "corrected.db": billing, "shop.db": shop });
});

test.each([total, createMetric("revenue")])("$type: failed and refunded payments are left out", async (measure) => {
  const { rows, warnings } = await server.ask("billing", measure);
  expect(rows).toEqual([[25.5]]);
  expect(warnings).toEqual([
    'Rows whose status is "failed" or "refunded" are left out of the amounts. Rows whose status is "pending" count unless a filter excludes them.',
  ]);
});

test("a count, and a total of another column, include every payment", async () => {
  expect((await server.ask("billing", createCount("payments"))).rows).toEqual([[5]]);
  expect((await server.ask("billing", createAggregate("sum", "payments", "refund_amount"))).rows).toEqual([[4]]);
});

test("a query that selects or groups by status includes failed payments", async () => {
  expect((await server.ask("billing", total, { filter: createStatusTest("failed") })).rows).toEqual([[2]]);
  expect((await server.ask("billing", total, { by: [status] })).rows).toContainEqual(["failed", 2]);
  const share = { type: "arithmetic", operator: "/", args: [{ ...total, filter: createStatusTest("failed") }, total] };
  expect((await server.ask("billing", share)).rows).toEqual([[2 / 31.5]]);
});

test("a query that excludes refunded payments still leaves out failed ones", async () => {
  const filter = { type: "not", operands: [createStatusTest("refunded")] };
  expect((await server.ask("billing", total, { filter })).rows).toEqual([[25.5]]);
});

test("switching off the table's filter includes every payment", async () => {
  const next = { type: "filter", table: "payments", formula: null };
  await server.call("change_definition", { database: "corrected", isAdmin: true, next });
  expect((await server.ask("corrected", total)).rows).toEqual([[31.5]]);
});

test("cents are totalled and compared in whole units, and the stored column is unchanged", async () => {
  const { columns, remarks } = await server.ask("billing", total);
  expect(columns[0].unit).toEqual({ type: "currency" });
  expect(remarks).toEqual(["amount_cents is read as cents, and divided by 100."]);
  const args = [createField("payments", "amount"), { type: "literal", value: 5 }];
  const filter = { type: "compare", operator: ">", args };
  expect((await server.ask("billing", createCount("payments"), { filter })).rows).toEqual([[2]]);
  expect((await server.ask("billing", createAggregate("sum", "payments", "amount_cents"))).rows).toEqual([[2550]]);
});

test("an amount in cents keeps its grain and currency, and gives revenue", async () => {
  const { rows, columns } = await server.ask("shop", createAggregate("sum", "lines", "shipping"));
  expect([rows, columns[0].unit]).toEqual([[[21]], { type: "currency", code: "EUR" }]);
  expect((await server.ask("shop", createMetric("revenue"))).rows).toEqual([[15]]);
});

test("a stored column keeps its name beside a column of cents", async () => {
  expect((await server.getEntity("shop", "fees")).fields.map(({ name }) => name)).toEqual(["fee", "fee_cents"]);
});
