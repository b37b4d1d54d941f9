import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readNumber } from "./numbers";
import { readPeriod } from "./periods";
import { tokenize } from "./tokens";

test("quoted text is one token, and apostrophes open no quote", () => {
  const tokens = tokenize("Which customers' orders don't say 'it's late'?");
  expect(tokens.map((token) => token.folded)).toEqual(["which", "customers", "orders", "not", "say", "it's late", "?"]);
});

test("any text splits into tokens that are in order and hold their own text", async () => {
  const property = fc.property(fc.string({ unit: "grapheme" }), (text) => {
    let end = 0;
    for (const token of tokenize(text)) {
      expect(token.start).toBeGreaterThanOrEqual(end);
      expect(text.slice(token.start, token.end)).toContain(token.text);
      end = token.end;
    }
  });
  await fc.assert(property, { seed: 1 });
});

test.each([
  ["five", 5],
  ["1,200", 1200],
  ["$1.1m", 1_100_000],
  ["100 million", 100_000_000],
  ["-3.5", -3.5],
  ["1 to 2 million", 1_000_000],
  ["500 and 2 million", 500],
  ["9007199254740993", undefined],
])("reads the number %s", (text, value) => {
  expect(readNumber(tokenize(text))?.value).toBe(value);
});

test.each([
  ["1995", "1995-01-01", "1996-01-01"],
  ["90s", "1990-01-01", "2000-01-01"],
  ["June 21, 2002", "2002-06-21", "2002-06-22"],
  ["Q4 2024", "2024-10-01", "2025-01-01"],
  ["December", "2024-12-01", "2025-01-01"],
  ["last week", "2025-03-24", "2025-03-31"],
  ["last month", "2025-02-01", "2025-03-01"],
  ["the past month", "2025-03-01", "2025-04-01"],
  ["last 7 days", "2025-03-25", "2025-04-01"],
  ["yesterday", "2025-03-30", "2025-03-31"],
  ["last quarter", "2024-10-01", "2025-01-01"],
  ["year to date", "2025-01-01", "2025-04-01"],
  ["2025-02-30", undefined, undefined],
])("on Monday 31 March 2025, reads the period %s", (text, from, until) => {
  const period = readPeriod(tokenize(text), "2025-03-31")?.value;
  expect([period?.from, period?.until]).toEqual([from, until]);
});
