import { readFileSync } from "node:fs";
import { askAndWaitForAnswer, getLastAnswer, getQuestionInput, openChat } from "./chat-page";
import { expect, test } from "./fixtures";

const getThreadLinks = (page) => page.getByRole("navigation", { name: "Threads" }).getByRole("link");
const getQuestionHeadings = (page) => page.getByRole("heading", { level: 2 });

async function selectThreadMenuItem(page, title, option) {
  await page.getByRole("button", { name: `Options for ${title}` }).click();
  await page.getByRole("menuitem", { name: option }).click();
}

test("threads are searched, renamed, pinned, downloaded, and deleted with undo", async ({ page, startApp }) => {
  const app = await startApp();
  const [first, second] = ["Top 5 directors by number of movies", "How many movies are there?"];
  const { threadId } = await app.post("/api/ask", { question: first });
  await app.post("/api/ask", { question: second });
  await openChat(page, `${app.url}/t/${threadId}`);
  await expect(getThreadLinks(page)).toHaveText([second, first]);

  const search = page.getByRole("searchbox", { name: "Search threads" });
  await search.fill("spielberg");
  await expect(getThreadLinks(page)).toHaveText([first]);
  await search.clear();

  await selectThreadMenuItem(page, first, "Rename");
  await page.getByRole("textbox", { name: "Title" }).fill("Directors / 导演");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Directors / 导演");
  await expect(page.getByRole("button", { name: "Options for Directors" })).toBeFocused();
  await selectThreadMenuItem(page, "Directors", "Pin");
  await expect(getThreadLinks(page)).toHaveText(["Directors / 导演", second]);

  const downloading = page.waitForEvent("download");
  await selectThreadMenuItem(page, "Directors", "Download as Markdown");
  const download = await downloading;
  expect(download.suggestedFilename()).toMatch(/^Directors.*导演\.md$/);
  expect(readFileSync(await download.path(), "utf8")).toMatch(/^# Directors.*```sql.*\| Steven Spielberg \|/s);

  await selectThreadMenuItem(page, "Directors", "Delete");
  await expect(getThreadLinks(page)).toHaveText([second]);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Ask about movies");
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(getThreadLinks(page)).toHaveText(["Directors / 导演", second]);
});

test("an edited question, a selected chart and an editor query persist across a reload", async ({ page }) => {
  await openChat(page);
  await askAndWaitForAnswer(page, "How many movies are there?");
  await askAndWaitForAnswer(page, "How many directors are there?");
  await page.getByRole("button", { name: "Edit question" }).first().click();
  await getQuestionInput(page.getByRole("dialog")).fill("Top 3 directors by number of movies");
  await page.getByRole("button", { name: "Ask again" }).click();
  await expect(getQuestionHeadings(page)).toHaveText(["Top 3 directors by number of movies"]);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Top 3 directors by number of movies");

  await page.getByRole("button", { name: "Change chart" }).click();
  const saved = page.waitForResponse((response) => response.request().postData()?.includes('"pie"') ?? false);
  await getLastAnswer(page).getByRole("combobox").first().selectOption("pie");
  await saved;

  await page.getByRole("button", { name: "Write SQL" }).click();
  await page.getByRole("region", { name: "SQL editor" }).getByRole("textbox").fill("SELECT 6 * 7 AS product");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(page.getByRole("article")).toHaveCount(2);

  await page.reload();
  await expect(getLastAnswer(page).getByText("42", { exact: true })).toBeVisible();
  await expect(page.getByRole("article").first().getByRole("img", { name: /^Pie/ })).toBeAttached();
});

test("Back and Forward show each thread as it is now", async ({ page }) => {
  const openNewChat = async () => {
    await page.getByRole("link", { name: "New chat" }).click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("Ask about movies");
  };
  await openChat(page);
  await askAndWaitForAnswer(page, "How many movies are there?");
  await openNewChat();
  await askAndWaitForAnswer(page, "How many directors are there?");

  await Promise.all([page.waitForEvent("load"), page.goBack()]);
  await expect(getQuestionHeadings(page)).toHaveText(["How many movies are there?"]);
  await expect(page.getByTestId("server-state")).toHaveText("Ready");
  await askAndWaitForAnswer(page, "List directors");
  await page.goForward();
  await expect(getQuestionHeadings(page)).toHaveText(["How many directors are there?"]);
  await page.goBack();
  await expect(getQuestionHeadings(page)).toHaveText(["How many movies are there?", "List directors"]);
  await openNewChat();
});

test("a long thread opens at its end, and loads previous turns on scroll", async ({ page, app }) => {
  const threadId = "a-long-thread";
  for (let turn = 1; turn <= 6; turn++) {
    const sql = `SELECT ${turn} AS turn, title FROM movies LIMIT 20`;
    await app.post(`/api/threads/${threadId}/sql`, { database: "movies", sql });
  }
  await openChat(page, `/t/${threadId}`);
  await expect(page.getByRole("article")).toHaveCount(3);
  await expect(getLastAnswer(page)).toBeInViewport();

  const oldestVisibleAnswer = page.getByRole("article").filter({ hasText: "SELECT 4" });
  await page.getByRole("button", { name: "Show earlier questions" }).evaluate((button) => button.scrollIntoView());
  await expect(page.getByRole("article")).toHaveCount(6);
  await expect(oldestVisibleAnswer).toBeInViewport();
  await page.getByRole("button", { name: "Jump to latest" }).click();
  await expect(getLastAnswer(page)).toBeInViewport();
});
