import { readFile } from "node:fs/promises";
import { join } from "node:path";
import Database from "better-sqlite3";
import { askAndWaitForAnswer, getLastAnswer, openChat } from "./chat-page";
import { expect, expectAccessible, test } from "./fixtures";
import { createWorkerTempDirectory } from "./shop";
import { runSqlInEditor } from "./sql-editor";

function createSalesDatabase() {
  const path = join(createWorkerTempDirectory(), "sales.db");
  new Database(path)
    .exec(`
      CREATE TABLE sales (sold_on TEXT, region TEXT, product TEXT, amount_usd REAL);
      WITH RECURSIVE c(n) AS (VALUES (0) UNION ALL SELECT n + 1 FROM c WHERE n < 399)
      INSERT INTO sales SELECT date('2024-01-01', n || ' days'), json_array('North', 'South', 'East') ->> (n % 3),
        'The product with the long name number ' || (n % 8), 10.5 * (n % 7 + n / 40) FROM c`)
    .close();
  return path;
}

test("a result is formatted, displayed in each way, and drilled into", async ({ page, startApp }) => {
  test.slow();
  const app = await startApp({ files: [createSalesDatabase()] });
  await openChat(page, app.url);
  const card = page.getByTestId("result").last();
  const menu = page.getByRole("menu");

  await test.step("a bar is broken down by keyboard, and a cell shows its rows", async () => {
    await askAndWaitForAnswer(page, "total amount by region");
    await expect(card.getByRole("img", { name: "Bar chart" })).toContainText("$");
    await card.getByRole("button", { name: "Select a point" }).focus();
    await page.keyboard.press("End");
    await expect(card.getByText("region: ")).toBeVisible();
    await card.getByRole("button", { name: "Change chart" }).hover();
    await expect(page.getByRole("tooltip")).toBeVisible();
    await expectAccessible(page, ["light"]);
    // A tooltip closes on a pointer movement that follows the one that left its trigger.
    await expect
      .poll(async () => {
        await page.mouse.move(0, 0);
        return page.getByRole("tooltip").count();
      })
      .toBe(0);
    await page.keyboard.press("Enter");
    await expect(menu).toContainText(/\$[\d,]+\.\d\d/);
    await expectAccessible(page);
    await page.keyboard.press("Escape");
    await expect(card.getByRole("button", { name: "Select a point" })).toBeFocused();
    await page.keyboard.press("Enter");
    await menu.getByRole("menuitem", { name: "month" }).click();
    await expect(card.getByRole("img", { name: "Line chart" })).toBeVisible();
    await expect(getLastAnswer(page)).toHaveAttribute("data-status", "answered");
    await card.locator('[data-cell="1,1"]').click();
    await menu.getByRole("menuitem", { name: "See the rows behind it" }).click();
    await expect(card).toContainText(/(9|10) rows/);
    await expect(card.getByRole("cell").first()).toContainText("2024-02");
    await expect(getLastAnswer(page)).toHaveAttribute("data-status", "answered");
  });

  await test.step("a trend states a partial period", async () => {
    await askAndWaitForAnswer(page, "total amount by month");
    await card.getByRole("button", { name: "Change chart" }).click();
    await card.getByLabel("Chart type").selectOption("trend");
    await expect(card).toContainText("2025-02 may be a partial month: the latest date found is 2025-02-03.");
  });

  await test.step("a pivot table of SQL has totals, and a heatmap is accessible", async () => {
    await runSqlInEditor(page, "SELECT region, product, sum(amount_usd) AS total FROM sales GROUP BY 1, 2");
    await card.getByRole("button", { name: "Download chart" }).click();
    const download = page.waitForEvent("download");
    await page.getByRole("menuitem", { name: "SVG" }).click();
    const legendPositions = [
      ...(await readFile(await (await download).path(), "utf8")).matchAll(
        /transform="translate\(([\d.]+) [\d.]+\)"[^>]*>The product/g,
      ),
    ];
    expect(legendPositions.map(([, x]) => Number(x) < 600)).toEqual(Array(8).fill(true));

    await card.getByRole("button", { name: "Change chart" }).click();
    await card.getByLabel("Chart type").selectOption("pivot");
    await expect(card.getByRole("cell").last()).toHaveText("$31,468.50");
    await card.getByLabel("Chart type").selectOption("heatmap");
    await card.getByLabel("Format").selectOption("Money");
    await card.getByLabel("Currency").selectOption("EUR");
    await expect(card.getByRole("cell").first()).toContainText("€");
    await expectAccessible(page);
    await card.getByRole("cell").first().click();
    await menu.getByRole("menuitem", { name: "See the rows behind it" }).click();
    await expect(card).toContainText("17 rows");
  });

  await test.step("a sort and a filter survive a reload, and buttons fit a finger", async () => {
    await card.getByRole("button", { name: "amount_usd" }).click();
    await card.getByRole("button", { name: "Filter", exact: true }).click();
    await card.getByRole("searchbox").fill("$42.00");
    await page.setViewportSize({ width: 375, height: 700 });
    await page.reload();
    await expect(card.getByRole("searchbox")).toHaveValue("$42.00");
    await expect(card).toContainText(/[1-9] matching/);
    await expect(card.getByRole("columnheader", { name: "amount_usd" })).toHaveAttribute("aria-sort", "ascending");
    const { width, height } = await card.getByRole("button", { name: "Export" }).boundingBox();
    expect(Math.min(width, height)).toBeGreaterThanOrEqual(44);
  });
});

test("a missing board has an accessible page", async ({ page, consoleErrors }) => {
  consoleErrors.allow(/status of 404/);
  await page.goto("/boards/missing");
  await expect(page.getByRole("heading", { name: "Nothing here" })).toBeVisible();
  await expectAccessible(page, ["light"]);
});
