import * as fc from "fast-check";
import { expect, test } from "vitest";
import { formatFilters, formatPeriod, parseFilters, parsePeriod } from "./board-filters";

test("any values survive the URL", async () => {
  const value = fc.oneof(fc.string({ unit: "grapheme" }), fc.constantFrom(null, "\\N", "\\", "", "a&b=c"));
  const property = fc.property(fc.array(value), (values) => {
    const filters = { dimensions: [{ key: "sales.Ship Mode", values }], conditions: [] };
    expect(parseFilters(formatFilters(filters))).toEqual(filters);
  });
  await fc.assert(property, { seed: 1 });
});

test.each(["today", "last-month", "this-year-to-date", "last-30-days", "2025-01-01..2025-03-31", "..2025-03-31"])(
  "the period %s survives the URL",
  (text) => expect(formatPeriod(parsePeriod(text))).toBe(text),
);

test("a range includes its last day", () => {
  expect(parsePeriod("2025-01-01..2025-03-31")).toEqual({ type: "range", from: "2025-01-01", until: "2025-04-01" });
});

test.each([
  ["period=march", "period=march is not a period."],
  ["period=2025-02-30..", "is not a period."],
  ["period=2025-03-01..2025-01-01", "after its last day"],
  ["where={", "not a valid condition"],
])("%s is refused", (search, message) => expect(() => parseFilters(search)).toThrow(message));
