import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { importFile, selectRows } from "@/test/import-file";
import { buildWorkbook, formattedCell } from "@/test/workbook";

describe("CSV", () => {
  test("any quoted text round-trips across chunk boundaries", async () => {
    const pieces = fc.constantFrom('"', ",", ";", "\n", "\r\n", "\r", "\t", " ", "é", "表", "😀", "word");
    const samples = await fc.sample(fc.array(pieces, { maxLength: 30 }), { seed: 1, numRuns: 5_000 });
    const texts = samples.map((each) => `<${each.join("")}>`);
    const lines = texts.map((text, index) => `${index},"${text.replaceAll('"', '""')}"\r\n`);
    const { rows } = await importFile(`n,text\r\n${lines.join("")}`);
    expect(rows).toEqual(texts.map((text, index) => [index, text]));
  });

  test("quotes inside an unquoted cell are text", async () => {
    const { rows } = await importFile('name,size\n"Big" Joe,5" nail\nAnn,"6"\n');
    expect(rows).toEqual([
      ['"Big" Joe', '5" nail'],
      ["Ann", "6"],
    ]);
  });

  test("an unclosed quote is refused with its row, however long the file", async () => {
    await expect(importFile('a,b\n1,x\n2,"y\n3,z\n')).rejects.toThrow("Row 3 of data.csv has a quote");
    await expect(importFile('a,b\n1,"x\n2,"y"\n')).rejects.toThrow("Row 2 of data.csv has a quote");
    const env = { ASKLITE_IMPORT_ROW_CHARS: "1000" };
    await expect(importFile(`a,b\n1,"x\n${"2,y\n".repeat(50_000)}`, { env })).rejects.toMatchObject({
      code: "too_large",
    });
  });

  test.each([
    ["data.csv", (length) => `a,b\n1,${"x".repeat(length - 2)}\n2,y\n`, "Row 2 of data.csv"],
    ["data.json", (length) => JSON.stringify([{ a: "x".repeat(length) }]), "A value on line 1 of data.json"],
  ])("%s is imported up to the row limit, and refused one character past it", async (name, createContent, subject) => {
    const options = { name, env: { ASKLITE_IMPORT_ROW_CHARS: "1000" } };
    expect((await importFile(createContent(1_000), options)).names[0]).toBe("a");
    await expect(importFile(createContent(1_001), options)).rejects.toThrow(
      `${subject} is 1,001 characters, over the limit of 1,000 characters.`,
    );
  });

  test.each([
    ["euc-kr", "8c63b0a1", "똠가"],
    ["big5", "9defa4a4", "嘅中"],
    ["shift_jis", "874093fa", "①日"],
    ["gb18030", "a2e3d6d0", "€中"],
  ])("%s is read with its extensions", async (encoding, hex, text) => {
    expect((await importFile(Buffer.from(`610a${hex}`, "hex"), { encoding })).rows).toEqual([[text]]);
  });

  test("a wrong encoding is rejected with its name, and the file is read once the encoding is specified", async () => {
    const western = Buffer.from("name,price\nCaf\xe9 \x80,1\n", "latin1");
    await expect(importFile(western)).rejects.toMatchObject({
      code: "bad_encoding",
      hint: "Save it as UTF-8.",
    });
    await expect(importFile(Buffer.from("a,b\n1,2\n", "utf16le"))).rejects.toMatchObject({ code: "bad_encoding" });
    await expect(importFile(western, { encoding: "klingon" })).rejects.toThrow('no encoding named "klingon"');
    expect((await importFile(western, { encoding: "latin1" })).rows).toEqual([["Café €", 1]]);
  });
});

describe("workbooks", () => {
  const importWorkbook = async (sheets, options?, env?) =>
    importFile(await buildWorkbook(sheets, options), { name: "book.xlsx", env });

  test("dates of both systems become ISO dates", async () => {
    const createSheet = (shift: number) => ({
      Sheet1: [
        ["day", "moment", "time", "zip", "wait"],
        [
          formattedCell.date(45_658 - shift),
          formattedCell.dateTime(45_658.75 - shift),
          formattedCell.time(0.5),
          formattedCell.zip(123),
          formattedCell.days(9),
        ],
      ],
    });
    const expected = { name: "book", rows: [["2025-01-01", "2025-01-01 18:00:00", "12:00:00", "00123", 9]] };
    expect(await importWorkbook(createSheet(0))).toMatchObject(expected);
    expect(await importWorkbook(createSheet(1462), { is1904: true })).toMatchObject(expected);
  });

  test("each sheet with cells becomes a table, and formulas give their values", async () => {
    const formulas = [["n"], [{ xml: "><f>1+2</f><v>3</v>" }], [{ xml: 't="e"><f>1/0</f><v>#DIV/0!</v>' }]];
    const { report, rows, into } = await importWorkbook({ Sums: formulas, Blank: [], People: [["name"], ["Ann"]] });
    expect(report.tables.map(({ name }) => name)).toEqual(["Sums", "People"]);
    expect(report.notes).toEqual(['Skipped the empty sheet "Blank" of book.xlsx.']);
    expect(rows).toEqual([[3], [null]]);
    expect(selectRows(into, "SELECT * FROM People")).toEqual([["Ann"]]);
  });

  test("shared text is joined and unescaped, without its phonetic guide", async () => {
    const sharedStrings =
      "<si><r><t>R&amp;D </t></r><r><t>&#128512;_x000A_東京</t></r><rPh><t>トウキョウ</t></rPh></si>";
    const { rows } = await importWorkbook({ Sheet1: [["text"], [{ xml: 't="s"><v>0</v>' }]] }, { sharedStrings });
    expect(rows).toEqual([["R&D 😀\n東京"]]);
  });

  test("a label merged over rows is in each of them", async () => {
    const sheet = [
      ["region", "sales"],
      ["North", 1],
      [null, 2],
      ["South", 3],
    ];
    const { rows } = await importWorkbook({ Sheet1: sheet }, { merges: ["A2:A3"] });
    expect(rows.map(([region]) => region)).toEqual(["North", "North", "South"]);
  });

  test("a merged year is repeated, and a merged amount is not", async () => {
    const sheet = [
      ["year", "item", "paid"],
      [2024, "Tea", 9],
      [null, "Jam"],
      [2025, "Rye", 4],
    ];
    const { rows } = await importWorkbook({ Sheet1: sheet }, { merges: ["A2:A3", "C2:C3"] });
    expect(rows[1]).toEqual([2024, "Jam", null]);
  });

  test("a row whose formula adds up other rows is a total, whatever its label", async () => {
    const createFormulaCell = (text, value) => ({ xml: `><f>${text}</f><v>${value}</v>` });
    const sheet = [
      ["item", "n", "so far"],
      ["Tea", 1, createFormulaCell("SUM(B$2:B2)", 1)],
      ["Jam", createFormulaCell("B2*2", 2), createFormulaCell("SUM(B$2:B3)", 3)],
      ["Spring", createFormulaCell("SUM(B2:B3)", 3)],
      ["Rye", 5, createFormulaCell("C3+B5", 8)],
      ["Year", createFormulaCell("B4+B5", 8)],
    ];
    expect((await importWorkbook({ Sheet1: sheet })).rows.map(([item]) => item)).toEqual(["Tea", "Jam", "Rye"]);
  });

  test("a header merged over two rows is one header", async () => {
    const sheet = [
      ["item", "sales"],
      [null, "north", "south"],
      ["Tea", 1, 2],
      ["Jam", 3, 4],
    ];
    expect((await importWorkbook({ Sheet1: sheet }, { merges: ["A1:A2", "B1:C1"] })).rows).toEqual(sheet.slice(2));
  });

  test("an oversized, truncated or corrupt workbook is rejected with the cause", async () => {
    const sheets = { Sheet1: [["text"], ["x".repeat(100_000)]] };
    await expect(importWorkbook(sheets, {}, { ASKLITE_WORKBOOK_BYTES: "50000" })).rejects.toThrow(
      "unpacked, is at least",
    );
    await expect(importFile((await buildWorkbook(sheets)).subarray(0, 500), { name: "a.xlsx" })).rejects.toThrow(
      "a.xlsx is damaged",
    );
    const altered = await buildWorkbook(sheets);
    // The checksum of the last sheet, in the archive's directory.
    altered[altered.lastIndexOf("PK\x01\x02") + 16] ^= 1;
    await expect(importFile(altered, { name: "a.xlsx" })).rejects.toThrow("fails its checksum");
    const old = importFile(Buffer.from("d0cf11e0a1b11ae1", "hex"), { name: "a.xls" });
    await expect(old).rejects.toMatchObject({ hint: expect.stringContaining("save it as .xlsx") });
  });
});

describe("JSON", () => {
  const importJson = (text: string, name = "data.json") => importFile(text, { name });
  const records = ['{"id":1,"name":"Ann"}', '{"name":"Bo","id":2}'];

  test.each([
    ["a list", `[${records}]`, "data.json"],
    ["lines", `${records.join("\r\n")}\n\n`, "data.jsonl"],
    ["lines under the wrong extension", records.join("\n"), "data.json"],
    ["a list under the wrong extension", `[\n${records.join(",\n")}\n]`, "data.jsonl"],
    ["a list inside an object", `{"count":2,"page":{"next":null},"results":[${records}]}`, "data.json"],
    ["a list deeper inside", `{"data":{"total":2,"users":[${records}]}}`, "data.json"],
    ["a grid inside an object", '{"range":"A1:B3","values":[["id","name"],[1,"Ann"],[2,"Bo"]]}', "data.json"],
    ["rows beside their names", '{"columns":["id","name"],"index":[0,1],"data":[[1,"Ann"],[2,"Bo"]]}', "data.json"],
    ["a grid", '[["id","name"],[1,"Ann"],[2,"Bo"]]', "data.json"],
  ])("reads %s", async (_, text, name) => {
    const expected = {
      name: "data",
      names: ["id", "name"],
      rows: [
        [1, "Ann"],
        [2, "Bo"],
      ],
    };
    expect(await importJson(text, name)).toMatchObject(expected);
  });

  test("keeps long numbers, nested values and keys that first appear in later records", async () => {
    const text = '[{"id":12345678901234567890,"at":{"city":"Oslo"},"tags":[9007199254740993]},{"id":1,"note":""}]';
    expect(await importJson(text)).toMatchObject({
      names: ["id", "at_city", "tags", "note"],
      rows: [
        ["12345678901234567890", "Oslo", "[9007199254740993]", null],
        ["1", null, null, ""],
      ],
    });
  });

  test("makes a table of each list, and rows of an object's members", async () => {
    const { report } = await importJson(`{"people":[${records}],"pets":[{"name":"Rex"}]}`);
    expect(report.tables.map(({ name, rows }) => [name, rows])).toEqual([
      ["people", 2],
      ["pets", 1],
    ]);
    expect((await importJson('{"a":{"n":1},"b":{"n":2}}')).rows).toEqual([
      ["a", 1],
      ["b", 2],
    ]);
  });

  test("reports the line number of a syntax error", async () => {
    await expect(importJson('[\n{"a":1},\n{"a":oops}\n]')).rejects.toThrow("unexpected o on line 3");
    await expect(importJson('[\n{"a":1},\n{"a":')).rejects.toThrow("breaks off on line 3");
    await expect(importJson("[]")).rejects.toThrow("holds no rows");
  });
});

test("a series that adds a step from above the table has no totals", async () => {
  const createMonthRow = (name: string, row: number) => [
    name,
    { xml: `><f>B${row - 1}+$B$1</f><v>${(row - 3) * 50}</v>` },
  ];
  const sheet = [
    ["Each month:", 50],
    [],
    ["month", "saved"],
    ["Start", 50],
    createMonthRow("May", 5),
    createMonthRow("June", 6),
  ];
  const { rows } = await importFile(await buildWorkbook({ Plan: sheet }), { name: "plan.xlsx" });
  expect(rows.map((row) => row[1])).toEqual([50, 100, 150]);
});
