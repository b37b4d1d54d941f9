import { readFile } from "node:fs/promises";
import { openChat } from "./chat-page";
import { createLatch } from "./fake-gemini";
import { expect, expectAccessible, test } from "./fixtures";
import { runSqlInEditor } from "./sql-editor";

const numbers = "WITH RECURSIVE c(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM c WHERE n < 12000)";

test("a truncated result loads more, sorts, filters, resizes and opens a cell", async ({ page }) => {
  await openChat(page);
  const card = await runSqlInEditor(page, `${numbers} SELECT n AS id, json_object('n', n) AS detail FROM c`);
  await expect(card).toContainText("First 1,000 rows; more exist");
  await card.getByRole("button", { name: "Load more" }).click();
  await expect(card).toContainText("First 10,000 rows; more exist");
  expect(await card.getByRole("row").count()).toBeLessThan(50);

  const header = card.getByRole("button", { name: "id", exact: true });
  await header.click();
  await header.click();
  await expect(card.getByRole("cell").first()).toHaveText("10000");
  await expect(card).toContainText("sorted within these only");
  const { width } = await header.boundingBox();
  await page.keyboard.press("Shift+ArrowRight");
  await expect.poll(async () => (await header.boundingBox()).width).toBeGreaterThan(width);

  await page.keyboard.press("Control+End");
  await expect(card.getByRole("cell", { name: '{"n":1}' })).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("textbox", { name: "Value" })).toHaveValue('{\n  "n": 1\n}');
  await page.keyboard.press("Escape");

  await card.getByRole("button", { name: "Full-screen table" }).click();
  await page.getByRole("searchbox", { name: "Filter rows" }).fill("9999");
  await expect(page.getByRole("dialog")).toContainText("1 matching");
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await page.keyboard.press("Escape");

  const columns = Array.from({ length: 300 }, (_, index) => `'v${index}' AS c${index}`);
  const wide = await runSqlInEditor(page, `SELECT ${columns} FROM (VALUES (1), (2))`);
  await wide.getByRole("cell", { name: "v0" }).first().click();
  expect(await wide.getByRole("columnheader").count()).toBeLessThan(100);
  for (const [key, name] of Object.entries({ End: "v299", Home: "v0" })) {
    await page.keyboard.press(key);
    await expect(wide.getByRole("cell", { name }).first()).toBeFocused();
    await expect(wide.getByRole("cell", { name }).first()).toBeInViewport();
  }
});

test("a chart is changed, saved with the thread, and downloaded", async ({ page }) => {
  await openChat(page);
  // The chart changes while its library is still loading, as it does when a tie is found.
  const chartLibraryLatch = createLatch();
  await page.route("**/_next/static/**/*.js", async (route) => {
    const response = await route.fetch();
    if ((await response.text()).includes("_echarts_instance_")) await chartLibraryLatch.opened;
    await route.fulfill({ response });
  });
  const card = await runSqlInEditor(page, "SELECT '<img src=x>' AS kind, 3 AS films UNION ALL SELECT 'Drama', 1");
  await card.getByRole("button", { name: "Change chart" }).click();
  for (const type of ["line", "bar"]) await card.getByLabel("Chart type").selectOption(type);
  await expect(card.getByRole("img", { name: "Bar chart" })).toBeInViewport();
  chartLibraryLatch.open();
  await card
    .getByRole("img", { name: "Bar chart of films by kind" })
    .locator("svg")
    .hover({ position: { x: 200, y: 150 } });
  await expect(card.getByText("kind: <img src=x>")).toBeVisible();
  await page.unrouteAll({ behavior: "wait" });

  const saved = page.waitForResponse((response) => response.request().postData()?.includes('"pie"'));
  await card.getByLabel("Chart type").selectOption("pie");
  await saved;
  await expectAccessible(page);
  await page.reload();
  await expect(card.getByRole("img", { name: "Pie chart" })).toContainText("75%");

  for (const [format, start] of [
    ["SVG", "<svg"],
    ["PNG", "\x89PNG"],
  ]) {
    await card.getByRole("button", { name: "Download chart" }).click();
    const download = page.waitForEvent("download");
    await page.getByRole("menuitem", { name: format }).click();
    expect((await readFile(await (await download).path(), "latin1")).slice(0, 4)).toBe(start);
  }
});

test("the editor completes names, and keeps the text when a run fails", async ({ page, consoleErrors }) => {
  consoleErrors.allow(/status of 400/);
  await openChat(page);
  const card = await runSqlInEditor(page, "SELECT count(*) AS films FROM movies");
  await expect(card.getByRole("definition")).toHaveText("3,200");
  await card.getByRole("button", { name: "Edit SQL" }).click();
  const editor = card.getByRole("textbox", { name: "SQL" });
  await editor.fill("SELECT titel FROM movies");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(card.getByRole("alert")).toContainText("title");
  await expect(editor).toHaveText("SELECT titel FROM movies");
  await editor.pressSequentially(" WHERE imdb_v");
  await expect(page.getByRole("option", { name: "imdb_votes" })).toBeVisible();
});
