import { beforeAll, describe, expect, it } from "vitest";
import { rankExhaustively } from "@/bench/search/exhaustive";
import { sampleZipfWords } from "@/bench/search/texts";
import { quoteText } from "@/core/sql/quote";
import { createSeededRandom } from "@/data/seeded-random";
import { startTestServer, type TestServer } from "@/test/mcp-server";
import { makeDatabase } from "@/test/temp-files";

const notes = [
  "The servers were running slowly",
  "Café in São Paulo",
  "Written in C++ and C#",
  "Vitamin C is NOT enough",
  "页面加载慢，需要等待",
  "图片加载失败，速度很慢",
  "我的猫用iPhone拍照",
  "東京タワーへ行きました",
  "서울에서 만나요",
  "it's the user's e-mail, ERR-1042",
  "slow to load",
  "load is slow",
];
const random = createSeededRandom(11);
const texts = Array.from({ length: 3_000 }, (_, index) => [index + 1, sampleZipfWords(random.between(3, 30), random)]);
const buildValuesSql = (rows) => rows.map((row) => `(${quoteText(row)})`).join(",");

let server: TestServer;
beforeAll(async () => {
  const path = makeDatabase(`
    CREATE TABLE notes (id INTEGER PRIMARY KEY, body TEXT);
    INSERT INTO notes (body) VALUES ${buildValuesSql(notes)};
    CREATE TABLE texts (id INTEGER PRIMARY KEY, body TEXT, day TEXT, slot INTEGER);
    INSERT INTO texts (body) VALUES ${buildValuesSql(texts.map(([, text]) => text))};
    UPDATE texts SET day = datetime('2025-01-01 18:00', (id / 10) || ' days'), slot = id / 10;
    CREATE INDEX texts_by_day ON texts (day);
    CREATE TABLE posts (id INTEGER PRIMARY KEY, title TEXT, body TEXT, score INTEGER);
    INSERT INTO posts VALUES (1, 'kite', 'x y', 7), (2, 'x', 'kite y y y y y', 8),
      (3, 'x', 'fox', 9), (4, 'x', 'fox fox fox ${"y ".repeat(30)}', 9),
      (5, 'x', 'owl owl owl owl', 1), (6, 'x', 'owl elk y y', 1), (7, 'x', 'elk y y y', 1), (8, 'x', 'elk y y y', 1);
    CREATE TABLE users (name TEXT, password TEXT, api_key TEXT);
    INSERT INTO users VALUES ('ada', 'hunter2', 'opensesame');
    CREATE TABLE numbers (n INTEGER); INSERT INTO numbers VALUES (1);
    CREATE TABLE nothing_yet (body TEXT);
    CREATE TABLE "order" (code TEXT PRIMARY KEY, body);
    CREATE TABLE "a""b" (x TEXT, y BLOB, z REAL, body TEXT, PRIMARY KEY (z, y, x)) WITHOUT ROWID;
    CREATE TABLE "订单" (rowid TEXT, raw TEXT, body TEXT AS (raw || '')) STRICT;
    CREATE TABLE "my table" (id INTEGER PRIMARY KEY, body TEXT);
    CREATE VIRTUAL TABLE fts USING fts5(body);
    CREATE VIEW listed AS SELECT body, 1 AS one FROM "order";
    INSERT INTO "order" VALUES ('a', 'blue whale'), (NULL, 'red ant');
    INSERT INTO "a""b" VALUES ('q"', x'00ff', 0.1 + 0.2, 'blue whale'), ('q"', x'00', 0.3, 'red ant');
    INSERT INTO "订单" VALUES ('same', 'blue whale'), ('same', 'red ant');
    INSERT INTO "my table" VALUES (9007199254740993, 'blue whale'), (9007199254740992, 'red ant');
    INSERT INTO fts VALUES ('blue whale'), ('red ant');`);
  server = await startTestServer({ files: [path] });
});

const search = (table, query, options = {}) => server.call("search", { table, query, ...options });
const searchIds = async (...args) => (await search(...args)).results.map(({ id }) => id);

async function searchPosts(query_text, params = {}) {
  const retrieval_params = { query_text, ...params };
  const query = { intent: "SEARCH", context_schema: { table: "posts" }, retrieval_params, response_constraints: {} };
  return (await server.call("context_query", query)).results;
}
const getTopPostId = async (...args) => (await searchPosts(...args))[0].id;

describe("the query text", () => {
  it.each([
    ["SERVER runs", [1]],
    ["cafe sao", [2]],
    ["C++", [3]],
    ["c#", [3]],
    ["NOT", [4]],
    ["AND", [3]],
    ['"vitamin', [4]],
    ["vitamin\0", [4]],
    ["body: (vitamin* OR) ^", [4]],
    ["user", [10]],
    ["err-1042", [10]],
    ["加载慢", [5, 6]],
    ["猫", [7]],
    ["iphone", [7]],
    ["ﾀﾜｰ", [8]],
    ["東京", [8]],
    ["서울", [9]],
    ["?!", []],
  ])("%j finds %j", async (query, expected) => {
    expect(await searchIds("notes", query)).toEqual(expected);
  });

  it.each(["", " \n", "\0"])("is refused when it is %j", async (query) => {
    expect((await server.fail("search", { table: "notes", query })).message).toBe("query: it is blank.");
  });
});

describe("a count", () => {
  it("includes only rows that contain every query word by default", async () => {
    expect(await search("notes", "加载慢", { count: true })).toMatchObject({ total: 1, results: [{ id: 5 }] });
    expect((await search("notes", "慢", { count: true })).total).toBe(2);
    expect((await search("notes", "slow loading", { count: true })).total).toBe(2);
    expect((await search("notes", "slow to load", { count: true, match: "phrase" })).total).toBe(1);
    expect((await search("notes", "slow vitamin", { count: true, match: "any" })).total).toBe(3);
  });

  it.each([
    { field: "day", op: "between", value: ["2025-07-20", "2025-07-26"] },
    { field: "slot", op: "between", value: [200, 206] },
  ])("and the limit are applied after a filter on $field", async (filter) => {
    const expected = texts.filter(([id, text]) => id >= 2000 && id < 2070 && text.split(" ").includes("bak"));
    const allHits = await searchIds("texts", "bak", { limit: 3_000 });
    const best = allHits.filter((id) => expected.some(([expectedId]) => expectedId === id)).slice(0, 10);
    expect(await searchIds("texts", "bak", { filters: [filter] })).toEqual(best);
    const counted = await search("texts", "bak", { filters: [filter], count: true });
    expect(counted).toMatchObject({ total: expected.length, truncated: true });
  });
});

describe("ranking", () => {
  it("matches exhaustive scoring", async () => {
    const queries = Array.from({ length: 40 }, (_, index) => sampleZipfWords(1 + (index % 10), random));
    const actual = await Promise.all(queries.map((query) => searchIds("texts", query)));
    expect(actual).toEqual(rankExhaustively(texts, queries));
  });

  it("follows field weights, b, k1 and the presets", async () => {
    expect([await getTopPostId("kite"), await getTopPostId("kite", { field_weights: { body: 5 } })]).toEqual([1, 2]);
    expect(await searchPosts("kite", { field_weights: { title: 0 } })).toHaveLength(1);
    expect([await getTopPostId("fox", { b: 1 }), await getTopPostId("fox", { b: 0 })]).toEqual([3, 4]);
    expect([await getTopPostId("elk owl", { k1: 0.1 }), await getTopPostId("elk owl", { k1: 10 })]).toEqual([6, 5]);
    expect(await searchPosts("fox", { preset: "tickets" })).toEqual(await searchPosts("fox", { k1: 2, b: 0.3 }));
  });

  it("gives a positive score, scaled by bm25_weight, to a term in most rows", async () => {
    const [[plain], [doubled]] = [await searchPosts("x"), await searchPosts("x", { bm25_weight: 2 })];
    expect(plain.score).toBeGreaterThan(0.01);
    expect(doubled.score).toBeCloseTo(2 * plain.score, 4);
  });
});

describe("tables", () => {
  it.each(["order", 'a"b', "订单", "my table", "fts", "listed"])("searches %s", async (table) => {
    expect((await search(table, "whales")).results).toMatchObject([
      { body: "blue whale", snippet: "blue <mark>whale</mark>" },
    ]);
  });

  it("keeps a column that is called score", async () => {
    expect((await search("posts", "kite")).results[0]).toMatchObject({ "posts.score": 7 });
  });

  it("neither indexes nor returns secrets", async () => {
    expect((await search(undefined, "hunter2 opensesame")).results).toEqual([]);
    expect(Object.keys((await search("users", "ada")).results[0])).toEqual(["name", "score", "snippet"]);
  });

  it("returns no results for an empty table, and rejects a table with no text", async () => {
    expect(await search("nothing_yet", "x")).toEqual({ results: [], truncated: false });
    expect((await server.fail("search", { table: "numbers", query: "1" })).message).toContain("no text to search");
  });

  it("uses the tool's argument names in validation errors", async () => {
    const filters = [{ field: "dya", op: "eq", value: "2025" }];
    expect(await server.fail("search", { table: "texts", query: "x", filters })).toMatchObject({
      message: expect.stringMatching(/^filters\[0\]\.field: "dya"/),
      hint: "Did you mean day?",
    });
  });
});
