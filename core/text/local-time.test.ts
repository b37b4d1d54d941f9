import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseDuration, parseLocalTime } from "./local-time";

test.each([
  ["03/04/2025", "DMY", "2025-04-03"],
  ["03/04/2025", "MDY", "2025-03-04"],
  [" 3.4.25 ", "DMY", "2025-04-03"],
  ["3. 4. 1999", "DMY", "1999-04-03"],
  ["3-4-99", "MDY", "1999-03-04"],
  ["25/3/4", "YMD", "2025-03-04"],
  ["2025-03-04T05:06:07.5Z", "DMY", "2025-03-04 05:06:07"],
  ["20250304", "YMD", "2025-03-04"],
  ["Tuesday, March 4th, 2025 at 5 p.m.", "DMY", "2025-03-04 17:00:00"],
  ["04-Mar-25", "MDY", "2025-03-04"],
  ["04MAR2025", "DMY", "2025-03-04"],
  ["4. März 2025", "DMY", "2025-03-04"],
  ["4 de agosto de 2025", "DMY", "2025-08-04"],
  ["3/4/2025 12:05 AM", "MDY", "2025-03-04 00:05:00"],
  ["3/4/2025, 12:05:09\u202fPM", "MDY", "2025-03-04 12:05:09"],
  ["2025年3月4日", "DMY", "2025-03-04"],
  ["2025年3月4日 下午3点05分", "YMD", "2025-03-04 15:05:00"],
  ["29/02/2024", "DMY", "2024-02-29"],
])("%s in the order %s is %s", (text, order, expected) => {
  expect(parseLocalTime(text, order)).toBe(expected);
});

test.each([
  "",
  "TBD",
  "29/02/2025",
  "31/04/2025",
  "04/13/2025",
  "1/2",
  "1/2/202",
  "1/2/2025 24:00",
  "1/2/2025 x",
  "2025",
])("%j is not a day-first date", (text) => expect(parseLocalTime(text, "DMY")).toBeUndefined());

test("any time survives formatting and parsing", async () => {
  const dates = fc.date({ min: new Date("1900-01-01"), max: new Date("2200-01-01"), noInvalidDate: true });
  const formats = fc.constantFrom(["en-US", "MDY"], ["en-GB", "DMY"], ["de-DE", "DMY"], ["zh-CN", "YMD"]);
  const property = fc.property(dates, formats, (date, [locale, order]) => {
    const expected = date.toISOString().slice(0, 19).replace("T", " ");
    expect(parseLocalTime(date.toLocaleString(locale, { timeZone: "UTC" }), order)).toBe(expected);
  });
  await fc.assert(property, { seed: 1 });
});

test("a duration is a number of hours", () => {
  expect(["1:30", "-0:45", "100:00:36", "1:60", "90"].map(parseDuration)).toEqual([
    1.5,
    -0.75,
    100.01,
    undefined,
    undefined,
  ]);
});
