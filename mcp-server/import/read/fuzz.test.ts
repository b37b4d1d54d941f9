import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { isAskliteError } from "@/core/contract/errors";
import { readLimits } from "@/core/contract/limits";
import { buildZip } from "@/test/archive";
import { writeTempFile } from "@/test/import-file";
import { createTempDirectory } from "@/test/temp-files";
import { buildWorkbook } from "@/test/workbook";
import type { RawTable } from "../raw-table";
import { TableScanner } from "../table-scanner";
import { openFile } from "./open-file";

const parameters = { seed: 19, numRuns: Number(process.env.FUZZ_RUNS ?? 150) };
const context = { options: {}, limits: readLimits({}), onProgress() {} };
const directory = createTempDirectory();

async function scanTable(table: RawTable) {
  const scanner = new TableScanner(table, {}, new Map());
  for await (const rows of table.batches()) scanner.layout.add(rows);
  scanner.layout.end();
  scanner.describeColumns();
  for (const child of table.listChildren?.() ?? [])
    await scanTable(child.open({ column: "key", getParentKey: String }));
}

async function expectRowsOrRefusal(name: string, content: string | Buffer) {
  try {
    const { tables, close } = await openFile(writeTempFile(name, content, directory), context);
    using _ = { [Symbol.dispose]: () => close?.() };
    for (const table of tables) await scanTable(table);
  } catch (error) {
    expect(error).toSatisfy(isAskliteError);
  }
}

const generateText = (...pieces: string[]) =>
  fc.string({ unit: fc.constantFrom(...pieces), maxLength: 60, size: "max" });
const corruptBytes = (bytes: Buffer) =>
  fc.array(fc.tuple(fc.nat(bytes.length - 1), fc.nat(255)), { minLength: 1, maxLength: 4 }).map((changes) => {
    const copy = Buffer.from(bytes);
    for (const [index, value] of changes) copy[index] = value;
    return copy;
  });
const rows = [
  ["item", "n"],
  ["Mug", 4],
];
const cellXml = generateText(
  't="s"',
  ' s="1"',
  ' s="4"',
  ">",
  "<v>",
  "</v>",
  "<f>",
  "</f>",
  "9",
  "-1e400",
  "&#x110000;",
  "SUM(B1:B2)",
);

test.each([
  [
    "a.csv",
    generateText(
      ",",
      "\t",
      ";",
      '"',
      "\\",
      "\\N",
      "\n",
      "\n",
      "\r",
      "# ",
      "1",
      "2.5",
      "a",
      "Total",
      "Average",
      "Jan-26",
    ),
  ],
  ["a.tsv", generateText("\t", "\t", '"', '""', "\\", "\n", "a", "1", " ")],
  ["a.json", fc.json({ maxDepth: 5 })],
  ["b.json", generateText("{", "}", "[", "]", ":", ",", '"a"', '"0"', '"data"', '"__proto__"', "1", "NaN", "\n")],
  [
    "a.xls",
    generateText("<table>", "</table>", "<tr>", "</tr>", "<td>", '<td rowspan="3">', "</td>", "a", "&#1;").map(
      (text) => `<table>${text}`,
    ),
  ],
  ["a.xlsx", corruptBytes(await buildWorkbook({ Data: rows }))],
  ["b.xlsx", cellXml.map((xml) => buildWorkbook({ Data: [...rows, ["Pan", { xml }]] }))],
  ["a.zip", corruptBytes(await buildZip({ "a.csv": "a,b\n1,2\n" }))],
  ["a.csv.gz", corruptBytes(gzipSync("a,b\n1,2\n"))],
])("any %s is read or refused with a cause", async (name, contents) => {
  await fc.assert(
    fc.asyncProperty(contents, async (content) => expectRowsOrRefusal(name, await content)),
    parameters,
  );
});
