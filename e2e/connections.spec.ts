import { readFileSync } from "node:fs";
import { createDatabase, executeAsSuperuser } from "../test/servers/databases";
import { startPostgres } from "../test/servers/postgres";
import { isServerMissing } from "../test/servers/programs";
import { superuserPassword } from "../test/servers/server-process";
import { listShopStatements } from "../test/servers/shop";
import { askAndWaitForAnswer, openChat } from "./chat-page";
import { expect, expectAccessible, test } from "./fixtures";

test.skip(isServerMissing("postgres"), "PostgreSQL is not installed");

test("a connection is added, asked, pinned, exported and browsed", async ({ page, startApp }) => {
  await using postgres = await startPostgres();
  const url = await createDatabase(postgres.url, "shop");
  await executeAsSuperuser(
    url,
    ...listShopStatements("postgres"),
    "CREATE SCHEMA payroll; CREATE TABLE payroll.wages ()",
  );
  const app = await startApp();
  await openChat(page, app.url);
  await page.getByRole("link", { name: "Data", exact: true }).click();

  await page.getByRole("button", { name: "Add a connection" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Connection URL").fill(url.replace(superuserPassword, "wrong"));
  await dialog.getByRole("button", { name: "Test connection" }).click();
  await expect(dialog.getByRole("alert")).toContainText("rejected the password");
  await dialog.getByLabel("Connection URL").fill(url);
  await dialog.getByRole("button", { name: "Test connection" }).click();
  await dialog.getByLabel("payroll").uncheck();
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Add", exact: true }).click();
  await expect(dialog).toBeHidden();
  expect(await (await page.request.get(`${app.url}/data`)).text()).not.toContain(superuserPassword);

  await openChat(page, `${app.url}/?source=shop`);
  const answer = await askAndWaitForAnswer(page, "number of orders by status");
  await answer.getByRole("button", { name: "Export" }).click();
  const download = page.waitForEvent("download");
  await page.getByRole("menuitem", { name: "CSV", exact: true }).click();
  expect(readFileSync(await (await download).path(), "utf8")).toContain("paid,30");

  await answer.getByRole("button", { name: "Pin to a board" }).click();
  await dialog.getByRole("button", { name: "Pin" }).click();
  await expect(dialog).toBeHidden();
  await executeAsSuperuser(url, "UPDATE orders SET status = 'archived' WHERE status = 'open'");
  await page.goto(`${app.url}/boards`);
  await page.getByRole("link", { name: /Overview/ }).click();
  await expect(page.getByRole("main")).toContainText("archived");

  await page.goto(`${app.url}/data/shop/tables`);
  await expect(page.getByRole("main")).toContainText("customers");
  await expect(page.getByRole("cell").first()).toBeVisible();
  await expect(page.getByRole("main")).not.toContainText("wages");
  // The page may still be counting rows, and the database server stops when this function returns.
  await page.close();
  expect(app.output).not.toContain(superuserPassword);
});
