import { describe, expect, test } from "vitest";
import { importFile, selectRows } from "@/test/import-file";

const clean = "item,city,price\nTea,Oslo,1.5\nJam,Rome,2.25\nRye,Bern,4\n";
const names = ["item", "city", "price"];
const rows = [
  ["Tea", "Oslo", 1.5],
  ["Jam", "Rome", 2.25],
  ["Rye", "Bern", 4],
];
const european = clean.replaceAll(",", ";").replaceAll(".", ",");

describe("gives the same table as the clean file", () => {
  const variants = {
    "semicolons and decimal commas": european,
    "those under a title with a comma": `Prices, March\n\n${european}`,
    tabs: clean.replaceAll(",", "\t"),
    pipes: clean.replaceAll(",", "|"),
    "a byte-order mark": `\ufeff${clean}`,
    "UTF-16": Buffer.from(`\ufeff${clean}`, "utf16le"),
    CR: clean.replaceAll("\n", "\r"),
    CRLF: clean.replaceAll("\n", "\r\n"),
    "mixed line ends": clean.replace("\n", "\r\n"),
    "spaces before quotes": clean.replace(/,(\w+),/g, ', "$1", '),
    "Excel's sep= line": `sep=,\n${clean}`,
    "a title": `Price list\n${clean}`,
    "a padded title": `Price list,,\n,,\n${clean}`,
    "export details": `Exported:,2025-01-31\nBy:,Ann\n\n${clean}`,
    comments: `# Exported: 2025-01-31\n# From: shop, north\n${clean}`,
    "group names above the header": `Details,,Values\n${clean}`,
    "a row of units": clean.replace("\n", "\n,,EUR\n"),
    "empty rows": `\n\n${clean.replaceAll("\n", "\n,,\n   \n")}`,
    "a delimiter at each line's end": clean.replaceAll("\n", ",\n"),
    "the header again half way": clean.replace("Rye", "item,city,price\nRye"),
    "a totals row": `${clean}Total,,7.75\n`,
    "a total in the second column": `${clean},Grand total:,7.75\n`,
    "a total with no label": `${clean},,7.75\n`,
    "a total that is out of date": `${clean}TOTAL,,9\n`,
    "a total and an average": `${clean}\nTotal,,7.75\nAverage,,2.58\nPrices include tax\n`,
    subtotals: `${clean.replace("Rye", "Subtotal,,3.75\nRye")}Subtotal,,4\nTotal,,7.75\n`,
    "a total above the data": clean.replace("\n", "\nTotal,,7.75\n"),
    "a total under an unknown name, and tax below": `${clean}Net,,7.75\nVAT,,1\nDue,,8.75\n`,
    "subtotals in German": `${european.replace("Rye", ";Zwischensumme;3,75\nRye")};Endsumme;7,75\n`,
    "a total under another name": `${clean}All items,,7.75\n`,
    "a sentence right below": `${clean}Figures are provisional.\n`,
    "a credit after a gap": `${clean}\nPrepared by Finance\n`,
    footnotes: `${clean}\n* Prices in euros\nSource: our shop\n`,
    "a footnote with a comma": `${clean}Note: prices include tax, and may change\n`,
  };

  test.each(Object.entries(variants))("with %s", async (_, content) => {
    expect(await importFile(content)).toMatchObject({ names, rows });
  });
});

test("the report lists each skipped row", async () => {
  const { setAside } = await importFile(`Price list\n\n${clean}Total,,7.75\nSource: our shop\n`);
  expect(setAside).toEqual([
    { row: 1, reason: "above the header", text: "Price list" },
    { row: 7, reason: "totals", text: "Total | 7.75" },
    { row: 8, reason: "below the table", text: "Source: our shop" },
  ]);
});

test.each([
  ["a company called Total", "firm,land,sales\nBP,UK,10\nShell,NL,20\nTotal,FR,25\n"],
  ["a film that starts with Total", "film,gross\nHeat,10\nUp,20\nTotal Recall,26\n"],
  ["a film that equals the one before", "film,gross\nHeat,10\nTotal Recall,10\nUp,20\n"],
  ["a Total category that opens every group", "land,sex,n\nNO,Total,3\nNO,Men,1\nNO,Women,2\nSE,Total,5\nSE,Men,5\n"],
  ["key figures that do not add up", "figure,value\nStaff,12\nSales,900\nNet income,77\n"],
  [
    "net income as a category",
    "firm,line,n\nA,Sales,9\nA,Costs,5\nA,Net income,4\nB,Sales,8\nB,Costs,2\nB,Net income,6\n",
  ],
  [
    "net income for each year",
    "line,year,n\nSales,2024,9\nCosts,2024,5\nNet income,2024,4\nSales,2025,8\nCosts,2025,5\nNet income,2025,3\n",
  ],
  ["key figures in groups", "figure,2024,2025\nStaff,120,130\nShops,31,33\n\nNet sales,9000,9500\nEBITDA,700,810\n"],
  ["ratios that happen to add up", "ratio,n\nCurrent,1.5\nQuick,1.1\nDebt,0.7\nGross margin,0.4\nNet margin,0.1\n"],
  ["a product called Net", "product,stock\nRod,4\nReel,7\nHook,12\nLine,3\nBait,9\nNet,6\nBoots,5\n"],
  ["a last book called Profit", "title,author,year\nDune,Herbert,1965\nEmma,Austen,1815\nProfit,,2011\n"],
  [
    "a last payment after a gap",
    "item,day,n\nNet pay,2025-01-31,300\nRent,2025-02-01,-100\n\nNet pay,2025-02-28,300\n",
  ],
  ["a first company called Total", "firm,sales\nTotal,25\nBP,10\nShell,20\n"],
  ["a last id that happens to be the sum", "id,name,city\n1,Ann,Oslo\n2,Bo,Rome\n3,,\n"],
  ["a last count that happens to be the sum", "name,city,n\nAnn,Oslo,1\nBo,Rome,2\nCy,Bern,3\nDi,,6\n"],
  ["a last row with no name", "name,n\nAnn,10\nBo,20\n,30\n"],
  ["a dated opening balance", "day,text,n\n2025-01-01,Opening balance,5\n2025-01-02,Tea,2\n"],
  ["a first row with words for its numbers", "name,a,b\nAnn,absent,ill\nBo,1,2\nCy,3,4\nDi,5,6\n"],
  ["such a word after an empty row", "name,score\nAnn,1\nBo,2\n\nCy,absent\nDi,4\nEd,5\n"],
  ["a person called Max", "name,city,age\nAnn,Oslo,31\nBo,Rome,40\nMax,,28\n"],
  ["a last row with only a name", "name,city,age\nAnn,Oslo,31\nBo,Rome,40\nZoe,,\n"],
  ["such a row after an empty one", "name,city,age\nAnn,Oslo,31\nBo,Rome,40\n\nZoe,,\n"],
  ["a last row with only a long title", "title,year\nUp,2009\nHeat,1995\nOne Flew Over the Nest,\n"],
  ["a last row with a word for its number", "name,score\nAnn,1\nBo,2\nCy,3\nDi,absent\n"],
  ["a first row with a word for its number", ",score\nAnn,absent\nBo,2\nCy,3\nDi,4\n"],
  ["a first row with only a missing value", "name,score\n,n/a\nBo,2\nCy,3\n"],
  ["a last number that happens to be the sum", "n,square\n1,1\n2,4\n3,9\n6,14\n"],
  ["names that start with #", "#,tag\n1,#a\n2,#b\n"],
  ["rows that start with #", "colour,name,uses\n#fff,white,\n#000,black,2\n"],
  ["a header with gaps over text", "name,,town,\nAnn,x,Oslo,y\nBo,z,Rome,w\n"],
  ["one column of numbers with commas", "amount\n1,5\n2,25\n3\n"],
  ["one column of text", "name\nAnn\nSmith, Bo\nCy\nDi\nEd\n"],
  ["years for names", "land,2023,2024\nNO,5,6\nSE,7,8\n"],
  ["pipes in every row", "name,tags\nAnn,a|b|c\nBo,d|e|f\n"],
])("keeps every row with %s", async (_, content) => {
  const { rows, setAside } = await importFile(content);
  expect(setAside).toEqual([]);
  expect(rows).toHaveLength(content.split("\n").filter(Boolean).length - 1);
});

test.each(["Staff list", "# Source: payroll, north"])("%s above two columns is not their header", async (title) => {
  expect((await importFile(`${title}\nid,name\n1,Ann\n2,Bo\n`)).names).toEqual(["id", "name"]);
});

test("a file with no header keeps its first row", async () => {
  const expected = { names: ["column_1", "column_2", "column_3"], rows };
  expect(await importFile(clean.slice(clean.indexOf("Tea")))).toMatchObject(expected);
  expect((await importFile("Ann,Oslo\nBo,Rome\n", { headerRow: 0 })).rows).toHaveLength(2);
});

test("a total is detected when the header's first cell is blank", async () => {
  expect((await importFile(",north,south\nTea,1,2\nJam,3,4\nTotal,4,6\n")).rows).toHaveLength(2);
});

test("a total of rounded percentages is detected", async () => {
  expect((await importFile("party,share\nA,33%\nB,33%\nC,33%\nTotal,100%\n")).rows).toHaveLength(3);
});

test("rows that look like totals can be kept", async () => {
  expect((await importFile(`${clean}Total,,7.75\n`, { keepRows: true })).rows).toEqual([
    ...rows,
    ["Total", null, 7.75],
  ]);
});

test("the header row can be specified", async () => {
  expect((await importFile("a,b\nname,city\nAnn,Oslo\n", { headerRow: 2 })).names).toEqual(["name", "city"]);
});

test("duplicate and empty names become distinct, and ragged rows lose no cell", async () => {
  expect(await importFile("a,A,,a_2\n1,2,3,4\n5\n6,7,8,9,extra\n")).toMatchObject({
    names: ["a", "A_3", "column_3", "a_2", "column_5"],
    rows: [
      [1, 2, 3, 4, null],
      [5, null, null, null, null],
      [6, 7, 8, 9, "extra"],
    ],
  });
});

test("group names disambiguate duplicate column names", async () => {
  const { names } = await importFile(",North,,South,\nitem,sold,left,sold,left\nTea,1,2,3,4\nJam,5,6,7,8\n");
  expect(names).toEqual(["item", "North sold", "North left", "South sold", "South left"]);
});

test("the report points out a total that was kept", async () => {
  expect((await importFile("land,n\nTotal,9\nNO,1\nSE,2\n")).notes).toEqual([expect.stringContaining("Row 2 says")]);
});

test.each([
  ["a pivot table", "East,Tea,1\n,Jam,2\nEast Total,,3\nWest,Tea,4\nWest Total,,4\nGrand Total,,7\n"],
  ["a ledger", "East,,\n,Tea,1\n,Jam,2\nTotal for East,,3\nWest,,\n,Tea,4\nTotal for West,,4\nTOTAL,,7\n"],
  ["a total in each group", "East,Tea,1\nEast,Jam,2\nEast,Total,3\nWest,Tea,4\nWest,Total,4\n"],
])("each row of %s has its group, and no sum is doubled", async (_, body) => {
  expect((await importFile(`area,item,n\n${body}`)).rows).toEqual([
    ["East", "Tea", 1],
    ["East", "Jam", 2],
    ["West", "Tea", 4],
  ]);
});

test("nested subtotals are skipped", async () => {
  const createAreaRows = (name) => `${name},A,x,1\n,,y,2\n,A Total,,3\n,B,x,10\n,B Total,,10\n${name} Total,,,13\n`;
  const { into } = await importFile(`area,town,item,n\n${["East", "West", "North"].map(createAreaRows).join("")}`);
  expect(selectRows(into, "SELECT town, sum(n), count(DISTINCT area) FROM data GROUP BY 1")).toEqual([
    ["A", 9, 3],
    ["B", 30, 3],
  ]);
});

test("a statement's balances are not transactions", async () => {
  const statement = "day,text,n\n,Opening balance,50\n2025-01-02,Tea,-2\n2025-01-03,Pay,9\n,Closing balance,57\n";
  expect((await importFile(statement)).rows.map((row) => row[2])).toEqual([-2, 9]);
});

test.each([
  ["a survey's questions", "id,Q1,Q2\nNumber,Your age?,Your score?\n{id},{q1},{q2}", ["id", "Q1", "Q2"]],
  ["the parts of a question", "id,Rate us,\n,Speed,Price", ["id", "Rate us Speed", "Rate us Price"]],
])("%s under the header are not a record", async (_, header, names) => {
  const rows = Array.from({ length: 9 }, (_, index) => [index + 11, 30, 5]);
  expect(await importFile(`${header}\n${rows.join("\n")}`)).toMatchObject({ names, rows });
});

test("names under years are the header", async () => {
  const { names } = await importFile("Name,2024,,2025,\n,Plan,Real,Plan,Real\na,1,2,3,4\nb,5,6,7,8\nc,5,6,7,8\n");
  expect(names).toEqual(["Name", "2024 Plan", "2024 Real", "2025 Plan", "2025 Real"]);
});

test("vertically stacked tables are split", async () => {
  const first = await importFile(
    `${clean}Total,,7.75\n\nShops\nshop,staff\nMain,3\n\nday,open,shut\n2025-01-31,9,17\n`,
  );
  expect(first).toMatchObject({ names, rows });
  expect(selectRows(first.into, "SELECT shop, staff FROM data_table_2")).toEqual([["Main", 3]]);
  expect(selectRows(first.into, "SELECT * FROM data_table_3")).toEqual([["2025-01-31", 9, 17]]);
});

test.each([
  ["of different lengths", "item,price,,shop,staff\nTea,1,,Main,3\nJam,2,,Side,4\nRye,4,,,\n", "shop"],
  [
    "with totals at different heights",
    "item,price,,shop,staff\nTea,1,,Main,3\nJam,2,,Side,4\nRye,4,,Total,7\nTotal,7\n",
    "shop",
  ],
  ["that start at different heights", "item,price\nTea,1,,shop,staff\nJam,2,,Main,3\nRye,4,,Side,4\n", "shop"],
  ["under titles", "Prices,,,Shops,\nitem,price,,shop,staff\nTea,1,,Main,3\nJam,2,,Side,4\nRye,4,,Total,7\n", "shop"],
  ["with the same first name", "item,price,,item,staff\nTea,1,,Main,3\nJam,2,,Side,4\nRye,4,,Total,7\n", "item"],
])("tables side by side %s are split", async (_, content, label) => {
  const { into, names } = await importFile(content);
  expect(names).toEqual(["item", "price"]);
  expect(selectRows(into, "SELECT count(*), sum(price) FROM data")).toEqual([[3, 7]]);
  expect(selectRows(into, `SELECT group_concat(${label}), sum(staff) FROM data_table_2`)).toEqual([["Main,Side", 7]]);
});

test("the two sides of a balance sheet are two tables", async () => {
  const sides = "Assets,2025,,Debts,2025\nCash,100,,Loans,80\nStock,50,,Bills,70\nTotal assets,150,,Total debts,150\n";
  const { into } = await importFile(sides);
  expect(selectRows(into, 'SELECT sum("2025") FROM data UNION ALL SELECT sum("2025") FROM data_table_2')).toEqual([
    [150],
    [150],
  ]);
});

test.each([
  ["figures", "item,a,b,,c,d\nTea,1,2,,3,4\nJam,5,6,,7,8\nRye,1,1,,,\n"],
  ["more of each record", "name,age,,city,land\nAnn,31,,Oslo,NO\nBo,40,,Rome,IT\n"],
  [
    "more of each record, with a note and a total",
    "By:,Ann\nname,n,,city,land\nAnn,31,,Oslo,NO\nBo,40,,Rome,IT\nTotal,71\n",
  ],
  ["more fields, with no header,", "Ann,31,,Oslo,5\nBo,40,,Rome,6\nCy,28,,Bern,7\nDi,50,,,\n"],
  ["an address that the last record lacks", "name,n,,city,land\nAnn,1,,Oslo,NO\nBo,2,,Rome,IT\nCy,3,,,\n"],
  ["a last half with one cell", "name,n,,city,zip\nAnn,1,,Oslo,150\nBo,2,,Rome,118\nCy,3,,Bern,\n"],
  ["the fields of shipped orders", "id,n,,carrier,kg\n1,5,,DHL,2\n2,6,,UPS,3\n3,7,,DHL,1\n4,8,,,\n"],
  ["a named group of fields", "Customer,,,Shipping,\nname,n,,city,land\nAnn,1,,Oslo,NO\nBo,2,,Rome,IT\n"],
  ["the fields of someone called Max", "name,n,,city,zip\nAnn,1,,Oslo,150\nBo,2,,Rome,118\nMax,3,,Bern,300\n"],
  ["a column called Total", "name,n,,city,Total\nAnn,1,,Oslo,150\nBo,2,,Rome,118\nCy,3,,Bern,300\n"],
  ["more fields, under details,", "Client,Acme\n\nname,n,,city,zip\nAnn,1,,Oslo,150\nBo,2,,Rome,118\n"],
  ["words, with no header,", "1,Ann,,Oslo,NO\n2,Bo,,Rome,IT\n3,Cy,,Bern,CH\n4,Di,,,\n"],
  ["a remark here and there", "id,n,,remark,by\n1,5,,,\n2,6,,,\n3,7,,late,Ann\n4,8,,,\n"],
])("an empty column before %s does not split the table", async (_, content) => {
  expect((await importFile(content)).report.tables).toHaveLength(1);
});

test.each([
  ["a difference", "Sales,900\nRent,250\nWages,400\nNet income,250"],
  ["a difference of totals", "Sales,900\nTotal revenue,900\nRent,250\nWages,400\nTotal expenses,650\nNet income,250"],
  ["steps", "Sales,900\nRent,250\nGross profit,650\nGross margin %,72%\nWages,400\nProfit before tax,250"],
  ["a summary right below", "Sales,900\nRent,250\nWages,400\nTotal income,900\nTotal costs,650\nProfit / (loss),250"],
  ["a result that was rounded by itself", "Sales,900\nRent,250\nWages,400\nNet income,251"],
  ["a summary after a gap", "Sales,900\nRent,250\nWages,400\n\nNet income,250"],
])("a statement's derived rows are skipped: %s", async (_, body) => {
  expect((await importFile(`line,amount\n${body}\n`)).rows).toEqual([
    ["Sales", 900],
    ["Rent", 250],
    ["Wages", 400],
  ]);
});

test("a statement may start with a heading, and with its costs", async () => {
  const { names, rows } = await importFile(",Amount\nHome,\nRent,900\nFood,300\nPay,3000\n\nSurplus,1800\n");
  expect(names).toEqual(["column_1", "Amount"]);
  expect(rows.map((row) => row[1])).toEqual([null, 900, 300, 3000]);
});

test("totals of credits and debits are skipped", async () => {
  const lines = "Pay,900\nRent,-250\nGift,40\nFood,-100\n\nTotal income,940\nTotal expenses,350\nNet,590\n";
  expect((await importFile(`line,amount\n${lines}`)).rows.map((row) => row[1])).toEqual([900, -250, 40, -100]);
});

test("a summary below transactions is skipped", async () => {
  const days = "2025-01-01,Pay,90\n2025-01-02,Tea,-2\n2025-01-03,Pay,10\n";
  const { rows } = await importFile(`day,text,n\n${days},Total income,100\n,Total expenses,2\nNet income,,98\n`);
  expect(rows.map((row) => row[2])).toEqual([90, -2, 10]);
});

test("a header alone makes an empty table", async () => {
  expect(await importFile("item,city,price\n")).toMatchObject({ names, rows: [] });
});
