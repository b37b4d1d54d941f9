import { beforeAll, expect, test } from "vitest";
import {
  createBucket,
  createCount,
  createField,
  type SemanticServer,
  startSemanticServer,
} from "@/test/semantic-server";

const seconds = ["2025-11-03T12:00Z", "2026-03-05T12:00Z", "2026-03-21T12:00Z"].map((text) => Date.parse(text) / 1000);
const encode = (toValue) => seconds.map(toValue);

const encodings = {
  unix_seconds: ["created_at INTEGER", seconds],
  unix_seconds_text: ["timestamp TEXT", encode((time) => `'${time}'`)],
  unix_milliseconds: ["createdAt DATETIME", encode((time) => time * 1000)],
  unix_microseconds: ["dateAdded INTEGER", encode((time) => time * 1e6)],
  chinese_name: ["下单时间 INTEGER", seconds],
  webkit: ["visit_time INTEGER", encode((time) => BigInt(time + 11_644_473_600) * 1_000_000n)],
  core_data: ["modified TIMESTAMP", encode((time) => time - 978_307_200 + 0.25)],
  ticks: ["LoggedAt BIGINT", encode((time) => BigInt(time + 62_135_596_800) * 10_000_000n)],
  julian: ["observed_time REAL", encode((time) => time / 86_400 + 2_440_587.5)],
  serial: ["invoice_date INTEGER", encode((time) => Math.floor(time / 86_400) + 25_569)],
  compact: ["day INTEGER", [20251103, 20260305, 20260321]],
  compact_text: ["交易日期 TEXT", ["'20251103'", "'20260305'", "'20260321'"]],
  month_first: ["placed TEXT", ["'11/3/2025'", "'3/5/2026'", "'3/21/2026 4:05 PM'"]],
  day_first: ["datum DATE", ["'03.11.2025'", "'05.03.2026'", "'21.03.2026'"]],
  month_names: ["shipped TEXT", ["'3 Nov 2025'", "'March 5, 2026'", "'21-Mar-2026'"]],
  chinese_text: ["日期 TEXT", ["'2025年11月3日'", "'2026年3月5日'", "'2026/3/21'"]],
  iso_and_milliseconds: ["createdAt DATETIME", ["'2025-11-03 12:00:00'", seconds[1] * 1000, seconds[2] * 1000]],
  three_formats: ["paid_at", [seconds[0], seconds[1] * 1000, "'21/03/2026'"]],
};

const tablesSql = Object.entries(encodings).map(
  ([table, [column, values]]) =>
    `CREATE TABLE ${table}(${column}); INSERT INTO ${table} VALUES (${values.join("), (")});`,
);

const otherSql = `
  CREATE TABLE lookalikes(id INTEGER PRIMARY KEY, order_no, phone, amount, population, response_time, created_by, build_year, version, time);
  INSERT INTO lookalikes VALUES
    (1772712000, 20260305, 1772712000, 45000, 1772712000, 794404800, 1772712000, 1999, '1.2.10', 45000),
    (1774094400, 20260321, 1774094400, 46000, 1774094400, 795787200, 1774094400, 2004, '1.3.11', 46000);
  CREATE TABLE people(birth_date INTEGER, updated_at INTEGER);
  INSERT INTO people VALUES (631152000, 1772712000), (-315619200, 1772712000), (788918400, 1772712000);
  CREATE TABLE shipments(due_date TEXT, updated_at TEXT, shipment_date TEXT);
  INSERT INTO shipments VALUES ('01/02/2026', '2026-03-31T23:30:00Z', '2026-03-31 23:30:00');
  CREATE TABLE holidays(day_date INTEGER); INSERT INTO holidays VALUES (1775001600000), (1775088000000);
  CREATE TABLE sessions(ended_at INTEGER); INSERT INTO sessions VALUES (0), (0), (1772712000);
  CREATE VIEW recent AS SELECT created_at AS signup FROM unix_seconds;
  CREATE TABLE ZTRIP(Z_PK INTEGER PRIMARY KEY, Z_ENT INTEGER, ZSTARTDATE TIMESTAMP, ZNAME VARCHAR);
  INSERT INTO ZTRIP VALUES (1, 1, 100000000.5, 'Oslo');
  CREATE TABLE tblClient(fldName TEXT, fldCity TEXT, fldJoinDate TEXT)`;

let server: SemanticServer;
beforeAll(async () => {
  server = await startSemanticServer({
    "times.db": tablesSql.join("") + otherSql,
    "zoned.csv": "Total,Created at\n5,2026-03-04 10:00:00 -0500\n6,2026-03-31 21:15:00 -0400\n",
  });
});

const countByMonth = (database: string, table: string, field: string, timeZone = "UTC") =>
  server.ask(database, createCount(table), { by: [createBucket("month", table, field)], timeZone });

test.each(Object.entries(encodings))("%s is grouped and filtered as a time", async (table, [definition]) => {
  const [name] = definition.split(" ");
  const { rows, remarks } = await countByMonth("times", table, name);
  expect(rows).toEqual([
    ["2025-11", 1],
    ["2026-03", 2],
  ]);
  expect(remarks).toEqual([expect.stringContaining(`${name} is read as`)]);
  const period = { type: "calendar", unit: "year", offset: 0 } as const;
  const filter = { type: "inPeriod", period, args: [createField(table, name)] };
  expect((await server.ask("times", createCount(table), { filter })).rows).toEqual([[2]]);
});

test("no id, phone number, amount, duration or version is taken for a date", async () => {
  const { fields } = await server.getEntity("times", "lookalikes");
  expect(fields.filter(({ role }) => role === "time").map(({ name, encoding }) => [name, encoding.formats])).toEqual([
    ["build_year", ["year"]],
  ]);
});

test("an instant falls in the asker's month, and a local time in the stored one", async () => {
  expect((await countByMonth("times", "shipments", "updated_at", "Asia/Tokyo")).rows).toEqual([["2026-04", 1]]);
  expect((await countByMonth("times", "shipments", "shipment_date", "Asia/Tokyo")).rows).toEqual([["2026-03", 1]]);
});

test("an imported time with an offset falls in the asker's month", async () => {
  expect((await countByMonth("zoned", "zoned", "Created at", "America/New_York")).rows).toEqual([["2026-03", 2]]);
});

test("a list shows an instant in the asker's time zone, as its assumption states", async () => {
  const dimensions = ["updated_at", "shipment_date"].map((name) => ({
    name,
    expression: createField("shipments", name),
  }));
  const query = { dimensions, measures: [], stages: [] };
  const calendar = { timeZone: "Asia/Tokyo", today: "2026-06-15" };
  const { sql, assumptions } = await server.call("compile_query", { database: "times", query, ...calendar });
  const { rows } = await server.call("run_select", { database: "times", sql });
  expect(rows).toEqual([["2026-04-01 08:30:00", "2026-03-31 23:30:00"]]);
  expect(assumptions).toMatchObject([{ message: "updated_at is stored in UTC, and shown in your time zone." }]);
});

test("a date stored as midnight UTC keeps its day in every zone", async () => {
  expect((await countByMonth("times", "holidays", "day_date", "America/Chicago")).rows).toEqual([["2026-04", 2]]);
});

test("Unix birth dates are not taken for recent Core Data times", async () => {
  const { rows } = await countByMonth("times", "people", "birth_date");
  expect(rows.map(([month]) => month)).toEqual(["1960-01", "1990-01", "1995-01"]);
});

test("0 is no time", async () => {
  expect((await countByMonth("times", "sessions", "ended_at")).rows).toEqual([
    ["2026-03", 1],
    [null, 2],
  ]);
});

test("dates that fit both field orders carry a warning", async () => {
  expect((await countByMonth("times", "shipments", "due_date")).warnings).toEqual([
    "The dates in due_date could have the day or the month first. due_date is read as month/day/year.",
  ]);
});

test("a view's column is read like the column that it selects", async () => {
  expect((await countByMonth("times", "recent", "signup")).rows).toEqual([
    ["2025-11", 1],
    ["2026-03", 2],
  ]);
});

test("the main time is that of the row's event, and never a birth date or a last update", async () => {
  expect((await server.getEntity("times", "shipments")).timeField).toBe("shipment_date");
  expect((await server.getEntity("times", "people")).timeField).toBeUndefined();
});

test.each([
  ["ZTRIP", "trip", [undefined, undefined, "start date", "name"]],
  ["tblClient", "client", ["name", "city", "join date"]],
])("the prefixed names of %s get labels", async (table, label, fieldLabels) => {
  const entity = await server.getEntity("times", table);
  expect([entity.label, entity.fields.map((field) => field.label)]).toEqual([label, fieldLabels]);
});

test("a Core Data table counts from 2001 even for early times", async () => {
  expect((await countByMonth("times", "ZTRIP", "ZSTARTDATE")).rows).toEqual([["2004-03", 1]]);
});
