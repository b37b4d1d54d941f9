import Database from "better-sqlite3";
import { beforeAll, expect, test } from "vitest";
import { startTestServer, type TestServer } from "@/test/mcp-server";
import { makeDatabase } from "@/test/temp-files";

let server: TestServer;

beforeAll(async () => {
  const path = makeDatabase(`
    CREATE TABLE stations(id INTEGER PRIMARY KEY, name TEXT COLLATE RTRIM, genre TEXT COLLATE NOCASE, listeners INTEGER);
    CREATE INDEX by_name ON stations(name);
    INSERT INTO stations VALUES (1, 'Radio Nova', 'jazz', 5), (2, 'Classic One', 'Jazz', 7), (3, 'Beat', 'pop', 9);
    CREATE VIEW genres AS SELECT DISTINCT genre FROM stations;
    CREATE TABLE posts(title TEXT, slug TEXT AS (lower(title)), station_id REFERENCES stations);
    INSERT INTO posts VALUES ('Hello World', 1), ('Schedule', 1)`);
  new Database(path)
    .unsafeMode()
    .exec(`PRAGMA writable_schema = ON; UPDATE sqlite_schema
      SET sql = replace(replace(replace(sql, 'RTRIM', 'LOCALIZED'), 'NOCASE', 'UNICODE_NOCASE'), 'lower(', 'slugify(')`)
    .close();
  server = await startTestServer({ files: [path] });
});

test.each([
  ["SELECT count(*) FROM stations", [[3]]],
  ["SELECT listeners FROM stations WHERE name = 'Beat'", [[9]]],
  ["SELECT name FROM stations ORDER BY name", [["Beat"], ["Classic One"], ["Radio Nova"]]],
  ["SELECT sum(listeners) FROM stations GROUP BY genre", [[12], [9]]],
  ["SELECT count(*) FROM genres", [[2]]],
  ["SELECT * FROM posts LIMIT 1", [["Hello World", 1]]],
])("%s runs without the application's collations and functions", async (sql, rows) => {
  expect((await server.call("run_select", { sql })).rows).toEqual(rows);
});

test("such tables keep their keys, joins and value lookup", async () => {
  const { tables, joins, matches } = await server.call("get_schema", { question: "radio nova" });
  expect(tables.filter(({ error }) => error)).toEqual([]);
  expect(tables[0]?.columns[0]).toMatchObject({ name: "id", primaryKey: true });
  expect(tables[2]).toMatchObject({ rowCount: 2, comment: "slug is left out: it calls an unknown function." });
  expect(joins).toHaveLength(1);
  expect(matches).toMatchObject([{ value: "Radio Nova" }]);
});

test.each([
  ["stations", "nova"],
  ["posts", "hello"],
])("%s can be searched", async (table, query) => {
  expect((await server.call("search", { table, query })).results).toHaveLength(1);
});
