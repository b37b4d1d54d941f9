import type { Locator, Page } from "@playwright/test";
import Database from "better-sqlite3";
import { Temporal } from "temporal-polyfill";
import { dropFile, openChat } from "./chat-page";
import { expect, expectAccessible, test } from "./fixtures";
import { findFreePort } from "./free-port";
import { AppClient, getSetupLink } from "./team";

test.use({ timezoneId: "UTC", permissions: ["clipboard-read", "clipboard-write"] });

const today = Temporal.Now.plainDateISO("UTC");
const columnNames = ["order_id", "order_date", "region", "product", "quantity", "unit_price"];

/** Five orders a day, from `firstAge` days ago down to `lastAge` days ago. */
function createSales(firstAge: number, lastAge: number) {
  return Array.from({ length: 5 * (firstAge - lastAge + 1) }, (_, index) => {
    const id = 10_000 - 5 * firstAge + index;
    const date = String(today.subtract({ days: firstAge - Math.floor(index / 5) }));
    const [product, price] = [
      ["Tea", 4.5],
      ["Coffee", 6.25],
      ["Cake", 12],
      ["Juice", 3.75],
    ][(id * id + (id >> 2)) % 4];
    return [id, date, ["North", "South", "West"][id % 3], product, 1 + (id % 7), price];
  });
}

const toCsv = (rows: unknown[][]) => [columnNames, ...rows].map((row) => row.join(",")).join("\n");
const parseNumber = (text: string) => Number(text.replace(/[^\d.-]/g, ""));
const revenue = "round(sum(quantity * unit_price), 2)";

/** Each tile's title, and the select list and grouping that give its rows. */
const expectedTiles = {
  "Key figures": [`${revenue}, count(*), sum(quantity)`, ""],
  "Revenue by month": [`substr(order_date, 1, 7), ${revenue}`, "GROUP BY 1 ORDER BY 1"],
  "Number of orders by month": ["substr(order_date, 1, 7), count(*)", "GROUP BY 1 ORDER BY 1"],
  "Revenue by region": [`region, ${revenue}`, "GROUP BY 1 ORDER BY 2 DESC, 1"],
  "Revenue by product": [`product, ${revenue}`, "GROUP BY 1 ORDER BY 2 DESC, 1"],
};

/** Compares the displayed rows of every tile with SQL over `sales`, for North in the last 30 days. */
async function expectFigures(page: Page, sales: unknown[][]) {
  const reference = new Database(":memory:").exec(`CREATE TABLE sales (${columnNames})`);
  for (const row of sales) reference.prepare("INSERT INTO sales VALUES (?, ?, ?, ?, ?, ?)").run(row);
  const filter = `region = 'North' AND order_date > '${today.subtract({ days: 30 })}'`;
  const tiles = page.getByRole("main").getByRole("listitem");
  await expect(tiles.and(page.locator("[aria-busy=false]"))).toHaveCount(Object.keys(expectedTiles).length);
  for (const [title, [selectList, grouping]] of Object.entries(expectedTiles)) {
    const tile = tiles.filter({ has: page.getByRole("heading", { name: title, exact: true }) });
    await tile.getByRole("button", { name: "Full-screen table" }).click();
    const expected = reference
      .prepare(`SELECT ${selectList} FROM sales WHERE ${filter} ${grouping}`)
      .raw()
      .all()
      .flat();
    const cells = await page.getByRole("dialog").getByRole("cell").allInnerTexts();
    expect(
      cells.map((text, index) => (typeof expected[index] === "number" ? parseNumber(text) : text)),
      title,
    ).toEqual(expected);
    await page.keyboard.press("Escape");
  }
}

test("a dropped sales file becomes a colleague's filtered board in ten clicks, and follows next week's file", async ({
  page,
  browser,
  startApp,
  consoleErrors,
}) => {
  test.slow();
  const port = await findFreePort();
  const app = await startApp({
    port,
    args: ["--host", "127.0.0.1"],
    env: { ASKLITE_PUBLIC_URL: `http://127.0.0.1:${port}` },
  });
  const owner = await AppClient.redeemLink(app, getSetupLink(app), "ada");
  const colleague = await owner.inviteMember("ben");
  const colleaguePage = await browser.newPage();
  consoleErrors.watch(colleaguePage.context());
  for (const [target, client] of [
    [page, owner],
    [colleaguePage, colleague],
  ] as const) {
    const [name, value] = client.headers.cookie.split("=");
    await target.context().addCookies([{ name, value, url: app.url }]);
  }

  let clickCount = 0;
  async function click(target: Locator) {
    clickCount += 1;
    await target.click();
  }
  const getButton = (name: string) => page.getByRole("button", { name, exact: true });
  const firstWeeks = createSales(90, 8);
  await openChat(page, app.url);
  await dropFile(page, "sales.csv", toCsv(firstWeeks));
  await click(page.getByRole("dialog").getByRole("button", { name: "Give me an overview" }));
  await click(getButton("Save as board"));
  // A select takes one click to open and one to choose.
  clickCount += 2;
  await page.getByRole("region", { name: "Filters" }).getByLabel("Period").selectOption("the last…");
  await click(getButton("region: all"));
  await click(page.getByRole("checkbox", { name: "North" }));
  await click(getButton("Share"));
  await expect(getButton("Share and give access")).toBeVisible();
  await expectAccessible(page, ["light"]);
  await click(getButton("Share and give access"));
  await click(getButton("Copy live link"));
  const link = await page.evaluate(() => navigator.clipboard.readText());
  // The colleague follows the link.
  clickCount += 1;
  await colleaguePage.goto(link);
  expect(clickCount).toBeLessThanOrEqual(10);
  await expect(colleaguePage.getByText("Shared by ada")).toBeVisible();
  await expectFigures(colleaguePage, firstWeeks);
  await expect(colleaguePage.getByRole("button", { name: /^(Options for|Move|Resize|Add tile|Share)/ })).toHaveCount(0);
  await expectAccessible(colleaguePage);

  await page.getByRole("dialog").getByRole("button", { name: "Close" }).click();
  const nextWeek = createSales(7, 1);
  const dialog = await dropFile(page, "sales.csv", toCsv(nextWeek));
  await expect(dialog).toContainText("35 added", { timeout: 30_000 });
  await dialog.getByRole("button", { name: "Import", exact: true }).click();
  await dialog.getByRole("button", { name: "Done" }).click();
  await expectFigures(page, [...firstWeeks, ...nextWeek]);
  await colleaguePage.getByRole("button", { name: "Refresh" }).click();
  await expectFigures(colleaguePage, [...firstWeeks, ...nextWeek]);

  // A drill-down opens its rows in a dialog, or sets the board's filter.
  const selectTopProduct = () =>
    colleaguePage
      .getByRole("button", { name: /^Select a point/ })
      .last()
      .press("Enter");
  await selectTopProduct();
  await colleaguePage.getByRole("menuitem", { name: /rows/ }).click();
  await expect(colleaguePage.getByRole("dialog").getByRole("table")).toContainText("North");
  await expect(colleaguePage.getByRole("dialog").getByRole("table")).not.toContainText("South");
  await colleaguePage.keyboard.press("Escape");
  await selectTopProduct();
  await colleaguePage.getByRole("menuitem", { name: /^Filter to/ }).click();
  await expect(colleaguePage).toHaveURL(/sales\.region=North&sales\.product=\w+$/);
  await colleaguePage.close();
});
