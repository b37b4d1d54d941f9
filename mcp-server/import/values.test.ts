import * as fc from "fast-check";
import { expect, test } from "vitest";
import { importFile, selectRows } from "@/test/import-file";
import { parseDate } from "./cells/dates";
import { parseFormattedNumber, parseLosslessNumber, parsePlainNumber } from "./cells/numbers";

/** Imports the cells as one column beside a column of names. */
async function importColumn(cells: string[], { separator = ",", header = "value", ...options } = {}) {
  const lines = cells.map((cell, index) => `row ${index}${separator}"${cell}"`);
  const { rows, columns } = await importFile([`name${separator}${header}`, ...lines].join("\n"), options);
  return { ...columns[1], values: rows.map((row) => row[1]), notes: columns[1].notes.join(" ") };
}

test.each([
  [["00123", "456"]],
  [["+4712345678", "+4787654321"]],
  [["12345678901234567890", "1"]],
  [["0.1234567890123456789", "1.5"]],
  [["9007199254740993", "1.5"]],
  [["12E3", "45"]],
  [["$12", "€10"]],
  [["12%", "0.5"]],
  [["1,234", "1.5", "1,5"]],
  [["13/04/2025", "04/13/2025"]],
  [["NA", "NO", "SE"]],
  [["1.2.10", "1.3.11"]],
  [["192.168.100.200", "10.0.0.1"]],
])("%j is stored as unchanged text", async (cells) => {
  expect(await importColumn(cells)).toMatchObject({ kind: "text", values: cells });
});

test("a code exported as a text formula is unwrapped", async () => {
  expect((await importFile('id,n\n="00123",5\n')).rows).toEqual([["00123", 5]]);
});

test("digits under a name such as phone stay text", async () => {
  expect((await importColumn(["5551234567"], { header: "homePhone" })).values).toEqual(["5551234567"]);
  expect((await importColumn(["5"], { header: "phone_calls" })).values).toEqual([5]);
});

test.each([
  [["1,234.50", "$12", "N/A", "", "-"], [1234.5, 12, null, null, null], /"1,234.50" as 1234.5.*"N\/A".*NULL/],
  [["12%", "7.5 %"], [12, 7.5], /in %/],
  [["(1,200)", "−5", "7-", "１２"], [-1200, -5, -7, 12], /as -1200/],
  [["1.234,5", "2.000", "3"], [1234.5, 2000, 3], /as 1234.5/],
  [["1\u00a0234,5", "1'000"], [1234.5, 1000], /as 1234.5/],
  [["$ (200.00)", "$ -", "$   5.50"], [-200, 0, 5.5], /in \$/],
  [["kr 1 234,50", "-kr 5,00", "12,-"], [1234.5, -5, 12], /in kr/],
  [["45.10 DR", "2,500.00 CR"], [-45.1, 2500], /marked DR are negative/],
  [["45.10", "20.00CR"], [45.1, -20], /marked CR are negative/],
  [["1,200.50", "TBD", "900"], [1200.5, "TBD", 900], /"TBD".* as text among the numbers/],
  [["03.04.25", "14 févr. 2025", "1. Okt. 2024"], ["2025-04-03", "2025-02-14", "2024-10-01"], /Two-digit/],
  [["2025/03/01 3:04:05 PM GMT+1"], ["2025-03-01 14:04:05"], /UTC/],
  [["12,34,567", "1.5e3"], [1234567, 1500], /as 1234567/],
  [["9007199254740993", "1"], ["9007199254740993", 1], /^$/],
  [["TRUE", "false", "n/a"], [1, 0, null], /true as 1/],
  [["03/04/2025", "25/04/2025"], ["2025-04-03", "2025-04-25"], /as 2025-04-03/],
  [["03/04/2025", "4/25/2025"], ["2025-03-04", "2025-04-25"], /as 2025-03-04/],
  [
    ["3.4.2025", "5 Jan 2024", "March 3rd, 2024", "2024/2/29"],
    ["2025-04-03", "2024-01-05", "2024-03-03", "2024-02-29"],
    /Read/,
  ],
  [["1/13/99 12:05 AM", "1/2/25"], ["1999-01-13 00:05:00", "2025-01-02 00:00:00"], /Two-digit/],
  [["2025-01-01T01:30:00.25+05:30"], ["2024-12-31 20:00:00.25"], /UTC/],
])("%j becomes %j, and the report says so", async (cells, values, notes) => {
  expect(await importColumn(cells)).toMatchObject({ values, notes: expect.stringMatching(notes) });
});

test("an ambiguous date stays text until the date order is specified", async () => {
  const cells = ["03/04/2025", "05/06/2025"];
  const notes = expect.stringMatching(/"03\/04\/2025" \(row 2\) could have the day or the month first/);
  expect(await importColumn(cells)).toMatchObject({ values: cells, needs: "dates", notes });
  expect((await importColumn(cells, { dates: "month-first" })).values).toEqual(["2025-03-04", "2025-05-06"]);
});

test("1.234 is resolved by its column, then by the other columns, then by the delimiter", async () => {
  const cells = ["1.234", "950"];
  expect((await importColumn(cells)).values).toEqual([1.234, 950]);
  expect(await importColumn(cells, { separator: ";" })).toMatchObject({ values: cells, needs: "decimal" });
  expect((await importColumn(cells, { separator: ";", decimal: "comma" })).values).toEqual([1234, 950]);
  expect((await importColumn([...cells, "0.5"], { separator: ";" })).values).toEqual([1.234, 950, 0.5]);
  expect((await importFile("a;b\n1.234;2,5\n")).rows).toEqual([[1234, 2.5]]);
});

test("a late cell changes the type of previous cells without data loss", async () => {
  const body = "1.50,7,03/04/2025,1\n".repeat(40_000);
  const { into, columns } = await importFile(`code,amount,day,n\n${body}007,pending,25/04/2025,2.5,stray\n`);
  expect(selectRows(into, "SELECT *, count(*) FROM data GROUP BY code")).toEqual([
    ["007", "pending", "2025-04-25", 2.5, "stray", 1],
    ["1.50", 7, "2025-04-03", 1, null, 40_000],
  ]);
  expect(columns[1].notes[0]).toContain('"pending" (row 40002)');
});

const seeded = { seed: 1, numRuns: 500 };

test("parsePlainNumber agrees with Number and with parseFormattedNumber", async () => {
  const texts = fc.stringMatching(/^-?[0-9.]{1,17}$/);
  const property = fc.property(texts, (text) => {
    const value = parsePlainNumber(text);
    fc.pre(!Number.isNaN(value));
    expect(value).toBe(Number(text));
    expect(parseFormattedNumber(text).point.value).toBe(value);
  });
  await fc.assert(property, seeded);
});

test("every double and every date round-trips through text", async () => {
  const doubles = fc.double({ noNaN: true, noDefaultInfinity: true, min: -1e15, max: 1e15 });
  await fc.assert(
    fc.property(doubles, (value) => parseLosslessNumber(String(value)) === value),
    seeded,
  );
  const days = fc.date({ min: new Date("1800-01-01"), max: new Date("2200-01-01"), noInvalidDate: true });
  const roundTripDate = (day: Date) => parseDate(day.toLocaleDateString("en-US", { timeZone: "UTC" })).monthFirst;
  await fc.assert(
    fc.property(days, (day) => roundTripDate(day) === day.toISOString().slice(0, 10)),
    seeded,
  );
});
