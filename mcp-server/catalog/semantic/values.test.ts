import { beforeAll, expect, test } from "vitest";
import {
  createAggregate,
  createCount,
  createField,
  createMetric,
  type SemanticServer,
  startSemanticServer,
} from "@/test/semantic-server";
import { buildWorkbook, formattedCell } from "@/test/workbook";

const { percent, duration, euros } = formattedCell;

const valuesSql = `
  CREATE TABLE films(title, genres, cast_ids, director);
  INSERT INTO films VALUES ('A', 'Drama, Comedy', '["x","y"]', 'Lee, Ang'), ('B', 'Drama', '["x"]', 'Ross, Al'), ('C', NULL, '[]', 'Lee, Al');
  CREATE TABLE 文章(标签); INSERT INTO 文章 VALUES ('美食、旅行'), ('美食');
  CREATE TABLE events(properties TEXT);
  INSERT INTO events VALUES
    ('{"plan":"pro","seats":3,"trial":true,"api_key":"swordfish"}'),
    (json_object('padding', hex(zeroblob(200)), 'plan', 'pro', 'seats', 4, 'trial', json('false'), 'geo', json_object('city', 'Oslo'))),
    ('not JSON');
  CREATE TABLE bills(amount TEXT, betrag TEXT, zip TEXT, hours_worked TEXT, call_duration TEXT, start_time TEXT);
  INSERT INTO bills VALUES ('$1,200.50', '1.200,50 €', '00123', '7:30', '00:45:00', '09:00:00'),
    ('($200.00)', '3,25 €', '10001', '30:15', '01:30:00', '10:30:00');
  CREATE TABLE members(admin BOOLEAN, newsletter TEXT, is_retired INTEGER, 是否会员 TEXT, gender TEXT, floor INTEGER);
  INSERT INTO members VALUES ('t', 'Y', -1, '是', 'F', 1), ('f', 'N', 0, '否', 'F', 0), (1, 'yes', -1, '是', 'F', 0), (0, 'n', 0, '否', 'F', 1);
  CREATE TABLE shops(region TEXT, owner TEXT); INSERT INTO shops VALUES ('East ', ' Ann'), ('East', 'Ann'), ('West', 'Ann  ');
  CREATE TABLE notes(deleted_at INTEGER); INSERT INTO notes VALUES (NULL), (0), (1772712000);
  CREATE TABLE tasks(is_deleted TEXT); INSERT INTO tasks VALUES ('N'), (NULL), ('Y');
  CREATE TABLE boards(id INTEGER PRIMARY KEY, is_deleted INTEGER); INSERT INTO boards VALUES (1, 0), (2, 1);
  CREATE TABLE cards(board_id REFERENCES boards); INSERT INTO cards VALUES (1), (1), (2);
  CREATE TABLE awards(result); INSERT INTO awards VALUES ('Won'), ('Nominated');
  CREATE TABLE pages(deleted_at TEXT); INSERT INTO pages VALUES (NULL)`;

let server: SemanticServer;
beforeAll(async () => {
  const sheets = {
    Deals: [
      ["name", "rebate", "effort", "fee", "bonus"],
      ["A", percent(0.25), duration(1.5), euros(4), 1],
      ["B", percent(0.1), duration(0.25), euros(6), { xml: "><f>D3*2</f>" }],
    ],
    Draft: [
      ["name", "sales"],
      ["A", 5],
      ["B", 6],
    ],
  };
  server = await startSemanticServer({
    "stored.db": valuesSql,
    "book.xlsx": await buildWorkbook(sheets, { hiddenSheets: ["Draft"] }),
    "rates.csv": "name,growth\nA,15%\nB,5%\n",
  });
});

test.each([
  [
    "films",
    "genres",
    "genre",
    [
      ["Comedy", 1],
      ["Drama", 2],
      [null, 1],
    ],
  ],
  [
    "文章",
    "标签",
    "标签",
    [
      ["旅行", 1],
      ["美食", 2],
    ],
  ],
])("the list %s.%s is grouped by element", async (table, column, element, expected) => {
  const { rows } = await server.ask("stored", createCount(table), { by: [createField(`${table}.${column}`, element)] });
  expect(rows).toEqual(expected);
});

test("a JSON array is a list, and a name with a comma is not", async () => {
  const { entities } = await server.getModel("stored");
  expect(entities.map(({ name }) => name).filter((name) => name.startsWith("films."))).toEqual([
    "films.genres",
    "films.cast_ids",
  ]);
});

test("fields of JSON text are measures, dimensions and flags, also past the sampled length", async () => {
  const by = [createField("events", "properties.geo.city")];
  const { rows } = await server.ask("stored", createAggregate("sum", "events", "properties.seats"), { by });
  expect(rows).toEqual([
    ["Oslo", 4],
    [null, 3],
  ]);
  expect((await server.ask("stored", createMetric("trial rate"))).rows).toEqual([[50]]);
});

test("a secret field of JSON text is not in the model", async () => {
  expect(JSON.stringify(await server.getModel("stored"))).not.toMatch(/api_key|swordfish/);
});

test.each([
  ["amount", 1000.5, { type: "currency", code: "USD" }],
  ["betrag", 1203.75, { type: "currency", code: "EUR" }],
  ["hours_worked", 37.75, { type: "duration", unit: "hour" }],
  ["call_duration", 2.25, { type: "duration", unit: "hour" }],
])("the text of %s adds up to %d", async (name, total, unit) => {
  const { rows, columns, remarks } = await server.ask("stored", createAggregate("sum", "bills", name));
  expect([rows, columns[0].unit, remarks.length]).toEqual([[[total]], unit, 1]);
});

test.each(["zip", "start_time"])("%s is no measure", async (name) => {
  expect((await server.getField("stored", "bills", name)).valueType).toBe("text");
});

test.each(["admin", "newsletter", "is_retired", "是否会员"])("%s is true in every spelling", async (name) => {
  const filter = { type: "in", values: [true], args: [createField("members", name)] };
  expect((await server.ask("stored", createCount("members"), { filter })).rows).toEqual([[2]]);
});

test.each(["gender", "floor"])("%s is no boolean", async (name) => {
  expect((await server.getField("stored", "members", name)).valueType).not.toBe("boolean");
});

test("values that differ only in spaces are one group, and match in either spelling", async () => {
  const byRegion = await server.ask("stored", createCount("shops"), { by: [createField("shops", "region")] });
  expect(byRegion.rows).toEqual([
    ["East", 2],
    ["West", 1],
  ]);
  const filter = { type: "in", values: [" Ann"], args: [createField("shops", "owner")] };
  expect((await server.ask("stored", createCount("shops"), { filter })).rows).toEqual([[3]]);
});

test.each(["notes", "tasks"])("soft-deleted %s are left out, with a warning", async (table) => {
  const { rows, warnings } = await server.ask("stored", createCount(table));
  expect([rows, warnings]).toEqual([[[2]], [expect.stringContaining("Deleted rows")]]);
});

test("the rows of a soft-deleted parent are counted, with a remark", async () => {
  const { rows, remarks } = await server.ask("stored", createCount("cards"));
  expect(rows).toEqual([[3]]);
  expect(remarks).toEqual(["This includes cards that belong to deleted boards."]);
});

test("with no lost row, the win rate is of all rows", async () => {
  expect((await server.ask("stored", createMetric("win rate"))).rows).toEqual([[50]]);
});

test("a table with no deleted row has no warning", async () => {
  expect((await server.ask("stored", createCount("pages"))).assumptions).toEqual([]);
});

test("cell formats and percent signs give units", async () => {
  const { fields } = await server.getEntity("book", "Deals");
  expect(fields.slice(1, 4).map(({ unit }) => unit)).toEqual([
    { type: "percent", scale: 1 },
    { type: "duration", unit: "hour" },
    { type: "currency", code: "EUR" },
  ]);
  expect((await server.ask("book", createAggregate("sum", "Deals", "effort"))).rows).toEqual([[42]]);
  expect((await server.getField("rates", "rates", "growth")).unit).toEqual({ type: "percent", scale: 100 });
});

test.each([
  ["Draft", "sales", "Draft comes from a sheet that is hidden in the workbook."],
  ["Deals", "bonus", "Some formulas in bonus had no saved value"],
])("reading %s.%s gives a warning, from a semantic query and from SQL", async (table, column, message) => {
  const { sql, warnings } = await server.ask("book", createAggregate("sum", table, column));
  expect(warnings).toEqual([expect.stringContaining(message)]);
  const { findings } = await server.call("check_result", { database: "book", sql, rowCount: 1 });
  expect(findings.map((finding) => finding.message)).toEqual(warnings);
});

test("SQL that reads neither gets no warning", async () => {
  const sql = "SELECT sum(fee) FROM Deals";
  expect((await server.call("check_result", { database: "book", sql, rowCount: 1 })).findings).toEqual([]);
});
