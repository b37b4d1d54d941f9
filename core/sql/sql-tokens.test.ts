import Database from "better-sqlite3";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { quoteIdentifier, quoteText } from "./quote";
import { getStatementVerb, isWrite, tokenizeSql, unquoteToken } from "./sql-tokens";

const specialFragment = fc.constantFrom(
  "'",
  '"',
  "`",
  "[",
  "]",
  ";",
  "--",
  "/*",
  "*/",
  "\n",
  " ",
  "x",
  "订",
  "😀",
  "?",
  "1",
);
const specialText = fc.string({ unit: specialFragment });

test("classifies each kind of token", () => {
  const tokens = tokenizeSql("SELECT [a b], x'ff', 1.5e-3 ->> :n /* c */ 'it''s' -- d", { comments: true });
  expect(tokens.map(({ kind }) => kind).join(" ")).toBe(
    "word name symbol blob symbol number symbol parameter comment string comment",
  );
});

test("token offsets cover all non-whitespace input", async () => {
  const property = fc.property(specialText, (sql) => {
    const slices = tokenizeSql(sql, { comments: true }).map(({ start, end }) => sql.slice(start, end));
    expect(slices.join("").replace(/\s/g, "")).toBe(sql.replace(/\s/g, ""));
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test("reads quoted text and names as SQLite does", async () => {
  const database = new Database(":memory:");
  const property = fc.property(specialText, specialText, (text, name) => {
    const sql = `SELECT ${quoteText(text)} AS ${quoteIdentifier(name)}`;
    expect(tokenizeSql(sql).map(unquoteToken)).toEqual(["SELECT", text, "AS", name]);
    expect(database.prepare(sql).get()).toEqual({ [name]: text });
  });
  await fc.assert(property, { seed: 2, numRuns: 300 });
});

test.each([
  ["/* DELETE */ select 1", "SELECT", false],
  ["WITH a(x) AS (SELECT (1)), b AS MATERIALIZED (SELECT 2) DELETE FROM t", "DELETE", true],
  ["WITH replace AS (SELECT 1) SELECT replace('a', 'b', 'c')", "SELECT", false],
  ["; drop table t", "DROP", true],
])("finds the verb of %s", (sql, verb, expectedIsWrite) => {
  expect([getStatementVerb(tokenizeSql(sql)), isWrite(sql)]).toEqual([verb, expectedIsWrite]);
});
