import Database from "better-sqlite3";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { sqliteDialect } from "@/core/sql/dialects/sqlite";
import { buildBrowseSql } from "./browse-sql";
import { describeFilter, parseBrowseState, serializeBrowseState } from "./view";

const total = 12_050;
const db = new Database(":memory:").exec(`
  CREATE TABLE "my things"(n INTEGER, "a?'b" TEXT, score INTEGER);
  WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < ${total})
  INSERT INTO "my things" SELECT n, NULL, nullif(n % 70, 0) FROM c`);
const table = {
  name: "my things",
  kind: "table",
  rowId: "rowid",
  indexes: [],
  columns: [
    { name: "n", kind: "integer" },
    { name: "a?'b", kind: "text" },
    { name: "score", kind: "integer" },
  ],
};

test.each(["ascending", "descending"])("a deep %s page is the same from either end", (direction) => {
  const { page } = buildBrowseSql(table, { filters: [], sort: { column: "score", direction } }, sqliteDialect);
  for (const offset of [11_800, 12_000]) {
    const fromEnd = page(offset, total);
    expect(fromEnd.isReversed).toBe(true);
    expect(db.prepare(fromEnd.sql).all().reverse()).toEqual(db.prepare(page(offset).sql).all());
  }
});

test("a filter's text stays text, in the URL and in the SQL", async () => {
  const property = fc.property(fc.string({ minLength: 1 }), fc.constantFrom("eq", "contains"), (value, op) => {
    db.prepare(`UPDATE "my things" SET "a?'b" = ? WHERE rowid = 1`).run(value);
    const view = { filters: [{ column: "a?'b", op, value }], offset: 0 };
    const { count } = buildBrowseSql(
      table,
      parseBrowseState(new URLSearchParams(String(serializeBrowseState(table.name, view)))),
      sqliteDialect,
    );
    expect(db.prepare(count).pluck().get()).toBe(1);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test("invalid URL parameters fall back to the default state", () => {
  expect(parseBrowseState(new URLSearchParams("offset=1;DROP&column=n&op=constructor"))).toEqual({
    filters: [],
    offset: 0,
  });
});

test("the ne filter includes NULL, and its description says so", () => {
  const filter = { column: "score", op: "ne", value: "1" };
  const matchCount = db.prepare(`SELECT count(*) FROM "my things" WHERE score = 1`).pluck().get();
  expect(
    db
      .prepare(buildBrowseSql(table, { filters: [filter] }, sqliteDialect).count)
      .pluck()
      .get(),
  ).toBe(total - matchCount);
  expect(describeFilter(filter)).toBe("score is not 1 (including NULL)");
});

test("a number may be typed with group separators", () => {
  const { all } = buildBrowseSql(table, { filters: [{ column: "n", op: "eq", value: "1,250.00" }] }, sqliteDialect);
  expect(db.prepare(all).pluck().all()).toEqual([1250]);
});

test("a number with a decimal comma is refused", () => {
  const filters = [{ column: "n", op: "gt", value: "1,25" }];
  expect(() => buildBrowseSql(table, { filters }, sqliteDialect)).toThrow('"1,25" is not a number');
});

test("on another engine, a relation with no key is paged in the order of all its columns", () => {
  const columns = [
    { name: "n", kind: "integer", nativeType: "integer" },
    { name: "label", kind: "text", nativeType: "text" },
  ];
  const view = { name: "shop.totals", id: { schema: "shop", name: "totals" }, kind: "view", indexes: [], columns };
  const { page } = buildBrowseSql(view, { filters: [] }, { ...sqliteDialect, name: "postgres" });
  expect(page(100).sql).toBe("SELECT *\nFROM shop.totals\nORDER BY n, label\nLIMIT 101 OFFSET 100");
});
