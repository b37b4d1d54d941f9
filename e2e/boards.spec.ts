import Database from "better-sqlite3";
import { extractText } from "unpdf";
import { dropFile, openChat } from "./chat-page";
import { expect, expectAccessible, test } from "./fixtures";
import { runSqlInEditor } from "./sql-editor";
import { AppClient } from "./team";

const ordersSql = `CREATE TABLE orders (region TEXT, ordered_on DATE, total INTEGER);
  INSERT INTO orders VALUES ('North', '2025-01-31', 5), ('South', '2025-02-01', 20)`;

test("a board reruns its queries, tolerates a failing tile, and is shared as a snapshot", async ({
  page,
  startApp,
}, info) => {
  const path = info.outputPath("shop.db");
  const shop = new Database(path).exec(`${ordersSql}; CREATE TABLE drafts (note)`);
  const app = await startApp({ files: [path] });
  await openChat(page, app.url);
  const dialog = page.getByRole("dialog");
  async function pinLastResult(title: string) {
    await page.getByRole("button", { name: "Pin to a board" }).last().click();
    await page.getByLabel("Tile title").fill(title);
    await dialog.getByRole("button", { name: "Pin" }).click();
    await expect(dialog).toBeHidden();
  }
  await expect(await runSqlInEditor(page, "SELECT * FROM drafts")).toContainText(/read .*\d:\d\d/);
  await pinLastResult("Drafts");
  await page
    .getByRole("textbox", { name: "SQL" })
    .fill("SELECT sum(total) AS sales FROM orders WHERE ordered_on < :end AND (:region IS NULL OR region = :region)");
  await page.getByLabel(":region").fill("South");
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await expect(page.getByRole("definition")).toHaveText("20");
  await pinLastResult("Sales");

  shop.exec("INSERT INTO orders VALUES ('North', '2025-03-01', 7); DROP TABLE drafts");
  await page.clock.install();
  await page.goto(`${app.url}/boards`);
  await page.getByRole("link", { name: /Overview/ }).click();
  const main = page.getByRole("main");
  const figure = main.getByRole("definition");
  await expect(figure).toHaveText("32");
  await expect(main.getByRole("alert")).toContainText("drafts");

  await page.getByRole("button", { name: "region: all" }).click();
  await page.getByRole("checkbox", { name: "North" }).check();
  await expect(figure).toHaveText("12");
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  await page.getByLabel("Period").selectOption("between dates…");
  await page.getByLabel("Last day").fill("2025-01-31");
  await expect(figure).toHaveText("5");
  await page.goBack();
  await expect(figure).toHaveText("12");

  await page.getByLabel("Timed refresh").selectOption("every 5 min");
  await expect(page).toHaveURL(/\?region=North&refresh=5m$/);
  shop.exec("INSERT INTO orders VALUES ('North', '2025-03-02', 100)");
  await page.clock.fastForward("05:00");
  await expect(figure).toHaveText("112");

  await page.getByRole("button", { name: "Share" }).click();
  await dialog.getByRole("button", { name: "Create link" }).click();
  const link = await dialog.getByRole("textbox").inputValue();
  shop.exec("DELETE FROM orders").close();
  await page.goto(link);
  await expect(figure).toHaveText("112");
  await expect(main).toContainText("region: North");
});

test("tiles are edited, added, moved and resized, by pointer and by keyboard", async ({ page, startApp }, info) => {
  const path = info.outputPath("shop.db");
  new Database(path).exec(ordersSql).close();
  const app = await startApp({ files: [path] });
  const total = { type: "aggregate", name: "sum", args: [{ type: "field", entity: "orders", name: "total" }] };
  const tiles = [
    {
      title: "Total",
      query: { semantic: { dimensions: [], measures: [{ name: "total", expression: total }], stages: [] } },
    },
    { title: "Count", query: { sql: "SELECT count(*) FROM orders" }, chart: { type: "figure", y: [] } },
  ];
  const { id } = await new AppClient(app).callActionOrThrow("boards#saveBoard", {
    database: "shop",
    title: "Shop",
    tiles,
  });
  await page.goto(`${app.url}/boards/${id}?orders.region=North`);
  const main = page.getByRole("main");
  const titles = main.getByRole("heading", { level: 2 });
  const getTile = (name: string) => main.getByRole("listitem").filter({ has: page.getByRole("heading", { name }) });
  const editor = page.getByRole("region", { name: "Tile editor" });
  async function openEditor(title: string) {
    await page.getByRole("button", { name: `Options for ${title}` }).click();
    await page.getByRole("menuitem", { name: "Edit" }).click();
  }
  await expect(main.getByRole("definition")).toHaveText(["5", "2"]);
  await expect(getTile("Count")).toContainText("Not filtered by region.");

  await openEditor("Count");
  await editor.getByRole("textbox", { name: "SQL" }).fill("SELECT count(*) FROM orders WHERE region IN (:region");
  await editor.getByRole("button", { name: "Save" }).click();
  await expect(editor.getByRole("alert")).toBeVisible();
  await editor.getByRole("textbox", { name: "SQL" }).fill("SELECT count(*) FROM orders WHERE region IN (:region)");
  await editor.getByRole("button", { name: "Save" }).click();
  await expect(main.getByRole("definition")).toHaveText(["5", "1"]);

  await page.getByRole("button", { name: "Remove filter region" }).click();
  await openEditor("Total");
  await editor.getByLabel("Title").fill("Highest");
  await editor.getByRole("combobox", { name: "Measure", exact: true }).selectOption({ label: "highest" });
  await expectAccessible(page, ["light"]);
  await editor.getByRole("button", { name: "Save" }).click();
  await expect(getTile("Highest").getByRole("definition")).toHaveText("20");
  await expect(getTile("Count")).toContainText("The parameter :region has no value.");

  await page.getByRole("button", { name: "Move Count" }).press("Space");
  await expect(page.getByText("Picked up Count at position 2.")).toBeAttached();
  await page.keyboard.press("ArrowLeft");
  await expect(page.getByText("Swapped with Highest.")).toBeAttached();
  await page.keyboard.press("Space");
  await expect(titles).toHaveText(["Count", "Highest"]);
  const resizeHandle = page.getByRole("button", { name: /^Resize Count/ });
  await resizeHandle.press("ArrowLeft");
  await resizeHandle.press("ArrowDown");
  await expect(resizeHandle).toHaveAccessibleName(/5 of 12 columns, 320 pixels/);

  await page.getByRole("button", { name: "Add tile" }).click();
  await page.getByRole("menuitem", { name: "Text" }).click();
  await editor.getByLabel("Title").fill("Notes");
  await editor.getByLabel("Text").fill("<b>Not bold</b>");
  await editor.getByRole("button", { name: "Save" }).click();
  await expect(getTile("Notes")).toContainText("<b>Not bold</b>");
  await page.reload();
  await expect(titles).toHaveText(["Count", "Highest", "Notes"]);
  await expect(getTile("Highest").getByRole("definition")).toBeVisible();

  async function dragHandle(name: RegExp, offsetX: number) {
    const { x, y, width, height } = await page.getByRole("button", { name }).boundingBox();
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 2 + offsetX, y + height / 2, { steps: 10 });
  }
  await dragHandle(/^Resize Count/, 80);
  await page.mouse.up();
  await expect(resizeHandle).toHaveAccessibleName(/6 of 12 columns, 320 pixels/);
  await dragHandle(/^Move Count/, 480);
  await expect(page.getByText("Swapped with Highest.")).toBeAttached();
  await page.mouse.up();
  await expect(titles).toHaveText(["Highest", "Count", "Notes"]);

  await expect(await dropFile(page, "fees.csv", "fee\n1\n")).toContainText("fees");
});

test("a printed table has its header on every page", async ({ page, startApp }, info) => {
  const path = info.outputPath("shop.db");
  new Database(path).exec(ordersSql).close();
  const app = await startApp({ files: [path] });
  const sql = "WITH c(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM c LIMIT 60) SELECT 'item ' || n AS product FROM c";
  const tiles = [{ title: "Stock", query: { sql } }];
  const board = { database: "shop", title: "Shop", tiles };
  const { id } = await new AppClient(app).callActionOrThrow("boards#saveBoard", board);
  await page.goto(`${app.url}/boards/${id}`);
  await expect(page.getByRole("cell", { name: "item 1", exact: true })).toBeVisible();

  const { text } = await extractText(new Uint8Array(await page.pdf({ preferCSSPageSize: true })));
  const tablePages = text.filter((pageText) => pageText.includes("item "));
  expect(tablePages.length).toBeGreaterThan(1);
  expect(tablePages.filter((pageText) => !pageText.includes("product"))).toEqual([]);
});
