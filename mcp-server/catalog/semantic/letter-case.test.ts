import { beforeAll, expect, test } from "vitest";
import {
  buildSeriesCte,
  createCount,
  createField,
  type SemanticServer,
  startSemanticServer,
} from "@/test/semantic-server";

const schema = `
  CREATE TABLE bills (team TEXT, promo_code TEXT, unit TEXT, batch TEXT);
  INSERT INTO bills VALUES ('sales', 'save', 'MW', 'aB1'), ('Sales', 'SAVE', 'mW', 'Ab1'), ('Sales ', 'save', 'MW', 'aB1'),
    ('Économie', 'save', 'MW', 'aB1'), ('Économie', 'save', 'MW', 'aB1'), ('économie', 'save', 'MW', 'aB1');
  CREATE TABLE visits (city TEXT);
  ${buildSeriesCte(40_000)} INSERT INTO visits SELECT iif(n = 23457, 'OSLO', 'Oslo') FROM c`;
const team = createField("bills", "team");
let server: SemanticServer;

beforeAll(async () => {
  server = await startSemanticServer({ "office.db": schema });
});

test("values that differ in letter case are one group, in the most frequent spelling", async () => {
  const { rows, remarks } = await server.ask("office", createCount("bills"), { by: [team] });
  expect(rows).toEqual([
    ["Sales", 3],
    ["Économie", 3],
  ]);
  expect(remarks).toEqual([expect.stringContaining("Values of team that differ only in letter case count as one.")]);
});

test.each([
  { type: "in", values: ["sales"], args: [team] },
  { type: "in", values: ["sales"], args: [team], asGrouped: true },
  { type: "compare", operator: "=", args: [team, { type: "literal", value: "sales" }] },
])("a filter matches every spelling: %j", async (filter) => {
  expect((await server.ask("office", createCount("bills"), { filter })).rows).toEqual([[3]]);
});

test.each(["promo_code", "unit", "batch"])("the codes in %s keep their letter case", async (name) => {
  const { rows } = await server.ask("office", createCount("bills"), { by: [createField("bills", name)] });
  expect(rows).toHaveLength(2);
});

test("a spelling outside the sample joins its group", async () => {
  const { rows } = await server.ask("office", createCount("visits"), { by: [createField("visits", "city")] });
  expect(rows).toEqual([["Oslo", 40_000]]);
});
