import { beforeAll, expect, test } from "vitest";
import {
  createAggregate,
  createCount,
  createField,
  type SemanticServer,
  startSemanticServer,
} from "@/test/semantic-server";

const schema = `
  CREATE TABLE lines (order_id TEXT, channel TEXT, product TEXT, quantity INT, unit_price REAL, tax_pct REAL, shipping REAL);
  INSERT INTO lines VALUES ('A', 'web', 'rye', 1, 1, 7, 5), ('A', 'web', 'tart', 2, 2, 19, 5),
    ('B', 'shop', 'rye', 4, 1, 7, 7), ('B', 'shop', 'tart', 1, 2, 19, 7), ('C', 'web', 'rye', 1, 1, 7, 9);
  CREATE TABLE trips (id INTEGER PRIMARY KEY, driver TEXT, fee REAL);
  INSERT INTO trips VALUES (1, 'Ann', 10), (2, 'Bo', 20);
  CREATE TABLE stops (id INTEGER PRIMARY KEY, trip_id INT REFERENCES trips, town TEXT, minutes INT);
  INSERT INTO stops VALUES (1, 1, 'Oslo', 5), (2, 1, 'Moss', 6), (3, 2, 'Oslo', 7)`;
let server: SemanticServer;

beforeAll(async () => {
  server = await startSemanticServer({ "shop.db": schema });
});

test.each([
  ["tax_pct", "tax_pct is a percentage"],
  ["unit_price", "unit_price is a price, rate or level"],
])("a sum of %s has a warning, and its average has none", async (name, cause) => {
  const sum = createAggregate("sum", "lines", name);
  expect((await server.ask("shop", sum)).warnings).toEqual([expect.stringContaining(cause)]);
  const quotient = { type: "arithmetic", operator: "/", args: [sum, createCount("lines")] };
  for (const average of [createAggregate("avg", "lines", name), quotient])
    expect((await server.ask("shop", average)).warnings).toEqual([]);
});

test.each([
  ["lines", "shipping", "lines", "product", undefined],
  ["trips", "fee", "stops", "town", undefined],
  ["trips", "fee", "stops", "town", "stops"],
])("the groups of %s.%s by %s.%s overlap (root: %s)", async (table, amount, groupTable, group, entity) => {
  const options = { by: [createField(groupTable, group)], entity };
  const { warnings } = await server.ask("shop", createAggregate("sum", table, amount), options);
  expect(warnings).toEqual([expect.stringMatching(`^The groups overlap.* ${amount} .* every ${group} `)]);
});

test.each([
  ["lines", "shipping", "lines", "channel"],
  ["lines", "shipping", "lines", "order_id"],
  ["lines", "quantity", "lines", "product"],
  ["trips", "fee", "stops", "trip_id"],
  ["stops", "minutes", "trips", "driver"],
])("the groups of %s.%s by %s.%s do not overlap", async (table, amount, groupTable, group) => {
  const by = [createField(groupTable, group)];
  expect((await server.ask("shop", createAggregate("sum", table, amount), { by })).warnings).toEqual([]);
});
