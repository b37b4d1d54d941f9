import { beforeAll, expect, test } from "vitest";
import { createAggregate, createField, type SemanticServer, startSemanticServer } from "@/test/semantic-server";

let server: SemanticServer;
beforeAll(async () => {
  server = await startSemanticServer({
    "costs.db": `
      CREATE TABLE trips(city TEXT, fare TEXT, toll TEXT);
      INSERT INTO trips VALUES ('Oslo', '$1,000.50', '$1'), ('Oslo', '€20', 'USD 2'), ('Lima', 'USD 3', '$4'), ('Lima', '7', '$8');
      CREATE TABLE payments(amount REAL, currency TEXT, status TEXT);
      INSERT INTO payments VALUES (1, 'EUR', 'paid'), (2, 'EUR', 'void'), (4, 'USD', 'paid'), (8, 'JPY', 'paid')`,
    "bills.csv": "vendor,cost\nA,$10.00\nB,£2.50\nC,$1.25\n",
  });
});

test("amounts with different currency symbols are summed separately", async () => {
  const { rows, warnings } = await server.ask("costs", createAggregate("sum", "trips", "fare"), {
    by: [createField("trips", "city")],
  });
  expect(new Set(rows)).toEqual(
    new Set([
      ["Lima", null, 7],
      ["Lima", "USD", 3],
      ["Oslo", "EUR", 20],
      ["Oslo", "USD", 1000.5],
    ]),
  );
  expect(warnings).toEqual([expect.stringContaining("several currencies")]);
});

test("an imported column with several currency symbols is summed separately", async () => {
  const { rows } = await server.ask("bills", createAggregate("sum", "bills", "cost"));
  expect(Object.fromEntries(rows)).toEqual({ GBP: 2.5, USD: 11.25 });
});

test("two symbols of one currency are summed together", async () => {
  expect((await server.ask("costs", createAggregate("sum", "trips", "toll"))).rows).toEqual([[15]]);
});

test("the split by currency does not skip a default filter on the currency column", async () => {
  const next = { type: "filter", table: "payments", formula: "currency <> 'JPY' and status = 'paid'" };
  await server.call("change_definition", { database: "costs", isAdmin: true, next });
  const { rows } = await server.ask("costs", createAggregate("sum", "payments", "amount"));
  expect(Object.fromEntries(rows)).toEqual({ EUR: 1, USD: 4 });
});
