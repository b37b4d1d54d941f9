import { askAndWaitForAnswer, getLastAnswer, getQuestionInput, openChat, sendQuestion } from "./chat-page";
import { createLatch } from "./fake-gemini";
import { expect, test } from "./fixtures";
import { runSqlInEditor } from "./sql-editor";

const countQuestion = "How many movies are there?";
const getEditor = (page) => page.getByRole("textbox", { name: "SQL" });
const getThreadLinks = (page) => page.getByRole("navigation", { name: "Threads" }).getByRole("link");
const getQuestionHeadings = (page) => page.getByRole("heading", { level: 2 });

async function selectFirstThreadMenuItem(page, option: string) {
  await page.getByRole("navigation", { name: "Threads" }).getByRole("button", { name: "Options for" }).first().click();
  await page.getByRole("menuitem", { name: option }).click();
}

test("a double click on Send asks once and does not stop the answer", async ({ page, gemini, geminiApp }) => {
  const latch = createLatch();
  gemini.setScript({ text: ["So far", latch.opened, ", so good."] });
  await openChat(page, geminiApp.url);
  await getQuestionInput(page).fill("Tell me");
  await page.getByRole("button", { name: "Send" }).click();
  await expect(getLastAnswer(page)).toContainText("So far");
  // The page's layout changes after the first click, so the second is dispatched to the button itself.
  await page.getByRole("button", { name: "Stop" }).dispatchEvent("click", { detail: 2 });
  latch.open();
  await expect(getLastAnswer(page)).toHaveAttribute("data-status", "answered");
  await expect(getLastAnswer(page)).toContainText("so good");
});

test("a double click on Run runs the query once", async ({ page }) => {
  await openChat(page);
  await page.getByRole("button", { name: "Write SQL" }).click();
  await getEditor(page).fill("SELECT 6 * 7 AS product");
  await page.getByRole("button", { name: "Run", exact: true }).dblclick();
  await expect(page.getByTestId("result")).toContainText("42");
});

test("unrun SQL survives a rename and a reload, and SQL that has run does not reopen", async ({ page, startApp }) => {
  await openChat(page, (await startApp()).url);
  await runSqlInEditor(page, "SELECT 1");
  await getEditor(page).fill("SELECT 'unrun'");
  await selectFirstThreadMenuItem(page, "Rename");
  await page.getByRole("textbox", { name: "Title" }).fill("Renamed");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Renamed");
  await expect(getEditor(page)).toHaveText("SELECT 'unrun'");
  await page.reload();
  await expect(getEditor(page)).toHaveText("SELECT 'unrun'");

  await runSqlInEditor(page, "SELECT 2");
  await openChat(page, page.url());
  await expect(getEditor(page)).toHaveCount(0);
});

test("a result's edited SQL survives the next result and a reload", async ({ page, gemini, geminiApp }) => {
  const latch = createLatch();
  gemini.setScript({ sql: "SELECT 'first'" }, { text: [latch.opened], sql: "SELECT 'second'" }, { text: "Done." });
  await openChat(page, geminiApp.url);
  await sendQuestion(page, "Run two queries");
  await page.getByRole("button", { name: "Edit SQL" }).click();
  await getEditor(page).fill("SELECT 'edited'");
  latch.open();
  await expect(getLastAnswer(page)).toHaveAttribute("data-status", "answered");
  await expect(getEditor(page)).toHaveText("SELECT 'edited'");
  await openChat(page, page.url());
  await page.getByRole("button", { name: /Ran a query.*first/ }).click();
  await expect(getEditor(page)).toHaveText("SELECT 'edited'");
});

test("each of four deleted threads with one title keeps its Undo", async ({ page, startApp }) => {
  const app = await startApp();
  for (let index = 0; index < 4; index++) await app.post("/api/ask", { question: countQuestion });
  await openChat(page, app.url);
  for (const remainingCount of [3, 2, 1, 0]) {
    await selectFirstThreadMenuItem(page, "Delete");
    await expect(getThreadLinks(page)).toHaveCount(remainingCount);
    // A toast's timer is paused while the pointer is over it.
    await page.getByRole("button", { name: "Undo" }).last().hover();
  }
  const undoButtons = page.getByRole("button", { name: "Undo" });
  await expect(undoButtons).toHaveCount(4);
  for (let index = 0; index < 4; index++) await undoButtons.last().click();
  await expect(getThreadLinks(page)).toHaveCount(4);
});

test("Back shows the turns that were added after the page was left", async ({ page, app }) => {
  const { threadId } = await app.post("/api/ask", { question: countQuestion });
  await openChat(page, `/t/${threadId}`);
  await page.getByRole("link", { name: "Boards" }).click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Boards");
  await app.post("/api/ask", { question: "List directors", threadId });
  await page.goBack();
  await expect(getQuestionHeadings(page)).toHaveText([countQuestion, "List directors"]);
});

test("Back shows a board that was created after the page was left", async ({ page, startApp }) => {
  const app = await startApp();
  await app.post("/api/ask", { question: countQuestion });
  await openChat(page, app.url);
  await page.getByRole("link", { name: "Boards" }).click();
  await expect(page.getByText("No boards yet")).toBeVisible();
  await getThreadLinks(page).click();
  await page.getByRole("button", { name: "Pin to a board" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Pin" }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await page.goBack();
  await expect(page.getByRole("main").getByRole("link", { name: /Overview/ })).toBeVisible();
});

test("a second tab shows the turns that it missed before it asks or runs SQL", async ({ page, app, consoleErrors }) => {
  consoleErrors.allow(/status of 409/);
  const { threadId } = await app.post("/api/ask", { question: countQuestion });
  await openChat(page, `/t/${threadId}`);
  await app.post("/api/ask", { question: "List directors", threadId });
  await getQuestionInput(page).fill("How many directors are there?");
  await getQuestionInput(page).press("Enter");
  await expect(page.getByText("gone on in another tab")).toBeVisible();
  await expect(getQuestionHeadings(page)).toHaveText([countQuestion, "List directors"]);
  await askAndWaitForAnswer(page, "How many directors are there?");

  await app.post("/api/ask", { question: "List movies", threadId });
  await page.getByRole("button", { name: "Write SQL" }).click();
  await getEditor(page).fill("SELECT 1");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(page.getByRole("heading", { name: "List movies" })).toBeAttached();
});

test("a crash keeps the rows and the text that had arrived", async ({ page, gemini, startApp, consoleErrors }) => {
  consoleErrors.allow(/ERR_/);
  const app = await startApp({ env: gemini.env });
  gemini.setScript({ sql: "SELECT 42 AS answer" }, { text: ["It is", createLatch().opened] });
  await openChat(page, app.url);
  await sendQuestion(page, "What is the answer?");
  await expect(page.getByTestId("answer-text")).toHaveText("It is");
  const markdownUrl = page.url().replace(/\/t\/(.+)/, "/api/threads/$1/markdown");
  await expect.poll(async () => (await fetch(markdownUrl)).text()).toContain("It is");
  await app.restart("SIGKILL");
  await expect(getLastAnswer(page)).toHaveAttribute("data-status", "stopped");
  await expect(page.getByTestId("answer-text")).toHaveText("It is");
  await expect(page.getByRole("definition")).toHaveText("42");
});
