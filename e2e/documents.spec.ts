import { readFileSync } from "node:fs";
import { makeDocx } from "../test/docx";
import { makePdf } from "../test/pdf";
import { askAndWaitForAnswer } from "./chat-page";
import { expect, expectAccessible, test } from "./fixtures";

test("a passage of a PDF and of a Word document is found, opened and read", async ({ page, startApp }) => {
  const app = await startApp();
  const manual = Buffer.from(makePdf(["Read this first.", "Grease the spindle bearing\nevery year. Wear gloves."]));
  const files = {
    "manual.pdf": manual,
    "office.docx": await makeDocx([
      "# Office",
      "## Kitchen",
      "Label your food.",
      "## Parking",
      "Scooters go in the basement.",
    ]),
    "scan.pdf": Buffer.from(makePdf([""])),
  };
  await page.goto(`${app.url}/data`);
  const fileChooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Drop your own files here" }).click();
  await (await fileChooser).setFiles(Object.entries(files).map(([name, buffer]) => ({ name, buffer, mimeType: "" })));
  await expect(page.getByRole("dialog")).toContainText("scan.pdf: It has no text");
  await page.getByRole("button", { name: "Ask about documents" }).click();
  await expect(page).toHaveURL(/source=documents/);

  const answer = await askAndWaitForAnswer(page, "When do I grease the bearing?");
  await expect(answer).toContainText("“Grease the spindle bearing every year. Wear gloves.” (manual.pdf, page 2)");
  await answer.getByRole("link", { name: "Open manual.pdf" }).click();
  const passage = page.locator("#passage");
  await expect(passage.getByRole("heading")).toHaveText("Page 2");
  await expect(passage.locator("mark")).toHaveText(["Grease", "bearing"]);
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download the original" }).click();
  expect(readFileSync(await (await download).path())).toEqual(manual);

  await page.goBack();
  await (await askAndWaitForAnswer(page, "Where do scooters go?"))
    .getByRole("link", { name: "Open Office > Parking" })
    .click();
  await expect(passage).toHaveText("Office > ParkingScooters go in the basement.");
  await expectAccessible(page);

  await page.getByRole("main").getByRole("link", { name: "documents" }).click();
  await expect(page.getByRole("listitem").filter({ hasText: "scan.pdf" })).toContainText("Not searched");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Remove scan.pdf" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Remove" }).click();
  await expect(page.getByText("2 files")).toBeVisible();
});
