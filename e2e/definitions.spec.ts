import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import Database from "better-sqlite3";
import { askAndWaitForAnswer, dropFile, getLastAnswer, getQuestionInput, openChat } from "./chat-page";
import { expect, expectAccessible, test } from "./fixtures";
import { createWorkerTempDirectory } from "./shop";

/** 12 orders of two lines. The lines of an order total 40, and every fourth order is refunded. */
const lineItems = [
  "Order ID,Order Date,Customer,Status,Shipping,Product,Quantity,Unit Price",
  ...Array.from({ length: 12 }, (_, index) => {
    const order = `${1001 + index},2025-0${1 + (index % 3)}-${10 + index},Customer ${index % 5},${index % 4 === 3 ? "refunded" : "paid"},${3 + index}`;
    return `${order},Mug,2,5\n${order},Lamp,1,30`;
  }),
].join("\n");

function createClinic(extraSql = ""): string {
  const path = join(createWorkerTempDirectory(), "clinic.db");
  const schema = `
    CREATE TABLE visits (id INTEGER PRIMARY KEY, visit_date TEXT, branch TEXT, attendant TEXT, fee REAL, minutes INTEGER, api_key TEXT);
    INSERT INTO visits VALUES
      (1, date('now', '-2 days'), 'Oslo', 'Ada', 100, 10, 'Osprey-1'), (2, date('now', '-3 days'), 'Lima', 'Bo', 40, 20, 'Osprey-2'),
      (3, date('now', '-90 days'), 'Oslo', 'Ada', 7, 30, 'Osprey-3'), (4, date('now', '-4 days'), 'Oslo', 'Bo', 20, 40, 'Osprey-4')`;
  new Database(path).exec(`${schema}; ${extraSql}`).close();
  return path;
}

const getItem = (page: Page, text: string) => page.getByRole("listitem").filter({ hasText: text }).last();

async function openDefinitions(page: Page, url: string) {
  await page.goto(url, { waitUntil: "networkidle" });
}

test.describe("the Definitions page", () => {
  test("drop a line-item export, see its grain and revenue, correct the metric, and get the new figure", async ({
    page,
    startApp,
    consoleErrors,
  }) => {
    consoleErrors.allow(/400.*definition-preview/);
    const app = await startApp();
    await openChat(page, app.url);
    await (await dropFile(page, "export.csv", lineItems)).getByRole("button", { name: "Ask about export" }).click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("Ask about export");
    const answer = await askAndWaitForAnswer(page, "total revenue");
    await expect(answer).toContainText("480");
    const threadUrl = page.url();
    await answer.getByRole("link", { name: "Correct “revenue”" }).click();

    await expect(page.getByText(/lines with the same Order ID/)).toBeVisible();
    const editor = page.getByRole("form", { name: "Definition of revenue" });
    const formula = editor.getByLabel("Formula");
    await expect(editor).toContainText("Value: 480");
    await formula.fill("sum(Quantty)");
    await expect(editor).toContainText("Did you mean Quantity?");
    await formula.fill('sum(Quantity * "Unit Price") where Stat');
    await page.getByRole("option", { name: /^Status/ }).click();
    await formula.pressSequentially(" = 'pa");
    await page.getByRole("option", { name: /^paid/ }).click();
    await expect(editor).toContainText("Value: 360");
    await expectAccessible(page);
    await editor.getByRole("button", { name: "Save" }).click();
    await expect(editor).toBeHidden();

    await openChat(page, threadUrl);
    await expect(await askAndWaitForAnswer(page, "What is the total revenue?")).toContainText("360");

    await openDefinitions(page, `${app.url}/data/export/definitions`);
    await page.getByRole("button", { name: /^Reject Grain/ }).click();
    await page.getByRole("dialog").getByRole("button", { name: "Reject" }).click();
    await expect(page.getByText("This inference is rejected.")).toBeVisible();
    await expect(page.getByText(/lines with the same Order ID/)).toBeHidden();
  });

  test("a formula note becomes a metric, which survives export and import", async ({ page, startApp }) => {
    const app = await startApp({ files: [createClinic()] });
    await openDefinitions(page, `${app.url}/data/clinic/notes`);
    await expect(page).toHaveURL(/definitions/);
    await page.getByRole("button", { name: "Add note" }).click();
    await page.getByRole("textbox", { name: "Note" }).fill("Hourly rate means fee / minutes * 60.");
    await page.getByRole("button", { name: "Save" }).click();
    await expect(getItem(page, "Hourly rate")).toContainText("sum(fee) / sum(minutes) * 60");

    const download = page.waitForEvent("download");
    await page.getByRole("button", { name: "Export" }).click();
    const buffer = readFileSync(await (await download).path());
    await page.getByRole("button", { name: "Delete Hourly rate" }).click();
    await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
    await expect(getItem(page, "Hourly rate")).toBeHidden();
    await page.getByRole("button", { name: "Import" }).click();
    await page.getByLabel("Definitions file").setInputFiles({ name: "clinic.yaml", mimeType: "text/yaml", buffer });
    await page.getByRole("dialog").getByRole("button", { name: "Import" }).click();
    await expect(page.getByText("sum(fee) / sum(minutes) * 60")).toBeVisible();

    await openChat(page, app.url);
    await expect(await askAndWaitForAnswer(page, "hourly rate")).toContainText("100.2");
  });

  test("among 500 tables, search finds one, and its filter, unit and join are edited in place", async ({
    page,
    startApp,
  }) => {
    const tables = Array.from({ length: 500 }, (_, index) => `CREATE TABLE archive_${index} (code TEXT PRIMARY KEY)`);
    const app = await startApp({ files: [createClinic(`BEGIN; ${tables.join(";")}; COMMIT`)] });
    await openDefinitions(page, `${app.url}/data/clinic/definitions`);
    await expect(page.getByText("Page 1 of 26")).toBeVisible();
    await page.getByLabel("Search definitions").fill("visits");
    await page.keyboard.press("Enter");

    await page.getByRole("button", { name: "Edit Default filter" }).click();
    await page.getByLabel("Formula").fill("fee > 10");
    await expect(page.getByText("Keeps 3 of 4 rows")).toBeVisible();
    await page.getByRole("button", { name: "Save" }).click();
    await expect(getItem(page, "Default filter")).toContainText("User-defined");

    await page.getByRole("button", { name: "Edit fee" }).click();
    await page.getByLabel("Unit").selectOption("Currency");
    await page.getByLabel("Currency code").fill("nok");
    await expectAccessible(page);
    await page.getByRole("button", { name: "Save" }).click();
    await expect(page.getByText("in NOK")).toBeVisible();

    await page.getByRole("button", { name: "Add join" }).click();
    await page.getByLabel("Table", { exact: true }).selectOption("visits");
    await page.getByLabel("Column", { exact: true }).selectOption("branch");
    await page.getByLabel("Refers to table").selectOption("archive_499");
    await page.getByLabel("Refers to column").selectOption("code");
    await page.getByRole("button", { name: "Save" }).click();
    await expect(page.getByText("visits.branch = archive_499.code")).toBeVisible();
  });
});

test.describe("the query builder", () => {
  test("an edited reading runs with no model, keeps its period relative, and can be followed up", async ({
    page,
    startApp,
  }) => {
    await openChat(page, (await startApp({ files: [createClinic()] })).url);
    await askAndWaitForAnswer(page, "total fee by branch");
    await page.getByRole("button", { name: "Edit query" }).click();
    const builder = page.getByRole("form", { name: "Query builder" });
    await builder.getByLabel("Measure", { exact: true }).selectOption("average");
    await builder.getByRole("button", { name: "Add period" }).click();
    await builder.getByLabel("Period", { exact: true }).selectOption("the last…");
    await builder.getByRole("button", { name: "Add filter" }).click();
    await builder.getByLabel("Filter column").last().selectOption({ label: "branch" });
    await builder.getByLabel("Filter value").fill("os");
    await page.getByRole("option", { name: /^Oslo/ }).click();
    await expectAccessible(page);
    await builder.getByRole("button", { name: "Run query" }).click();

    await expect(page.getByRole("heading", { level: 2 }).last()).toContainText("Average fee by branch");
    await expect(getLastAnswer(page)).toContainText("Query builder");
    await expect(getLastAnswer(page)).toContainText("60");
    await expect(getLastAnswer(page).getByRole("button", { name: /^Pin/ })).toBeVisible();
    await openChat(page, page.url());
    await getLastAnswer(page).getByRole("button", { name: "Edit query" }).click();
    await expect(builder.getByLabel("Period length")).toHaveValue("30");

    const followUp = await askAndWaitForAnswer(page, "by attendant");
    await expect(followUp.getByRole("row", { name: /Ada/ })).toContainText("100");
  });

  test("a declined question opens it, and a choice for an unknown word can be saved as a synonym", async ({
    page,
    startApp,
  }) => {
    await openChat(page, (await startApp({ files: [createClinic()] })).url);
    const declined = await askAndWaitForAnswer(page, "total fee by zorbo", "declined");
    await expect(declined.getByLabel("Measure", { exact: true })).toHaveValue("sum");
    await expectAccessible(page);
    await declined
      .getByRole("list", { name: "Questions to ask next" })
      .getByRole("button", { name: /attendant/ })
      .click();
    await page.getByRole("button", { name: "Save synonym" }).click();
    await expect(page.getByText("Saved: “zorbo” means attendant.")).toBeVisible();
    const answer = await askAndWaitForAnswer(page, "total minutes by zorbo");
    await expect(answer.getByRole("row", { name: /Bo/ })).toContainText("60");
  });
});

test("the question box completes names by keyboard, but not secret values or during composition", async ({
  page,
  startApp,
}) => {
  await openChat(page, (await startApp({ files: [createClinic()] })).url);
  const input = getQuestionInput(page);
  const options = page.getByRole("listbox", { name: "Completions" }).getByRole("option");
  await input.fill("total min");
  await expect(options).toHaveText([/^minutes/]);
  await input.press("ArrowDown");
  await expectAccessible(page);
  await input.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await expect(input).toHaveValue("total min");
  await input.press("Enter");
  await input.pressSequentially(" in os");
  await expect(options).toHaveText([/^Oslo/]);
  await input.press("ArrowUp");
  await input.press("Tab");
  await expect(input).toHaveValue("total minutes in Oslo");
  await input.press("Enter");
  await expect(getLastAnswer(page)).toContainText("80");
});
