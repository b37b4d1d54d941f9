import { gzipSync } from "node:zlib";
import { utils, write } from "@e965/xlsx";
import { describe, expect, test } from "vitest";
import { buildZip } from "@/test/archive";
import { importFile, selectRows } from "@/test/import-file";
import { buildWorkbook } from "@/test/workbook";

const csv = "item,stock\nMug,4\nPan,6\n";
const stock = [
  ["Mug", 4],
  ["Pan", 6],
];
const createNumberCell = (v: number, z: string) => ({ t: "n", v, z });

function writeWorkbook(bookType, rows, isHidden = false) {
  const workbook = utils.book_new(utils.aoa_to_sheet(rows), "Data");
  utils.book_set_sheet_visibility(workbook, 0, isHidden ? 1 : 0);
  return write(workbook, { bookType, type: "buffer" });
}

const buildOds = (rowsXml: string, stylesXml = "") =>
  buildZip({
    mimetype: "application/vnd.oasis.opendocument.spreadsheet",
    "styles.xml": "<office:document-styles/>",
    "META-INF/manifest.xml":
      '<manifest:manifest><manifest:file-entry manifest:full-path="/" manifest:media-type="application/vnd.oasis.opendocument.spreadsheet"/></manifest:manifest>',
    "content.xml": `<office:document-content><office:automatic-styles>${stylesXml}</office:automatic-styles><office:body><office:spreadsheet><table:table table:name="Data" table:style-name="ta1">${rowsXml}</table:table></office:spreadsheet></office:body></office:document-content>`,
  });
const odsHeader =
  '<table:table-row><table:table-cell office:value-type="string"><text:p>n</text:p></table:table-cell></table:table-row>';
const odsNumber = (attributes = "") =>
  `<table:table-cell ${attributes} office:value-type="float" office:value="1"><text:p>1</text:p></table:table-cell>`;

describe("workbooks", () => {
  test.each([
    ["biff8", "a.xls"],
    ["xlml", "a.xls"],
    ["ods", "a.ods"],
    ["xlsx", "a.xls"],
  ])("%s keeps dates, text and percentages", async (bookType, name) => {
    const rows = [
      ["day", "name", "share"],
      [createNumberCell(45_658, "yyyy-mm-dd"), "Zoë 東京", createNumberCell(0.25, "0%")],
    ];
    const result = await importFile(writeWorkbook(bookType, rows), { name });
    expect(result.rows).toEqual([["2025-01-01", "Zoë 東京", 0.25]]);
    expect(selectRows(result.into, "SELECT sql FROM sqlite_schema")[0][0]).toContain("0.25 is shown as 25%");
  });

  test.each([
    ["00000-0000", 21_340_001, "02134-0001"],
    ['"INV-"0000', 42, "INV-0042"],
    ["000\\-00\\-0000", 12_345_678, "012-34-5678"],
    ['"A"00', 1_234, "A1234"],
    ['00" kg"', 5, 5],
    ['"$"00', 5, 5],
  ])("the format %s shows %d as %s", async (format, value, expected) => {
    const workbook = writeWorkbook("xlsx", [["n"], [createNumberCell(value, format)]]);
    expect((await importFile(workbook, { name: "a.xlsx" })).rows).toEqual([[expected]]);
  });

  test("a row with a statistic's formula and label is skipped", async () => {
    const rows = [["item", "stock"], ...stock, ["Max", { xml: "><f>MAX(B2:B3)</f><v>6</v>" }]];
    expect((await importFile(await buildWorkbook({ Data: rows }), { name: "a.xlsx" })).rows).toEqual(stock);
  });

  test("a hidden .xls sheet is annotated", async () => {
    const { into } = await importFile(writeWorkbook("biff8", [["n"], [1]], true), { name: "a.xls" });
    expect(selectRows(into, "SELECT sql FROM sqlite_schema")[0][0]).toContain("from a hidden sheet");
  });

  test("a hidden .ods sheet is annotated", async () => {
    const style =
      '<style:style style:name="ta1" style:family="table"><style:table-properties table:display="false"/></style:style>';
    const { into } = await importFile(
      await buildOds(`${odsHeader}<table:table-row>${odsNumber()}</table:table-row>`, style),
      { name: "a.ods" },
    );
    expect(selectRows(into, "SELECT sql FROM sqlite_schema")[0][0]).toContain("from a hidden sheet");
  });

  test("an .ods formula with no saved value is annotated, and is not zero", async () => {
    const cells =
      '<table:table-cell office:value-type="float" office:value="1"/><table:table-cell table:formula="of:=[.A2]*2"/>';
    const header = odsHeader.replace(/<table:table-cell.*cell>/, (cell) => cell + cell.replace(">n<", ">m<"));
    const { into, rows } = await importFile(await buildOds(`${header}<table:table-row>${cells}</table:table-row>`), {
      name: "a.ods",
    });
    expect(rows).toEqual([[1, null]]);
    expect(selectRows(into, "SELECT sql FROM sqlite_schema")[0][0]).toContain("no saved value");
  });

  test("repeated .ods cells count against the limit", async () => {
    const row = `<table:table-row table:number-rows-repeated="1000000">${odsNumber('table:number-columns-repeated="1000"')}</table:table-row>`;
    await expect(importFile(await buildOds(row), { name: "a.ods" })).rejects.toMatchObject({ code: "too_large" });
  });

  test("HTML saved as .xls keeps zeros and entities", async () => {
    const html =
      "<html><body><table><tr><th>code</th><th>name</th></tr><tr><td>007</td><td><b>Caf&eacute;</b> &amp; &#8364;</td></tr></table></body></html>";
    expect((await importFile(html, { name: "a.xls" })).rows).toEqual([["007", "Café & €"]]);
  });

  test("a one-row table that holds an HTML report's title is skipped", async () => {
    const html = "<table><tr><td>Stock</td></tr></table><table><tr><td>item</td></tr><tr><td>Mug</td></tr></table>";
    const { report, rows } = await importFile(html, { name: "a.xls" });
    expect(rows).toEqual([["Mug"]]);
    expect(report.notes).toEqual(["Skipped table 1 of a.xls, which has no data rows."]);
  });

  test("HTML with no table is refused", async () => {
    await expect(importFile("<html><p>Sign in</p></html>", { name: "a.xls" })).rejects.toThrow("with no table");
  });
});

describe("archives", () => {
  test.each([
    ["stock.csv.gz", async () => gzipSync(csv)],
    ["stock.jsonl.gz", async () => gzipSync('{"item":"Mug","stock":4}\n{"item":"Pan","stock":6}')],
    ["export.zip", () => buildZip({ "out/stock.csv": csv, "__MACOSX/out/._stock.csv": "x" })],
    ["nested.zip", () => buildZip({ "stock.csv.gz": gzipSync(csv) })],
    ["book.zip", async () => buildZip({ "stock.xlsx": await buildWorkbook({ Data: [["item", "stock"], ...stock] }) })],
  ])("%s is read", async (name, build) => {
    expect(await importFile(await build(), { name })).toMatchObject({ name: "stock", rows: stock });
  });

  test("each entry is a table, and skipped entries are named", async () => {
    const zip = await buildZip({ "2024/stock.csv": csv, "2025/stock.csv": csv, "README.txt": "Read this first." });
    const { report } = await importFile(zip, { name: "a.zip" });
    expect(report.tables.map(({ name }) => name)).toEqual(["2024_stock", "2025_stock"]);
    expect(report.notes).toEqual(["Skipped in a.zip: README.txt is a document."]);
  });

  test.each([
    ["a.csv.gz", async () => gzipSync(csv.repeat(10_000))],
    ["a.zip", () => buildZip({ "a.csv": csv.repeat(300), "b.csv.gz": gzipSync(csv.repeat(300)) })],
  ])("%s is refused once it unpacks past the limit", async (name, build) => {
    const result = importFile(await build(), { name, env: { ASKLITE_UPLOAD_BYTES: "10000" } });
    await expect(result).rejects.toThrow(/unpacked, is at least [\d,]+ bytes, over the limit of 10,000/);
  });

  test("an entry's encoding is named for the archive, and is remembered", async () => {
    const name = "names.zip";
    const zip = await buildZip({ "names.csv": Buffer.from("name,n\nZoë,1\n", "latin1") });
    await expect(importFile(zip, { name })).rejects.toThrow("In names.zip, names.csv is not in the UTF-8 encoding.");
    const { into } = await importFile(zip, { name, encoding: "latin1" });
    expect((await importFile(zip, { name, into, existing: "replace" })).rows).toEqual([["Zoë", 1]]);
  });

  test("a UTF-8 entry is not read with a remembered encoding", async () => {
    const [name, text] = ["names.csv.gz", "name,n\nZoë,1\n"];
    const { into } = await importFile(gzipSync(Buffer.from(text, "latin1")), { name, encoding: "latin1" });
    expect((await importFile(gzipSync(text), { name, into, existing: "replace" })).rows).toEqual([["Zoë", 1]]);
  });

  test("a truncated archive is refused", async () => {
    await expect(importFile(gzipSync(csv).subarray(0, -6), { name: "a.csv.gz" })).rejects.toThrow("cannot be unpacked");
  });
});
