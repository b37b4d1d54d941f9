import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import Database from "better-sqlite3";
import { buildWorkbook, formattedCell } from "../test/workbook";
import { askAndWaitForAnswer, dropFile, dropFiles, getLastAnswer, openChat } from "./chat-page";
import { expect, expectAccessible, test } from "./fixtures";
import { AppClient } from "./team";

async function downloadFromMenu(page: Page, menuItem: string) {
  const started = page.waitForEvent("download");
  await page.getByRole("menuitem", { name: menuItem, exact: true }).click();
  return readFileSync(await (await started).path());
}

test("drop a messy workbook, ask, edit the SQL and export", async ({ page, startApp }) => {
  const app = await startApp();
  const sheet = [
    ["Sales report, first quarter"],
    [],
    ["Region", "Store code", "Sold on", "Amount"],
    ["North", "007", formattedCell.date(45_660), "$1,200.50"],
    [null, "012", formattedCell.date(45_700), 300],
    [],
    ["South", "031", formattedCell.date(45_720), 450],
    ["=West", "044", formattedCell.date(45_721), "N/A"],
    ["Total", null, null, { xml: "><f>SUM(D4:D8)</f><v>1950.5</v>" }],
    ["Source: the tills"],
  ];
  await openChat(page, app.url);
  const dialog = await dropFile(
    page,
    "sales.xlsx",
    await buildWorkbook({ Q1: sheet, Spare: [] }, { merges: ["A4:A5"] }),
  );
  await expect(dialog).toContainText("4 rows from sales.xlsx");
  await expect(dialog).toContainText("Set aside row 9 (totals)");
  await expect(dialog.getByRole("row", { name: /Amount/ })).toContainText('Read "$1,200.50" as 1200.5');
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Ask about sales" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Ask about sales");

  const answer = await askAndWaitForAnswer(page, "total amount by region");
  await expect(answer.getByRole("row", { name: /North/ })).toContainText("1,500.5");
  await answer.getByRole("button", { name: "Edit SQL" }).click();
  await answer.getByRole("textbox", { name: "SQL" }).fill("SELECT * FROM sales WHERE \"Store code\" > '030'");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(getLastAnswer(page)).toContainText("044");

  await getLastAnswer(page).getByRole("button", { name: "Export" }).click();
  expect(String(await downloadFromMenu(page, "CSV")).split("\r\n")).toEqual([
    "\ufeffRegion,Store code,Sold on,Amount",
    "South,031,2025-03-04,450",
    "'=West,044,2025-03-05,",
    "",
  ]);
  await expect.poll(() => readdirSync(join(app.dataDir, "tmp"))).toEqual([]);
});

test("choose an encoding and a date order, append, rename, download, restore and remove", async ({
  page,
  startApp,
}) => {
  const app = await startApp();
  const queryStoredRows = async () =>
    (await app.post("/api/query", { database: "visits", sql: "SELECT * FROM visits" })).rows;
  await openChat(page, app.url);
  const dialog = await dropFile(
    page,
    "visits.csv",
    Buffer.from("town,day\n\xcc\xe8\xed\xf1\xea,03/04/2025\n", "latin1"),
  );
  await dialog.getByLabel("Encoding").selectOption("windows-1251");
  await expect(dialog.getByRole("figure", { name: "Preview" })).toContainText("Минск");
  await dialog.getByRole("button", { name: "Import" }).click();
  await dialog.getByRole("button", { name: "Day first" }).click();
  await expect(dialog).toContainText("as 2025-04-03");
  await dialog.getByRole("button", { name: "Done" }).click();

  await page.getByRole("link", { name: "Data" }).click();
  await expect(page.getByRole("link", { name: "Ask about visits" })).toBeVisible();
  await dropFile(page, "visits.csv", "town,day\nOslo,2025-05-01\n");
  await expect(dialog).toContainText("1 added, 0 repeated, 0 removed");
  await dialog.getByRole("button", { name: "Import" }).click();
  await dialog.getByRole("button", { name: "Done" }).click();

  await page.getByRole("button", { name: "More for visits" }).click();
  await page.getByRole("menuitem", { name: "Rename" }).click();
  await dialog.getByLabel("Name").fill("Trips");
  await dialog.getByRole("button", { name: "Rename" }).click();
  await expect(page.getByRole("link", { name: "Ask about Trips" })).toBeVisible();
  await expectAccessible(page);
  expect(await queryStoredRows()).toEqual([
    ["Минск", "2025-04-03"],
    ["Oslo", "2025-05-01"],
  ]);

  await page.getByRole("button", { name: "More for Trips" }).click();
  expect((await downloadFromMenu(page, "Download")).includes("Минск")).toBe(true);
  await page.getByRole("button", { name: "More for Trips" }).click();
  await page.getByRole("menuitem", { name: "Restore the previous version" }).click();
  await dialog.getByRole("button", { name: "Restore" }).click();
  await expect(dialog).toBeHidden();
  expect(await queryStoredRows()).toEqual([["Минск", "2025-04-03"]]);
  await page.getByRole("button", { name: "More for Trips" }).click();
  await page.getByRole("menuitem", { name: "Remove" }).click();
  await dialog.getByRole("button", { name: "Remove" }).click();
  await expect(page.getByText("Trips")).toHaveCount(0);
  expect(await queryStoredRows()).toBeUndefined();
});

test("a dropped directory keeps its name and subdirectories", async ({ page, startApp }, testInfo) => {
  const directory = testInfo.outputPath("handbook");
  mkdirSync(join(directory, "hr"), { recursive: true });
  const files = { "hr/leave.md": "# Leave\nParental leave lasts a year.", "Thumbs.db": "x", "new.csv": "" };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(directory, name), text);
  const app = await startApp();
  await openChat(page, app.url);

  // Only a real drag exposes directory entries to the page.
  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files: [directory], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await devtools.send("Input.dispatchDragEvent", { type, x: 600, y: 300, data });
  }
  await expect(page.getByRole("dialog")).toContainText("Left out 2 files");
  await page.getByRole("button", { name: "Ask about handbook" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("handbook");
  await expect(await askAndWaitForAnswer(page, "parental leave")).toContainText("hr/leave.md");
});

test("a thread continues after its database file is replaced by a copy", async ({ page, startApp }, testInfo) => {
  const [path, draft] = [testInfo.outputPath("shop.db"), testInfo.outputPath("draft.db")];
  function replaceDatabaseFile(orders: string) {
    new Database(draft).exec(`CREATE TABLE orders (amount INT); INSERT INTO orders VALUES ${orders}`).close();
    renameSync(draft, path);
  }
  replaceDatabaseFile("(5)");
  const app = await startApp({ files: [path] });
  await openChat(page, app.url);
  await askAndWaitForAnswer(page, "how many orders");
  const thread = page.url();

  await page.goto("about:blank");
  await app.stop("SIGTERM");
  replaceDatabaseFile("(5), (1230)");
  await app.restart();
  for (const url of [app.url, thread]) {
    await openChat(page, url);
    await expect(page.getByText("Another file has taken the place of shop")).toBeVisible();
  }
  await page.getByRole("link", { name: "Data" }).click();
  await page.getByRole("button", { name: "It is the same database" }).click();
  await expect(page.getByText("Another file")).toHaveCount(0);
  await openChat(page, thread);
  await expect(await askAndWaitForAnswer(page, "total amount")).toContainText("1,235");
});

test("an upload over ASKLITE_UPLOAD_BYTES is rejected and leaves no temporary file", async ({
  page,
  startApp,
  consoleErrors,
}) => {
  consoleErrors.allow(/413/);
  const app = await startApp({ env: { ASKLITE_UPLOAD_BYTES: "1000" } });
  await openChat(page, app.url);
  await expect(await dropFile(page, "big.csv", "n\n".repeat(5_000))).toContainText("ASKLITE_UPLOAD_BYTES");

  const chunkedBody = new Blob(["n\n".repeat(5_000)]).stream();
  const response = await fetch(`${app.url}/api/uploads`, { method: "POST", body: chunkedBody, duplex: "half" });
  expect(response.status).toBe(413);
  expect(readdirSync(join(app.dataDir, "tmp"))).toEqual([]);
});

test("more than 5,000 files are refused before any is uploaded", async ({ page, startApp }) => {
  const app = await startApp();
  await openChat(page, app.url);
  const requestUrls: string[] = [];
  page.on("request", (request) => requestUrls.push(request.url()));
  const files = Object.fromEntries(Array.from({ length: 5_001 }, (_, index) => [`note-${index}.md`, "text"]));
  await expect(await dropFiles(page, files)).toContainText("The upload has 5,001 files, over the limit of 5,000.");
  expect(requestUrls).not.toContain(`${app.url}/api/uploads`);
});

test("an action accepts the long paths of 5,000 files", async ({ startApp }) => {
  const client = new AppClient(await startApp());
  const directory = "年度报告/".repeat(20);
  const files = Array.from({ length: 5_000 }, (_, index) => ({ id: `${index}`, name: `${directory}${index}.md` }));
  expect(await client.callAction("data#matchFiles", { files })).toMatchObject({ data: { candidates: [] } });
});
