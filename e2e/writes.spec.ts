import Database from "better-sqlite3";
import { askAndWaitForAnswer, openChat } from "./chat-page";
import { expect, expectAccessible, test } from "./fixtures";

test("a write is rejected, approved and undone", async ({ page, gemini, startApp }, testInfo) => {
  const shop = new Database(testInfo.outputPath("shop.db")).exec(`
    CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT);
    CREATE TABLE orders (customer_id INTEGER REFERENCES customers ON DELETE CASCADE);
    INSERT INTO customers VALUES (1, 'Ann'), (2, 'Bo');
    INSERT INTO orders VALUES (1), (1), (2);`);
  const countOrders = () => shop.prepare("SELECT count(*) FROM orders").pluck().get();
  const app = await startApp({ files: [shop.name], args: ["--allow-writes"], env: gemini.env });
  const remove = { calls: [{ name: "run_exec", args: { sql: "DELETE FROM customers WHERE id = 1" } }] };
  const replace = { calls: [{ name: "run_exec", args: { sql: "REPLACE INTO customers VALUES (2, 'Bob')" } }] };
  gemini.setScript(remove, remove, replace);
  const card = page.getByRole("group", { name: "Change to the database" }).last();

  await openChat(page, app.url);
  await askAndWaitForAnswer(page, "Remove Ann", "needs_approval");
  await expect(card).toContainText("It will change 3 rows, 2 of them through cascades and triggers.");
  await expectAccessible(page);
  await card.getByRole("button", { name: "Reject" }).click();
  await expect(card).toContainText("Rejected");
  expect(countOrders()).toBe(3);

  await askAndWaitForAnswer(page, "Remove Ann after all", "needs_approval");
  await card.getByRole("button", { name: "Approve" }).click();
  await expect(card).toContainText("Applied");
  expect(countOrders()).toBe(1);

  await openChat(page, page.url());
  await card.getByRole("button", { name: "Undo" }).click();
  await expect(card).toContainText("Undone");
  expect(countOrders()).toBe(3);

  await askAndWaitForAnswer(page, "Rename Bo", "needs_approval");
  await expect(card).toContainText("To make room, it will delete 1 existing row.");
  shop.close();
});
