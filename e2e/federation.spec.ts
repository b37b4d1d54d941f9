import { askAndWaitForAnswer, dropFile, openChat } from "./chat-page";
import { expect, expectAccessible, test } from "./fixtures";

const files = {
  customers: "customer_id,name,region\n1,Ada,North\n2,Bo,South\n3,Cy,North\n",
  orders: "order_id,customer_id,amount\n10,1,100\n11,1,50\n12,2,70\n13,3,5\n",
};

test("upload two files separately and ask a question that joins them", async ({ page, startApp }, testInfo) => {
  const app = await startApp();
  for (const [name, content] of Object.entries(files)) {
    await openChat(page, app.url);
    const dialog = await dropFile(page, `${name}.csv`, content);
    await dialog.getByRole("button", { name: `Ask about ${name}` }).click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(`Ask about ${name}`);
  }

  await page.getByRole("button", { name: "Source: orders" }).click();
  await page.getByRole("menuitem", { name: "Join several sources…" }).click();
  await page.getByRole("menuitemcheckbox", { name: "customers" }).click();
  await page.screenshot({ path: testInfo.outputPath("picker.png") });
  await page.getByRole("menuitem", { name: "Ask across 2 sources" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Ask about customers + orders");

  const answer = await askAndWaitForAnswer(page, "total amount by region");
  await expect(answer.getByRole("row", { name: /North/ })).toContainText("155");
  await page.reload();
  await expect(page.getByRole("button", { name: "Source: customers + orders" })).toBeVisible();
  await expect(answer.getByRole("row", { name: /South/ })).toContainText("70");
  await expectAccessible(page);
  await page.screenshot({ path: testInfo.outputPath("answer.png") });

  await page.goto(`${app.url}/data/${encodeURIComponent("customers+orders")}/definitions`);
  await expect(page.getByRole("main")).toContainText("orders.orders");
});
