import { expect, type Locator, type Page } from "@playwright/test";

export const getQuestionInput = (page: Page): Locator => page.getByRole("textbox", { name: "Question" });
export const getLastAnswer = (page: Page): Locator => page.getByRole("article").last();

/** Opens a chat page and waits for hydration. */
export async function openChat(page: Page, url = "/"): Promise<void> {
  await page.goto(url);
  await expect(page.getByTestId("server-state")).toHaveText("Ready");
}

export async function sendQuestion(page: Page, question: string): Promise<void> {
  await getQuestionInput(page).fill(question);
  await getQuestionInput(page).press("Enter");
  await expect(page.getByRole("heading", { level: 2 }).last()).toHaveText(question);
}

/** Sends `question`, and returns the answer's locator once it has `status`. */
export async function askAndWaitForAnswer(page: Page, question: string, status = "answered"): Promise<Locator> {
  await sendQuestion(page, question);
  await expect(getLastAnswer(page)).toHaveAttribute("data-status", status);
  return getLastAnswer(page);
}

export const dropFile = (page: Page, name: string, content: Buffer | string) => dropFiles(page, { [name]: content });

export async function dropFiles(page: Page, contentsByName: Record<string, Buffer | string>) {
  const dataTransfer = await page.evaluateHandle(
    (files) => {
      const transfer = new DataTransfer();
      for (const [name, base64] of files)
        transfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name));
      return transfer;
    },
    Object.entries(contentsByName).map(([name, content]) => [name, Buffer.from(content).toString("base64")] as const),
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
  return page.getByRole("dialog");
}
