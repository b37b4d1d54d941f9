import { askAndWaitForAnswer, getLastAnswer, getQuestionInput, openChat, sendQuestion } from "./chat-page";
import { createLatch } from "./fake-gemini";
import { expect, expectAccessible, test } from "./fixtures";

const sql = "SELECT name FROM directors WHERE name LIKE 'Steven%' ORDER BY name";
const getAnswerText = (page) => getLastAnswer(page).getByTestId("answer-text");

test("rows render before the answer text, which keeps streaming after a reload", async ({
  page,
  gemini,
  geminiApp,
}) => {
  const [secondCallLatch, responseLatch] = [createLatch(), createLatch()];
  gemini.setScript(
    { sql: "SELECT nmae FROM directors" },
    { sql },
    {
      text: [
        secondCallLatch.opened,
        "**Several** directors ",
        responseLatch.opened,
        "match. ![x](/leak) <img src=/leak>",
      ],
    },
  );
  await openChat(page, geminiApp.url);
  await expect(page.getByText(`go to ${new URL(gemini.url).host}`)).toBeVisible();
  await sendQuestion(page, "Who is called Steven?");
  await expect(page.getByRole("cell", { name: "Steven Spielberg" })).toBeVisible();
  await expect(getAnswerText(page)).toHaveCount(0);
  const failedStep = page.getByRole("button", { name: /failed/ });
  await expect(failedStep).toHaveAttribute("aria-expanded", "false");
  await failedStep.click();
  await expect(getLastAnswer(page)).toContainText("SELECT nmae");

  secondCallLatch.open();
  await expect(getAnswerText(page).locator("strong")).toHaveText("Several");
  await page.reload();
  await expect(getAnswerText(page)).toHaveText("Several directors");
  responseLatch.open();
  await expect(getAnswerText(page)).toHaveText("Several directors match. ![x](/leak) <img src=/leak>");
  await expect(page.getByRole("list", { name: "Questions to ask next" }).getByRole("button")).toHaveCount(3);
  await page.getByRole("button", { name: "gemini-3.8-flash" }).click();
  await expect(getLastAnswer(page)).toContainText(/3 model calls · [\d,]+ tokens in/);
});

test("Stop keeps the partial answer, and Retry follows a failure", async ({ page, gemini, geminiApp }) => {
  gemini.setScript({ text: ["So far", createLatch().opened] }, { finishReason: "SAFETY" }, { text: "All of it." });
  await openChat(page, geminiApp.url);
  await sendQuestion(page, "Tell me everything");
  await expect(getAnswerText(page)).toHaveText("So far");
  await page.getByRole("button", { name: "Stop" }).click();
  await expect(getLastAnswer(page)).toHaveAttribute("data-status", "stopped");
  await expect(getAnswerText(page)).toHaveText("So far");

  await page.getByRole("button", { name: "Retry" }).click();
  await expect(getLastAnswer(page).getByRole("alert")).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Retry" }).click();
  await expect(getAnswerText(page)).toHaveText("All of it.");
  await page.reload();
  await expect(page.getByRole("heading", { level: 2 })).toHaveText(["Tell me everything"]);
});

test("the page auto-scrolls with a stream only while scrolled to the end", async ({ page, gemini, geminiApp }) => {
  // The paragraphs have no digits: an untraced figure would have the model write its answer again.
  const buildParagraphs = (name) =>
    Array.from("ABCDEFGHIJKLMNOPQRSTUVWXYZ", (letter) => `${name} ${letter}.\n\nMore.\n\n`).join("");
  const responseLatch = createLatch();
  gemini.setScript({ text: [buildParagraphs("First"), responseLatch.opened, buildParagraphs("Second")] });
  await openChat(page, geminiApp.url);
  await sendQuestion(page, "Go on at length");
  const getParagraph = (text) => getAnswerText(page).getByText(text, { exact: true });
  await expect(getParagraph("First Z.")).toBeInViewport();

  await getParagraph("First C.").scrollIntoViewIfNeeded();
  await expect(page.getByRole("button", { name: "Jump to latest" })).toBeVisible();
  responseLatch.open();
  await expect(getParagraph("Second Z.")).toBeAttached();
  await expect(getParagraph("First C.")).toBeInViewport();
  await page.getByRole("button", { name: "Jump to latest" }).click();
  await expect(getParagraph("Second Z.")).toBeInViewport();
});

test("a second tab gets a conflict while an answer runs, and keeps its question for a retry", async ({
  page,
  context,
  gemini,
  geminiApp,
  consoleErrors,
}) => {
  consoleErrors.allow(/409/);
  const responseLatch = createLatch();
  gemini.setScript({ text: "One." }, { text: ["Two", responseLatch.opened, "."] }, { text: "Three." });
  await openChat(page, geminiApp.url);
  await askAndWaitForAnswer(page, "First");
  const secondPage = await context.newPage();
  await openChat(secondPage, page.url());
  await sendQuestion(page, "Second");
  await expect(getAnswerText(page)).toHaveText("Two");

  await getQuestionInput(secondPage).fill("Third");
  await getQuestionInput(secondPage).press("Enter");
  await expect(secondPage.getByRole("main").getByRole("alert")).toContainText("still answering");
  await expect(getQuestionInput(secondPage)).toHaveValue("Third");
  responseLatch.open();
  await secondPage.getByRole("button", { name: "Retry" }).click();
  await expect(secondPage.getByTestId("answer-text")).toHaveText(["One.", "Two.", "Three."]);
});

test("after a crash in mid-answer, the open page offers Retry", async ({ page, gemini, startApp, consoleErrors }) => {
  consoleErrors.allow(/net::ERR|503/);
  gemini.setScript({ text: ["So far", createLatch().opened] }, { text: "All of it." });
  const app = await startApp({ env: gemini.env });
  await openChat(page, app.url);
  await sendQuestion(page, "Tell me everything");
  await expect(getAnswerText(page)).toHaveText("So far");
  await app.restart("SIGKILL");
  await page.getByRole("button", { name: "Retry" }).click();
  await expect(getAnswerText(page)).toHaveText("All of it.");
});
