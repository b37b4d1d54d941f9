import { expect, test } from "vitest";
import { importFile } from "@/test/import-file";

const sales = [
  ["North", 100],
  ["South", 250],
  ["West", 401],
];
const header = "region,sales\n";
const body = "North,100\nSouth,250\nWest,401\n";

test.each([
  [
    "a stray quote that a later one closes",
    'name\tsize\tn\n"Mini\t7\t1\nTall\t27"\t2\n',
    [
      ['"Mini', "7", 1],
      ["Tall", '27"', 2],
    ],
  ],
  [
    "a stray quote in the last row",
    'name\tn\nAnn\t1\n"Bo\t2\n',
    [
      ["Ann", 1],
      ['"Bo', 2],
    ],
  ],
  [
    "stray quotes in one column",
    'n\tname\n1\t"Ann\n2\tBo"\n3\tCy\n',
    [
      [1, '"Ann'],
      [2, 'Bo"'],
      [3, "Cy"],
    ],
  ],
  [
    "a quoted line break in TSV",
    'n\tname\n1\t"a\nb"\n2\t"c\td"\n',
    [
      [1, "a\nb"],
      [2, "c\td"],
    ],
  ],
  [
    "\\N among words",
    "id,city\n1,Lima\n2,\\N\n",
    [
      [1, "Lima"],
      [2, null],
    ],
  ],
  [
    "\\N before CRLF",
    "id;city\r\n1;\\N\r\n2;\\New\r\n",
    [
      [1, null],
      [2, "\\New"],
    ],
  ],
  [
    "the text format of COPY",
    "id\tnote\n1\t\\N\n2\ta\\nb\\\\c\n",
    [
      [1, null],
      [2, "a\nb\\c"],
    ],
  ],
  [
    "escaped quotes",
    'id,name\n1,"3\\" wide, steel"\n2,"a\\\\b"\n',
    [
      [1, '3" wide, steel'],
      [2, "a\\b"],
    ],
  ],
  [
    "an escaped quote at a cell's end",
    'name,n\n"say \\"hi\\"",1\n"x",2\n',
    [
      ['say "hi"', 1],
      ["x", 2],
    ],
  ],
  [
    "escaped delimiters",
    "name,n\nPipe\\, steel,1\nNut,2\nBolt,3\n",
    [
      ["Pipe, steel", 1],
      ["Nut", 2],
      ["Bolt", 3],
    ],
  ],
  [
    "backslashes that are text",
    'path,n\n"C:\\temp\\",1\n\\\\host\\new,2\n',
    [
      ["C:\\temp\\", 1],
      ["\\\\host\\new", 2],
    ],
  ],
  ["a grand total labelled after the last column", `# Report\n\n${header},600,Grand total\n${body}`, sales],
  ["a grand total above the data", `${header}Grand total,600\n${body}`, sales],
  ["a grand total below the data", `${header}${body}Grand Total,600\n`, sales],
  ["comments among the rows", `${header}# first\nNorth,100\n# a\n# b\nSouth,250\nWest,401\n`, sales],
  ["a comment with a comma", `${header}North,100\n# replaced, see log\nSouth,250\nWest,401\n`, sales],
  ["a comment with no space", `${header}North,100\n#checked\nSouth,250\nWest,401\n#end\n`, sales],
  ["an Average row", `${header}${body}Average,250.33\n`, sales],
  ["an Average row above a Total row", `${header}${body}Monthly average,250\nTotal,751\n`, sales],
  ["Min, Max and Mean rows", `${header}${body}Min,100\nMax,401\nMean,250.3\n`, sales],
  [
    "a rating called Average",
    "rating,n\nGood,9\nPoor,2\nAverage,14\n",
    [
      ["Good", 9],
      ["Poor", 2],
      ["Average", 14],
    ],
  ],
  ["months", "month\nDec-25\nJan-26\n", [["2025-12-01"], ["2026-01-01"]]],
  ["months with full years", "month\nMarch 2024\nMai 2026\n", [["2024-03-01"], ["2026-05-01"]]],
  ["days that look like months", "day\nJan-26\nJan-27\n", [["Jan-26"], ["Jan-27"]]],
  ["months as column names", "item,Jan-26,Feb-26\nTea,1,2\n", [["Tea", 1, 2]]],
  [
    "no header, and a recurring cell",
    "Ann,Oslo\nBo,Rome\nCy,Oslo\n",
    [
      ["Ann", "Oslo"],
      ["Bo", "Rome"],
      ["Cy", "Oslo"],
    ],
  ],
  ["no header, and email addresses", "a@x.test\nb@x.test\n", [["a@x.test"], ["b@x.test"]]],
  [
    "no header, and codes",
    "SKU-001,Mug\nSKU-002,Pan\n",
    [
      ["SKU-001", "Mug"],
      ["SKU-002", "Pan"],
    ],
  ],
  [
    "a column name that recurs as a value",
    "name,type\nname,text\nage,int\n",
    [
      ["name", "text"],
      ["age", "int"],
    ],
  ],
  ["a two-cell title", "Staff list,Spring\nname,city,role\nAnn,Oslo,Cook\n", [["Ann", "Oslo", "Cook"]]],
  [
    "a two-cell title in German",
    "Liste,März 2026\nWer,Wo,Was\nAnn,Oslo,Koch\nBo,Rom,Chef\n",
    [
      ["Ann", "Oslo", "Koch"],
      ["Bo", "Rom", "Chef"],
    ],
  ],
  ["a two-cell title above two columns", "Staff,Spring\nname,city\nAnn,Oslo\n", [["Ann", "Oslo"]]],
])("reads a file with %s", async (_, text, expected) => {
  expect((await importFile(text)).rows).toEqual(expected);
});

test("rows that two unrelated quotes merge in a CSV file are refused", async () => {
  await expect(importFile('name,size,n\nA,1,1\n"Mini,7,50\nTall,27",150\n')).rejects.toThrow(
    "Row 3 of data.csv has a quote",
  );
});

test("the report says when a text-only header may be data", async () => {
  expect((await importFile("Ann,Oslo\nBo,Rome\n")).notes).toEqual([expect.stringContaining("may be data")]);
});

test("rows wider than the buffers are imported whole", async () => {
  const text = "line of text\n".repeat(80_000).trim();
  const { rows } = await importFile(`n,text\n${[1, 2, 3, 4, 5, 6, 7].map((n) => `${n},"${text}"\n`).join("")}`);
  expect(rows.map(([n, cell]) => [n, cell === text])).toEqual([1, 2, 3, 4, 5, 6, 7].map((n) => [n, true]));
});
