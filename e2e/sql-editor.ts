import { expect, type Locator, type Page } from "@playwright/test";

/** Runs `sql` in the empty editor, and returns the locator of its result card. */
export async function runSqlInEditor(page: Page, sql: string): Promise<Locator> {
  const results = page.getByTestId("result");
  const initialCount = await results.count();
  const editor = page.getByRole("textbox", { name: "SQL" });
  if (!(await editor.isVisible())) await page.getByRole("button", { name: "Write SQL" }).click();
  await editor.fill(sql);
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(results).toHaveCount(initialCount + 1);
  return results.nth(initialCount);
}
