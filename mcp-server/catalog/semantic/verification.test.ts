import { basename, dirname } from "node:path";
import { beforeAll, expect, test } from "vitest";
import {
  buildSeriesCte,
  createAggregate,
  createBucket,
  createCount,
  createField,
  type SemanticServer,
  startSemanticServer,
} from "@/test/semantic-server";
import { makeDatabase } from "@/test/temp-files";

/** Too many rows to read whole. Each table has its exception in one row, which the sample misses. */
const series = buildSeriesCte(40_000);
const exception = "n = 20002";

const largeSql = `
  CREATE TABLE payments(amount REAL, currency TEXT, paid_at, is_refund TEXT, city TEXT, fee, booked TEXT, deleted_at TEXT);
  ${series} INSERT INTO payments SELECT 1, iif(${exception}, 'JPY', 'USD'),
    iif(${exception}, 1762171200000, '2026-03-05 12:00:00'), iif(${exception}, 'yes', iif(n % 2, 'Y', 'N')),
    iif(${exception}, 'Oslo ', 'Oslo'), iif(${exception}, '$1,000.00', 1),
    iif(${exception}, '25/03/2026', '04/03/2026'), NULL FROM c;
  CREATE TABLE lines(order_id INTEGER, product TEXT, shipping REAL, tax REAL, channel TEXT);
  ${series} INSERT INTO lines SELECT (n + 1) / 2, 'p' || (n % 2), 5, iif(${exception}, 100, 1 + (n + 1) / 2 % 2),
    iif(${exception}, NULL, 'web') FROM c;
  CREATE TABLE trash(name, a, b, deleted_at); ${series} INSERT INTO trash SELECT 'x', 1, 1, iif(${exception}, '2026-01-01', NULL) FROM c`;

let server: SemanticServer;
beforeAll(async () => {
  server = await startSemanticServer({
    "large.db": largeSql,
    "changing.db": "CREATE TABLE t(amount, currency); INSERT INTO t VALUES (1, 'USD')",
  });
  // The tests below prove nothing unless the sample misses the exceptions.
  expect((await server.getField("large", "payments", "amount")).unit).toEqual({ type: "currency", code: "USD" });
});

test("a second currency outside the sample splits the total", async () => {
  const { rows } = await server.ask("large", createAggregate("sum", "payments", "amount"));
  expect(rows.sort()).toEqual([
    ["JPY", 1],
    ["USD", 39_999],
  ]);
  expect((await server.getField("large", "payments", "amount")).unit).toEqual({ type: "currency", field: "currency" });
});

test("another date encoding outside the sample is read", async () => {
  const { rows } = await server.ask("large", createCount("payments"), {
    by: [createBucket("year", "payments", "paid_at")],
  });
  expect(rows).toEqual([
    [2025, 1],
    [2026, 39_999],
  ]);
});

test("a date outside the sample decides the field order", async () => {
  const { rows } = await server.ask("large", createCount("payments"), {
    by: [createBucket("month", "payments", "booked")],
  });
  expect(rows).toEqual([["2026-03", 40_000]]);
});

test("another boolean spelling outside the sample counts", async () => {
  const filter = { type: "in", values: [true], args: [createField("payments", "is_refund")] };
  expect((await server.ask("large", createCount("payments"), { filter })).rows).toEqual([[20_001]]);
});

test("a padded value outside the sample joins its group", async () => {
  const { rows } = await server.ask("large", createCount("payments"), { by: [createField("payments", "city")] });
  expect(rows).toEqual([["Oslo", 40_000]]);
});

test("a formatted number outside the sample is read", async () => {
  const { rows } = await server.ask("large", createAggregate("max", "payments", "fee"));
  expect(Math.max(...rows.map((row) => row.at(-1)))).toBe(1000);
});

test("a deleted row outside the sample is left out", async () => {
  expect((await server.ask("large", createCount("trash"))).rows).toEqual([[39_999]]);
});

test("the grain of a large table is found, and holds for a column that is constant in every order", async () => {
  expect((await server.ask("large", createAggregate("sum", "lines", "shipping"))).rows).toEqual([[100_000]]);
});

test("a column that differs within an order outside the sample is no longer read once for each order", async () => {
  const { rows, warnings } = await server.ask("large", createAggregate("sum", "lines by order_id", "tax"));
  expect([rows, warnings]).toEqual([[[60_098]], [expect.stringContaining("differs within some")]]);
});

test("a column that is blank on a line outside the sample takes its order's value", async () => {
  const { rows } = await server.ask("large", createCount("lines"), {
    by: [createField("lines by order_id", "channel")],
  });
  expect(rows).toEqual([["web", 40_000]]);
});

test("the model's version changes with its meaning, and not with every row", async () => {
  const path = server.paths["changing.db"];
  const readModelAfter = (sql: string, knownVersion?: string) => {
    makeDatabase(sql, basename(path), dirname(path));
    return server.call("semantic_model", { database: "changing", knownVersion });
  };
  const { version } = await readModelAfter("");
  expect(await readModelAfter("INSERT INTO t VALUES (2, 'USD')", version)).toEqual({ version });
  const { model } = await readModelAfter("INSERT INTO t VALUES (3, 'EUR')", version);
  expect(model.entities[0].fields[0].unit).toEqual({ type: "currency", field: "currency" });
});
