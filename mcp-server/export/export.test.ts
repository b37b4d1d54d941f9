import { readFileSync } from "node:fs";
import { join } from "node:path";
import { read } from "@e965/xlsx";
import * as fc from "fast-check";
import Papa from "papaparse";
import { beforeAll, expect, test } from "vitest";
import { readLimits } from "@/core/contract/limits";
import { escapeFormula } from "@/core/text/escape-formula";
import { importFile } from "@/test/import-file";
import { startTestServer, type TestServer } from "@/test/mcp-server";
import { createTempDirectory, makeDatabase } from "@/test/temp-files";
import { RowStream } from "./row-stream";
import { createCsvFormat } from "./text-formats";
import { writeWorkbook } from "./xlsx";

const files = [makeDatabase("CREATE TABLE t (n)")];
const counting = "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c)";
const awkward = `SELECT '=1+1' AS "@a", -5 AS n, '-5' AS n, 9007199254740993 AS big, 0.1 + 0.2 AS sum,
  NULL AS missing, '' AS empty, x'00ff' AS blob, 'a,"b" <é>' AS text, 1e999 AS huge`;

let server: TestServer;
beforeAll(async () => {
  server = await startTestServer({ forApp: true, files, env: { ASKLITE_EXPORT_BYTES: "2000000" } });
});

const createExportRequest = (sql: string, format = "csv") => ({
  sql,
  format,
  path: join(createTempDirectory(), "export"),
});

async function exportQuery(sql: string, format: string) {
  const args = createExportRequest(sql, format);
  await server.call("export_rows", args);
  return readFileSync(args.path);
}

test("CSV has exact values, and text that looks like a formula stays text", async () => {
  expect(String(await exportQuery(awkward, "csv")).split("\r\n")).toEqual([
    "\ufeff'@a,n,n,big,sum,missing,empty,blob,text,huge",
    `'=1+1,-5,'-5,9007199254740993,0.30000000000000004,,"",00ff,"a,""b"" <é>",Infinity`,
    "",
  ]);
});

test("JSON has exact values and keeps columns with duplicate names", async () => {
  const numbers = { n: -5, n_2: "-5", big: "9007199254740993", sum: 0.1 + 0.2, huge: "Infinity" };
  const others = { "@a": "=1+1", missing: null, empty: "", blob: { bytes: 2, hex: "00ff" }, text: 'a,"b" <é>' };
  expect(JSON.parse(await exportQuery(awkward, "json"))).toEqual([{ ...numbers, ...others }]);
  expect(JSON.parse(await exportQuery("SELECT * FROM t", "json"))).toEqual([]);
});

test("a workbook reads back with the same values", async () => {
  const sql =
    "SELECT '=1+1' AS a, -5 AS b, 9007199254740993 AS c, 0.1 + 0.2 AS d, '<&_x0041_' || char(1, 13) || '😀' AS e";
  const { rows } = await importFile(await exportQuery(sql, "xlsx"), { name: "a.xlsx" });
  expect(rows).toEqual([["=1+1", -5, "9007199254740993", 0.1 + 0.2, "<&_x0041_\x01\r😀"]]);
  const tooLong = await server.fail(
    "export_rows",
    createExportRequest(`${counting} SELECT hex(zeroblob(n * 100)) FROM c WHERE n > 160`, "xlsx"),
  );
  expect(tooLong.hint).toBe("Export it as CSV or JSON.");
});

test("a date is a date cell unless Excel cannot hold it exactly", async () => {
  const dates = ["2026-01-31", "2026-01-31 09:30:00", "2026-01-31 09:30:00.125"];
  const texts = ["2026-02-30", "1899-12-31", "2026-01-31T09:30:00Z", "2026-01-31 09:30:00.123456"];
  const bytes = await exportQuery(`SELECT ${[...dates, ...texts].map((text) => `'${text}'`)}`, "xlsx");
  const [, cells] = read(bytes, { dense: true }).Sheets.Sheet1["!data"];
  expect(cells.map(({ t, w }) => [t, w])).toEqual([
    ...dates.map((text) => ["n", text]),
    ...texts.map((text) => ["s", text]),
  ]);
});

test("rows beyond a sheet's limit continue on the next sheet", async () => {
  const path = join(createTempDirectory(), "a.xlsx");
  const batches = ReadableStream.from([{ columns: [{ name: "n", type: "" }], rows: [[1], [2], [3]] }]).values();
  const rows = await RowStream.open(batches, { limits: readLimits({}), progress() {} });
  await writeWorkbook(rows, path, 2);
  const { report } = await importFile(readFileSync(path), { name: "a.xlsx" });
  expect(report.tables.map((table) => table.rows)).toEqual([2, 1]);
});

test("an export is not truncated, and an unbounded one is rejected", async () => {
  expect(await server.call("export_rows", createExportRequest(`${counting} SELECT n FROM c LIMIT 25000`))).toEqual({
    rows: 25_000,
  });
  expect((await server.fail("export_rows", createExportRequest(`${counting} SELECT n FROM c`))).hint).toContain(
    "ASKLITE_EXPORT_BYTES",
  );
  const impatient = await startTestServer({ forApp: true, files, env: { ASKLITE_QUERY_TIMEOUT_MS: "200" } });
  expect((await impatient.fail("export_rows", createExportRequest(`${counting} SELECT max(n) FROM c`))).code).toBe(
    "timeout",
  );
});

test.each(["DELETE FROM t RETURNING n", "VACUUM INTO 'copy.db'", "ATTACH 'x.db' AS x"])(
  "%s is refused",
  async (sql) => {
    expect((await server.fail("export_rows", createExportRequest(sql))).code).toBe("not_read_only");
  },
);

test("a CSV parser reads back any text", async () => {
  const texts = fc.array(fc.string({ unit: fc.constantFrom('"', ",", "\n", "\r", "=", " ", "a") }), { minLength: 1 });
  const property = fc.property(texts, (cells) => {
    const { data } = Papa.parse(createCsvFormat([]).row(cells, 0), { delimiter: ",", newline: "\r\n" });
    expect(data[0]).toEqual(cells.map(escapeFormula));
  });
  await fc.assert(property, { seed: 1 });
});

test("Excel cells have number formats, and keep the query's values", async () => {
  const sql = "SELECT 17169.5, 1250, 0.255, 25.5, 90, 2.5, 'EUR'";
  const columnFormats = [
    { type: "currency" },
    { type: "currency", code: "USD" },
    { type: "percent", scale: 1 },
    { type: "percent", scale: 100 },
    { type: "duration", unit: "minute" },
    { type: "currency", codeColumn: 6 },
    null,
  ];
  const args = { ...createExportRequest(sql, "xlsx"), columnFormats };
  await server.call("export_rows", args);
  const [, cells] = read(readFileSync(args.path), { dense: true }).Sheets.Sheet1["!data"];
  expect(cells.map(({ v }) => v)).toEqual([17169.5, 1250, 0.255, 25.5, 90, 2.5, "EUR"]);
  expect(cells.map(({ w }) => w)).toEqual(["17,169.50", "$1,250.00", "25.5%", "25.5%", "90 min", "€2.50", "EUR"]);
});
