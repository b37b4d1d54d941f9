import { askAndWaitForAnswer, dropFile, getLastAnswer, openChat } from "./chat-page";
import { expect, expectAccessible, test } from "./fixtures";

const lines = Array.from({ length: 120 }, (_, index) => {
  const month = 1 + (index % 4);
  const region = ["West", "East", "North"][index % 3];
  const quantity = month === 3 && region === "West" ? 1 : 4 + (index % 3);
  const day = String(1 + Math.floor(index / 4) - Number(month === 2 && index > 110) * 2).padStart(2, "0");
  return `${index + 1},2025-0${month}-${day},${region},${["Tent,120", "Lamp,25.5", "Stove,60"][(index % 5) % 3]},${quantity}`;
});
const csv = [
  "order_id,order_date,region,product,unit_price,quantity",
  ...lines,
  lines[0],
  "121,2025-04-30,west,Lamp,25.5,900",
].join("\n");

test("import a file, get an overview, check the data, split a change and save a board", async ({ page, startApp }) => {
  test.slow();
  const app = await startApp();
  await openChat(page, app.url);
  const dialog = await dropFile(page, "sales.csv", csv);
  await dialog.getByRole("button", { name: "Give me an overview" }).click();
  await expect(getLastAnswer(page)).toHaveAttribute("data-status", "answered");
  await expect(getLastAnswer(page).getByTestId("result")).toHaveCount(5);
  await expectAccessible(page);

  const check = await askAndWaitForAnswer(page, "Check this data");
  await expect(check.getByTestId("result")).toHaveCount(0);
  await check.getByRole("button", { name: "1 outlier in quantity" }).click();
  await expect(check.getByTestId("result")).toContainText("900");

  const change = await askAndWaitForAnswer(page, "Why did revenue drop in March?");
  await expect(change).toContainText("By region: West −");
  await expectAccessible(page);

  await page.getByRole("button", { name: "Save as board" }).click();
  await expect(page).toHaveURL(/\/boards\//);
  await expect(page.getByText("Revenue by month")).toBeVisible();
});
