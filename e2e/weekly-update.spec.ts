import { readFileSync } from "node:fs";
import Database from "better-sqlite3";
import { buildWorkbook } from "../test/workbook";
import { askAndWaitForAnswer, dropFile, dropFiles, openChat } from "./chat-page";
import { expect, expectAccessible, test } from "./fixtures";

const buildRegionWorkbook = (sold: number) =>
  buildWorkbook({
    Sales: [
      ["Product", "Sold"],
      ["Tea", sold],
    ],
    Costs: [
      ["Kind", "Spent"],
      ["Rent", 7],
    ],
  });
const plan = (amount: number) => [
  ["Team", "Planned"],
  ["Web", amount],
];
const createCustomers = (city: string) => Buffer.from(`Id;Name;City\n01;Zoë;${city}\n02;René;Lyon\n`, "latin1");

test("next week's files update their own tables from one screen", async ({ page, startApp }, testInfo) => {
  test.slow();
  const app = await startApp();
  const selectValues = async (sql: string) => (await app.post("/api/query", { database: "orders", sql })).rows.flat();
  const readFigures = () =>
    selectValues(`SELECT (SELECT sum(Amount) FROM orders), (SELECT max(Day) FROM orders), (SELECT sum(Betrag) FROM erloes),
      (SELECT group_concat(Name || ' ' || City) FROM customers), (SELECT sum(Count) FROM stock), (SELECT sum(Planned) FROM budget),
      (SELECT sum(Sold) FROM east_Sales), (SELECT sum(Sold) FROM west_Sales), (SELECT sum(Fee) FROM fees)`);
  await openChat(page, app.url);
  const dialog = await dropFiles(page, {
    "orders.csv": "Order,Day,Amount\n1,25/01/2025,10\n2,01/02/2025,20\n",
    "customers.csv": createCustomers("Oslo"),
    "erloes.csv": "Kunde;Betrag\nA;1.000,50\n",
    "stock.csv": "Item,Count\nCup,10\nJar,20\n",
    "fees.csv": "Client,Fee,Rate\nA,$100,10%\n",
    "budget.xlsx": await buildWorkbook({ Plan: plan(500) }),
    "east.xlsx": await buildRegionWorkbook(1),
    "west.xlsx": await buildRegionWorkbook(2),
  });
  const clickButton = (name: string) => dialog.getByRole("button", { name, exact: true }).click();
  await clickButton("Import");
  await clickButton("Done");
  const firstWeek = [30, "2025-02-01", 1000.5, "Zoë Oslo,René Lyon", 30, 500, 1, 2, 100];
  expect(await readFigures()).toEqual(firstWeek);

  await page.getByRole("link", { name: "Data", exact: true }).click();
  await expect(page.getByRole("link", { name: "Ask about orders" })).toBeVisible();
  const orders = "Order,Day,Amount\n2,01/02/2025,20\n3,04/02/2025,40\n";
  await dropFiles(page, {
    "orders.csv": orders,
    "fees.csv": "Client,Fee,Rate\nB,€900,0.15\n",
    "customers.csv": createCustomers("Bern"),
    "erloes.csv": "Kunde;Betrag\nB;2.500\n",
    "stock (1).csv": "Item,Count\nCup,1\nJar,2\n",
    "budget.xlsx": await buildWorkbook({
      Plan: plan(600),
      Risks: [
        ["Risk", "Weight"],
        ["Rain", 3],
      ],
    }),
    "east.xlsx": await buildRegionWorkbook(5),
  });
  const getTable = (name: string) => dialog.getByRole("group", { name, exact: true });
  await expect(getTable("orders")).toContainText("1 added, 1 repeated (skipped), 0 removed", { timeout: 30_000 });
  await expect(getTable("customers")).toContainText("1 added, 1 repeated (kept), 1 removed");
  await expect(getTable("stock").getByLabel("Action")).toHaveValue("replace");
  await expect(getTable("fees")).toContainText("Fee is in $ in the table and in € in the file.");
  await expect(getTable("fees")).toContainText("Rate is in % in the table and in fractions");
  await expect(dialog.getByRole("button", { name: "Import" })).toBeDisabled();
  await dialog.getByText("How orders.csv is read").click();
  await expect(dialog.getByRole("region", { name: "orders.csv" }).getByLabel("Date order")).toContainText(
    "Day first (last time)",
  );
  await expect(dialog).not.toContainText("--");
  await expectAccessible(page);
  await page.screenshot({ path: testInfo.outputPath("update-screen.png") });
  expect(await readFigures()).toEqual(firstWeek);

  await getTable("fees").getByLabel("Action").selectOption("new");
  await clickButton("Import");
  await clickButton("Done");
  const secondWeek = [70, "2025-02-04", 3500.5, "Zoë Bern,René Lyon", 3, 600, 5, 2, 100];
  expect(await readFigures()).toEqual(secondWeek);
  expect(await selectValues("SELECT Fee, Weight FROM fees_2, Risks")).toEqual([900, 3]);

  await dropFile(page, "orders.csv", orders);
  await expect(getTable("orders")).toContainText("0 added, 2 repeated (skipped)", { timeout: 30_000 });
  await getTable("orders").getByLabel("Action").selectOption("append");
  await expect(getTable("orders")).toContainText("counted twice");
  await clickButton("Cancel");
  expect(await readFigures()).toEqual(secondWeek);

  await page.getByRole("button", { name: "More for orders" }).click();
  await page.getByRole("menuitem", { name: "Restore the previous version" }).click();
  await clickButton("Restore");
  await expect(dialog).toBeHidden();
  expect(await readFigures()).toEqual(firstWeek);
});

test("a refreshed SQLite upload continues its thread", async ({ page, startApp }, testInfo) => {
  test.slow();
  function createDatabaseFile(name: string, amounts: string) {
    const path = testInfo.outputPath(name);
    new Database(path)
      .exec(`PRAGMA journal_mode = WAL; CREATE TABLE sales (amount INT); INSERT INTO sales VALUES ${amounts}`)
      .close();
    return readFileSync(path);
  }
  const app = await startApp();
  await openChat(page, app.url);
  const dialog = await dropFile(page, "till.db", createDatabaseFile("first.db", "(5)"));
  await dialog.getByRole("button", { name: "Ask about till" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Ask about till");
  await askAndWaitForAnswer(page, "total amount");
  const threadUrl = page.url();

  await dropFile(page, "till (1).db", createDatabaseFile("second.db", "(5), (1230)"));
  await expect(dialog).toContainText("sales: 1 added, 1 repeated (kept), 0 removed", { timeout: 30_000 });
  await dialog.getByRole("button", { name: "Import" }).click();
  await dialog.getByRole("button", { name: "Done" }).click();
  await openChat(page, threadUrl);
  await expect(await askAndWaitForAnswer(page, "total amount")).toContainText("1,235");
});

test("a file dropped while the home page refreshes is imported", async ({ page, startApp }) => {
  const app = await startApp();
  await openChat(page, app.url);
  const dialog = await dropFile(page, "fees.csv", "Client,Fee\nA,100\n");
  const secondDrop = Promise.withResolvers();
  await page.route(/\/\?_rsc=/, (route) => secondDrop.promise.then(() => route.continue()));
  await dialog.getByRole("button", { name: "Done" }).click();
  await dropFile(page, "fees.csv", "Client,Fee\nB,50\n");
  await expect(dialog).toContainText("1 added", { timeout: 30_000 });

  const heading = await page.locator("h1").elementHandle();
  secondDrop.resolve();
  await page.waitForFunction((element) => !element.isConnected, heading);
  await dialog.getByRole("button", { name: "Import" }).click();
  await expect(dialog).toContainText("Updated from fees.csv");
});
