import { beforeAll, expect, test } from "vitest";
import { type SemanticServer, startSemanticServer } from "@/test/semantic-server";

const shopSql = `
  CREATE TABLE lines(order_id, created_at, shipping, product, quantity, price);
  INSERT INTO lines VALUES (1, 1772712000000, 8, 'a', 1, 10), (1, 1772712000000, 8, 'b', 2, 20),
    (2, 1774094400000, 5, 'a', 1, 10), (2, 1774094400000, 5, 'c', 1, 30);
  CREATE TABLE users(tags, settings, deleted_at, password);
  INSERT INTO users VALUES ('a, b', '{"theme":"dark","padding":"xxxxxxxxxxxxxxxx","token":"swordfish"}', '2026-01-01', '{"hint":"swordfish"}');
  CREATE TABLE payments(amount_cents, status, channel);
  INSERT INTO payments VALUES (150, 'paid', 'Web'), (250, 'failed', 'web'), (350, 'paid', 'Web');
  CREATE TABLE plain(name TEXT, is_active INTEGER); INSERT INTO plain VALUES ('a', 1)`;

let server: SemanticServer;
let text: string;
beforeAll(async () => {
  server = await startSemanticServer({ "shop.db": shopSql });
  text = await server.text("get_schema");
});

test("a date's expression runs as it stands", async () => {
  const [, expression] = /created_at.*UTC time: ([^;\n]+)/.exec(text);
  const { rows } = await server.call("run_select", { sql: `SELECT min(${expression}) FROM lines` });
  expect(rows).toEqual([["2026-03-05 12:00:00"]]);
});

test.each([
  "-- One row is a line item: count orders with count(DISTINCT order_id). Repeated on each line, so add once for each order_id: shipping.",
  "-- Metric revenue = sum(quantity * price)",
  "-- Unless asked otherwise, with users AS u, use only rows where u.deleted_at IS NULL",
  "-- Unless asked otherwise, aggregate amount_cents without the rows where status = 'failed'",
  "amount is this / 100.0",
  "letter case varies",
  "list separated by ','",
  "JSON with theme, padding",
])("the schema says: %s", (note) => {
  expect(text).toContain(note);
});

test("the prompt and describe_table have the same notes", async () => {
  const { stable } = await server.call("schema_prompt", { question: "" });
  for (const other of [stable, await server.text("describe_table", { table: "lines" })]) {
    expect(other).toContain("-- Metric revenue = sum(quantity * price)");
  }
});

test("no note has a secret column's keys or values", () => {
  expect(text).not.toMatch(/swordfish|hint/);
});

test("a table that needs no note gets none", async () => {
  expect(await server.text("describe_table", { table: "plain" })).not.toMatch(/^--/m);
});
