import { spawnSync } from "node:child_process";
import { join } from "node:path";
import * as fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { describeRowChanges } from "@/core/contract/import-changes";
import { readLimits } from "@/core/contract/limits";
import { importFile, selectRows, writeTempFile } from "@/test/import-file";
import { startTestServer, type TestServer } from "@/test/mcp-server";
import { cliPath } from "@/test/programs";
import { createTempDirectory, makeDatabase } from "@/test/temp-files";
import { buildWorkbook } from "@/test/workbook";
import { importFiles } from "./import-files";
import { previewImport } from "./preview-import";

const limits = readLimits({});
const previewFiles = async (into: string, ...files) =>
  (await previewImport({ files, into, options: {} }, limits)).sheets;
const toLatin1 = (text: string) => Buffer.from(text, "latin1");

describe("remembered read options", () => {
  test("the encoding, date order and decimal mark of the previous file apply", async () => {
    const { into } = await importFile(toLatin1("who;day;sum\nZoë;25/01/2025;1.200,50\n"), { encoding: "latin1" });
    const { rows } = await importFile(toLatin1("who;day;sum\nRené;03/02/2025;1.250\n"), { into, existing: "append" });
    expect(rows.at(-1)).toEqual(["René", "2025-02-03", 1250]);
  });

  test("a remembered encoding does not apply to a UTF-8 file", async () => {
    const { into } = await importFile(toLatin1("name\nZoë\n"), { encoding: "latin1" });
    expect((await importFile("name\nRené\n", { into, existing: "replace" })).rows).toEqual([["René"]]);
  });

  test("a remembered decimal mark is dropped when another column contradicts it", async () => {
    const { into } = await importFile("a;b\n1,5;2,5\n");
    expect((await importFile("a;b\n1.5;1.250\n", { into, existing: "replace" })).rows).toEqual([[1.5, 1.25]]);
  });

  test("a remembered header row applies only while it gives the table's columns", async () => {
    const { into } = await importFile("x,y\nitem,n\ntea,1\n", { headerRow: 2 });
    expect((await importFile("x,y\nitem,n\njam,2\n", { into, existing: "replace" })).rows).toEqual([["jam", 2]]);
    expect((await importFile("item,n\nrye,3\noat,4\n", { into, existing: "replace" })).names).toEqual(["item", "n"]);
  });
});

describe("appending", () => {
  test("append-new leaves each row as often as the table or the file has it, whichever is more", async () => {
    const values = fc.array(fc.constantFrom("1,", "1,5", "2,5", ",5"), { minLength: 1, maxLength: 6 });
    const property = fc.asyncProperty(values, values, async (first, second) => {
      const { into } = await importFile(`a,b\n9,9\n${first.join("\n")}\n`, { keepRows: true });
      const { rows } = await importFile(`a,b\n${second.join("\n")}\n`, { into, existing: "append-new" });
      const countRow = (lines: string[], line: string) => lines.filter((other) => other === line).length;
      for (const line of [...first, ...second])
        expect(countRow(rows.map(String), line)).toBe(Math.max(countRow(first, line), countRow(second, line)));
    });
    await fc.assert(property, { seed: 1, numRuns: 5 });
  });

  test("append-new is refused if another process adds rows before the merge", async () => {
    const { into } = await importFile("n\n1\n");
    const request = { files: [writeTempFile("data.csv", "n\n2\n")], into, options: { existing: "append-new" } };
    const aroundMerge = (merge) => importFiles(request, limits).then(merge);
    await expect(importFiles(request, limits, { aroundMerge })).rejects.toThrow("changed from 1 to 2");
    expect(selectRows(into, "SELECT n FROM data").flat()).toEqual([1, 2]);
  });

  test("appending a file again reports its repeated rows", async () => {
    const { into } = await importFile("n\n1\n2\n");
    const { notes } = await importFile("n\n1\n2\n", { into, existing: "append" });
    expect(notes).toEqual(["Appended 2 rows that the table had already."]);
  });

  test("append-new skips the child records of repeated rows", async () => {
    const [first, second] = [1, 2].map((id) => ({ id, items: [{ sku: `s${id}` }] }));
    const { into } = await importFile(JSON.stringify([first]), { name: "o.json" });
    await importFile(JSON.stringify([first, second]), { name: "o.json", into, existing: "append-new" });
    expect(selectRows(into, "SELECT * FROM o_items")).toEqual([
      [1, "s1"],
      [2, "s2"],
    ]);
  });

  test.each([
    ["$5", "€5"],
    ["10%", "0.15"],
    ["0.15", "10%"],
    ["5 kg", "5 lb"],
  ])("%s followed by %s is refused", async (before, after) => {
    const { into } = await importFile(`item,n\ntea,${before}\n`);
    await expect(importFile(`item,n\njam,${after}\n`, { into, existing: "append" })).rejects.toThrow("would mix units");
    expect(selectRows(into, "SELECT item FROM data")).toEqual([["tea"]]);
  });

  test("converting rescales percentages and marks mixed currencies", async () => {
    const { into } = await importFile("fee,rate\n$5,10%\n");
    const { rows } = await importFile("fee,rate\n€6,0.15\n", { into, existing: "append", units: "convert" });
    expect(rows).toEqual([
      [5, 10],
      [6, 15],
    ]);
    expect(selectRows(into, "SELECT sql FROM sqlite_schema")[0][0]).toContain("several currencies");
  });
});

describe("upserting", () => {
  const header = "Order No,Order Date,Status,Product\n";
  const createLines = (number, status = "paid", products = ["mug", "mug", "pan"]) =>
    products.map((product) => `${number},2025-01-1${number},${status},${product}\n`).join("");
  const importOrders = () => importFile(header + [1, 2, 3, 4].map((number) => createLines(number)).join(""));

  test("a later period with a revised order keeps the earlier orders, and has each line once", async () => {
    const { into } = await importOrders();
    const content = header + createLines(2) + createLines(3) + createLines(4, "refunded", ["mug"]) + createLines(5);
    const [{ suggestedMode, changes }] = await previewFiles(into, writeTempFile("data.csv", content));
    expect(suggestedMode).toBe("upsert");
    expect(describeRowChanges(changes.rows, "upsert")).toBe(
      "4 added, 6 repeated (kept), 3 removed: 13 rows afterwards.",
    );
    const { rows } = await importFile(content, { into, existing: "upsert" });
    expect(header + rows.map((row) => `${row}\n`).join("")).toBe(content.replace(header, header + createLines(1)));
  });

  test("an export of the same orders is a revision, even if every line has changed", async () => {
    const content = header + [1, 2, 3, 4].map((number) => createLines(number, "sent")).join("");
    const [sheet] = await previewFiles((await importOrders()).into, writeTempFile("data.csv", content));
    expect(sheet.suggestedMode).toBe("upsert");
  });

  test.each([
    ["further events of known orders", `${header}1,2025-02-01,sent,mug\n2,2025-02-01,sent,mug\n`],
    ["further lines of known orders", header + createLines(3, "paid", ["jug"]) + createLines(4, "paid", ["jug"])],
  ])("%s are appended", async (_, content) => {
    const [sheet] = await previewFiles((await importOrders()).into, writeTempFile("data.csv", content));
    expect(sheet.suggestedMode).toBe("append-new");
  });

  test.each([
    ["a corrected date", "1,2025-01-01\n2,2025-01-02\n3,2025-01-09\n", "upsert"],
    ["numbers that start again", "1,2026-01-01\n2,2026-01-02\n", "append-new"],
  ])("invoices with %s", async (_, lines, suggestedMode) => {
    const { into } = await importFile("Invoice No,Date\n1,2025-01-01\n2,2025-01-02\n3,2025-01-03\n");
    const file = writeTempFile("data.csv", `Invoice No,Date\n${lines}`);
    expect(await previewFiles(into, file)).toMatchObject([{ suggestedMode }]);
  });

  test("a key with a missing value matches, and the latest file wins", async () => {
    const { into } = await importFile("shop,item,n\nx,tea,1\nx,,2\ny,tea,3\n");
    const files = ["shop,item,n\nx,,4\nx,jam,5\n", "shop,item,n\nx,jam,6\n"].map((text) =>
      writeTempFile("data.csv", text),
    );
    await importFiles({ files, into, options: { existing: "upsert" } }, limits);
    expect(selectRows(into, "SELECT n FROM data").flat()).toEqual([1, 3, 4, 6]);
  });

  test.each([
    ["a.csv", "a,b\n1,2\n1,3\n", "a,b\n1,4\n", "No column identifies a row"],
    ["a.csv", "item,n,bin\ntea,1,7\n", "item,n\ntea,2\n", "has no column bin"],
    ["a.json", '[{"id":1,"items":[{"sku":"x"}]}]', '[{"id":1,"items":[{"sku":"y"}]}]', "child tables"],
  ])("%s of %j followed by %j is refused", async (name, before, after, message) => {
    const { into, rows } = await importFile(before, { name });
    const [{ changes }] = await previewFiles(into, writeTempFile(name, after));
    expect(changes.upsertProblem).toContain(message);
    await expect(importFile(after, { name, into, existing: "upsert" })).rejects.toThrow(message);
    expect(selectRows(into, "SELECT * FROM a")).toEqual(rows);
  });
});

describe("matching", () => {
  test.each([
    ["stock (1).csv", "item,n\ntea,5\njam,2\n", "stock", "replace"],
    ["stock 2025-02-03.csv", "item,n\ntea,5\njam,2\n", "stock", "replace"],
    ["stock.csv", "item,n\njam,2\nrye,3\n", "stock", "append-new"],
    ["stock.csv", "item,n,bin\ntea,1,7\njam,2,8\n", "stock", "replace"],
    ["export.csv", "item,n\nrye,3\n", "stock", "append-new"],
    ["other shop.csv", "item,n\ntea,5\njam,6\n", "stock", "new"],
    ["stock.csv", "ticker,price\nABC,5\n", "stock_2", "new"],
  ])("%s with %j goes to %s as %s", async (name, content, table, suggestedMode) => {
    const { into } = await importFile("item,n\ntea,1\njam,2\n", { name: "stock.csv" });
    expect(await previewFiles(into, writeTempFile(name, content))).toMatchObject([
      { report: { name: table }, suggestedMode },
    ]);
  });

  test("a workbook matches its tables when it comes alone or gains a sheet", async () => {
    const sales = [
      ["item", "n"],
      ["tea", 1],
    ];
    const costs = [
      ["kind", "sum"],
      ["rent", 2],
    ];
    const writeWorkbook = async (name: string, sheets) => writeTempFile(name, await buildWorkbook(sheets));
    const north = await writeWorkbook("north.xlsx", { Sales: sales, Costs: costs });
    const files = [north, { ...north, name: "south.xlsx" }, await writeWorkbook("budget.xlsx", { Plan: costs })];
    const into = join(createTempDirectory(), "new.db");
    await importFiles({ files, into, options: {} }, limits);
    const sheets = await previewFiles(into, north, await writeWorkbook("budget.xlsx", { Extra: sales, Plan: costs }));
    expect(sheets.map(({ report }) => report.name)).toEqual(["north_Sales", "north_Costs", "Extra", "budget"]);
  });
});

test("the command previews and applies an update, with options for each file", () => {
  const into = join(createTempDirectory(), "shop.db");
  const runImport = (...args: string[]) =>
    spawnSync(process.execPath, [cliPath, "import", ...args, "--into", into], { encoding: "utf8" });
  const [eu, us] = ["eu.csv", "us.csv"].map((name) => writeTempFile(name, "id,day\n1,03/04/2025\n").path);
  runImport(eu, us, "--set", "eu.csv:dates=day-first", "--set", "us.csv:dates=month-first");
  const next = writeTempFile("us (1).csv", "id,day\n1,03/04/2025\n2,05/06/2025\n").path;
  expect(runImport(next, "--dry-run").stdout).toContain(
    "append new rows to us: 1 added, 1 repeated (skipped), 0 removed",
  );
  expect(runImport(next, "--update").status).toBe(0);
  expect(selectRows(into, "SELECT day FROM eu UNION ALL SELECT day FROM us").flat()).toEqual([
    "2025-04-03",
    "2025-03-04",
    "2025-05-06",
  ]);
  expect(runImport(next, "--set", "eu.csv:dates=day-first").stderr).toContain("not among the files");
  expect(runImport(writeTempFile("fr.csv", toLatin1("name\nZoë\n")).path).stderr).toContain("--encoding");
});

describe("uploads", () => {
  let server: TestServer;
  beforeAll(async () => {
    server = await startTestServer({ forApp: true, files: [makeDatabase("")] });
  });
  const selectValues = async (database: string, sql: string) =>
    (await server.call("run_select", { database, sql })).rows.flat();

  test("each table takes its own mode, and a failure in one changes none", async () => {
    const createFiles = (n: number) => ["a.csv", "b.csv"].map((name) => writeTempFile(name, `n\n${n}\n`));
    await server.call("add_files", { files: createFiles(1) });
    const [a, b] = createFiles(2).map((file, index) => ({
      ...file,
      sheets: [{ sheetIndex: 0, mode: index ? "append" : "replace" }],
    }));
    const error = await server.fail("add_files", {
      into: "a",
      files: [a, { ...b, ...writeTempFile("b.csv", "n\n007\n") }],
    });
    expect(JSON.stringify(error)).not.toContain("--");
    expect(await selectValues("a", "SELECT n FROM a")).toEqual([1]);
    await server.call("add_files", { into: "a", files: [a, b] });
    expect(await selectValues("a", "SELECT n FROM a UNION ALL SELECT n FROM b")).toEqual([2, 1, 2]);
  });

  test("simultaneous append-new updates add each row once", async () => {
    await server.call("add_files", { files: [writeTempFile("log.csv", "n\n1\n")] });
    const update = { into: "log", files: [writeTempFile("log.csv", "n\n2\n")], options: { existing: "append-new" } };
    await Promise.all([server.call("add_files", update), server.call("add_files", update)]);
    expect(await selectValues("log", "SELECT n FROM log")).toEqual([1, 2]);
  });

  test("a SQLite file with another page size is matched, previewed, refreshed and restored", async () => {
    const createFiles = (pragma: string, values: string) => [
      {
        name: "till.db",
        path: makeDatabase(`PRAGMA ${pragma}; CREATE TABLE t (n); INSERT INTO t VALUES ${values}; VACUUM`),
      },
    ];
    const [{ key }] = (await server.call("add_files", { files: createFiles("page_size = 4096", "(1), (2)") })).sources;
    const files = createFiles("page_size = 1024", "(2), (3), (4)");
    expect((await server.call("match_files", { files, sources: [key] })).matches).toEqual([
      { kind: "sqlite", source: key },
    ]);
    expect((await server.call("preview_files", { files, into: key })).databaseTables).toMatchObject([
      { name: "t", rows: { existingRowCount: 2, fileRowCount: 3, repeatedRowCount: 1 } },
    ]);
    const { sources } = await server.call("add_files", { files, into: key, options: { existing: "replace" } });
    expect(sources).toMatchObject([{ id: "till", key }]);
    expect(await selectValues("till", "SELECT n FROM t")).toEqual([2, 3, 4]);
    await server.call("restore_previous_version", { source: key });
    expect(await selectValues("till", "SELECT n FROM t")).toEqual([1, 2]);
  });
});
