import { join } from "node:path";
import Database from "better-sqlite3";
import { askAndWaitForAnswer, getLastAnswer, getQuestionInput, openChat } from "./chat-page";
import { expect, expectAccessible, test } from "./fixtures";
import { createWorkerTempDirectory } from "./shop";

function createStoreDatabase(): string {
  const path = join(createWorkerTempDirectory(), "我的 store.db");
  const sql = `
    CREATE TABLE customers(id INTEGER PRIMARY KEY, name TEXT); INSERT INTO customers VALUES (1, 'Ada'), (2, 'Grace');
    CREATE TABLE "order lines"(id INTEGER PRIMARY KEY, customer_id INTEGER, "unit price" INTEGER);
    WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < 250)
    INSERT INTO "order lines" SELECT n, 1 + n % 2, n % 5 FROM c`;
  new Database(path).exec(sql).close();
  return path;
}

test("the schema panel leads to a profile, a join, the editor and a table's rows", async ({ page, startApp }) => {
  const app = await startApp({ files: [createStoreDatabase()] });
  await openChat(page, app.url);
  await page.getByRole("button", { name: "Schema" }).click();
  const panel = page.getByRole("region", { name: "Schema" });
  await panel.getByRole("button", { name: "customers.id" }).click();
  await expect(panel.getByRole("button", { name: "customers 2 rows" })).toBeFocused();

  await panel.getByRole("searchbox").fill("unit_price");
  await panel.getByRole("button", { name: /^unit price/ }).click();
  await expect(panel).toContainText("Zero20%");
  await expectAccessible(page);
  await panel.getByRole("button", { name: "Insert unit price" }).click();
  await expect(getQuestionInput(page)).toHaveValue('"unit price"');
  await panel.getByRole("button", { name: "Blank query" }).click();
  await page.getByRole("textbox", { name: "SQL" }).fill("SELECT * FROM ");
  await panel.getByRole("button", { name: "Insert name" }).click();
  await expect(page.getByRole("textbox", { name: "SQL" })).toHaveText('SELECT * FROM "order lines"');
  await panel.getByRole("button", { name: "Preview" }).click();
  await expect(page.getByTestId("result")).toContainText("20 rows");

  // On a phone the panel covers the chat, which must be hidden from keyboard focus.
  const desktop = page.viewportSize();
  await page.setViewportSize({ width: 390, height: 800 });
  await expect(page.getByTestId("result")).toBeHidden();
  await page.setViewportSize(desktop);

  await panel.getByRole("link", { name: "Browse" }).click();
  const pages = page.getByRole("navigation", { name: "Rows" });
  await expect(pages).toContainText("Rows 1–100 of 250");
  await pages.getByRole("button", { name: "Last page" }).click();
  await expect(pages).toContainText("Rows 201–250 of 250");
  await page.getByLabel("Column").selectOption("unit price");
  await page.getByLabel("Value").fill("4");
  await page.keyboard.press("Enter");
  await expect(pages).toContainText("Rows 1–50 of 50");
  const header = page.getByRole("columnheader", { name: "id", exact: true });
  await header.getByRole("button").click();
  await expect(header).toHaveAttribute("aria-sort", "ascending");
  await header.getByRole("button").click();
  await expect(page.getByRole("cell").first()).toHaveText("249");
  await page.reload();
  await expect(page.getByRole("cell").first()).toHaveText("249");
  await expectAccessible(page);

  await page.getByLabel("Column").selectOption("unit price");
  await page.getByLabel("Value").fill("cheap");
  await page.keyboard.press("Enter");
  await expect(page.getByText("is not a number")).toBeVisible();
});

test("an answer marked as correct is reused without a model call, and notes are included in the prompt", async ({
  page,
  gemini,
  startApp,
}) => {
  const app = await startApp({ files: [createStoreDatabase()], env: gemini.env });
  gemini.setScript({ sql: "SELECT count(*) AS customers FROM customers" }, { text: "Two." });
  await openChat(page, app.url);
  await askAndWaitForAnswer(page, "How big is our clientele?");
  await page.getByRole("button", { name: "Mark as correct" }).click();
  await expect(page.getByRole("button", { name: "Marked as correct" })).toBeVisible();
  await openChat(page, page.url());
  await expect(page.getByRole("button", { name: "Marked as correct" })).toBeVisible();

  await page.getByRole("button", { name: "Schema" }).click();
  await page.getByRole("link", { name: "Definitions" }).click();
  await page.getByRole("button", { name: "Add note" }).click();
  await page.getByLabel("Table").selectOption("order lines");
  await page.getByLabel("Column").selectOption("unit price");
  await page.getByRole("textbox", { name: "Note" }).fill("Zero means a gift");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("order lines.unit price")).toBeVisible();
  await page.getByRole("button", { name: "Edit example" }).click();
  await page.getByLabel("SQL").fill("SELECT nmae FROM customers");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("dialog")).toContainText("Did you mean name?");
  await page.getByLabel("SQL").fill("SELECT name FROM customers");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await expectAccessible(page);

  gemini.setScript({ text: "Some." });
  await openChat(page, app.url);
  await askAndWaitForAnswer(page, "How big is our clientele?");
  await expect(getLastAnswer(page)).toContainText("Grace");
  expect(gemini.requests).toHaveLength(0);
  await askAndWaitForAnswer(page, "Any gifts?");
  expect(gemini.requests[0].system).toContain("Zero means a gift");
});
