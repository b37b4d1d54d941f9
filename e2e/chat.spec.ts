import Database from "better-sqlite3";
import { askAndWaitForAnswer, getLastAnswer, getQuestionInput, openChat } from "./chat-page";
import { expect, expectAccessible, test } from "./fixtures";

const topFive = "Top 5 directors by number of movies";

test("a suggested question returns SQL, rows, a chart and a summary that persist across a restart", async ({
  page,
  startApp,
  consoleErrors,
}) => {
  const app = await startApp();
  await openChat(page, app.url);
  await expect(page.getByText("The built-in planner answers")).toBeVisible();
  await expect(page.getByRole("link", { name: "Connect a model" })).toBeVisible();
  await page.getByRole("button", { name: topFive }).click();

  async function expectTheAnswer() {
    const answer = getLastAnswer(page);
    await expect(answer.locator("code")).toContainText(/SELECT.*GROUP BY/s);
    await expect(answer.getByRole("cell", { name: "Steven Spielberg" })).toBeVisible();
    await expect(answer.getByRole("img", { name: /bar/i }).locator("svg")).toBeVisible();
    await expect(answer.getByTestId("answer-text")).toContainText("Steven Spielberg");
    await expect(page.getByRole("navigation", { name: "Threads" }).getByRole("link")).toHaveText(topFive);
    await expect(page).toHaveTitle(`${topFive} · Asklite`);
  }
  await expectTheAnswer();
  await expect(page).toHaveURL(/\/t\/\w+$/);
  await expectAccessible(page);

  consoleErrors.allow(/api\/status/);
  await app.restart();
  await page.evaluate(() => window.dispatchEvent(new Event("focus")));
  await expect(page.getByTestId("server-state")).toHaveText("Restarted");
  await page.reload();
  await expectTheAnswer();
  expect(await (await fetch(page.url())).text()).toContain("Steven Spielberg");
});

test("the main flow works with the keyboard only", async ({ page }) => {
  async function tabTo(target, key = "Tab") {
    await expect(target).toBeVisible();
    for (let presses = 0; presses < 30; presses++) {
      if (await target.evaluate((element) => element === document.activeElement)) break;
      await page.keyboard.press(key);
    }
    await expect(target).toBeFocused();
  }

  await openChat(page, "/?source=tickets");
  await expect(getQuestionInput(page)).toBeFocused();
  await tabTo(page.getByRole("button", { name: "Source: tickets" }));
  await page.keyboard.press("Enter");
  await expect(page.getByRole("menuitemradio", { name: "movies" })).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Ask about movies");

  await tabTo(page.getByRole("button", { name: topFive }));
  await page.keyboard.press("Enter");
  await expect(getLastAnswer(page)).toHaveAttribute("data-status", "answered");
  await expect(getQuestionInput(page)).toBeFocused();
  await expect(page.locator("main [aria-live=polite]").last()).toContainText("Steven Spielberg");

  await page.keyboard.type("How many directors are there?");
  await page.keyboard.press("Enter");
  await expect(page.locator("article[data-status=answered]")).toHaveCount(2);
  await tabTo(page.getByRole("button", { name: "Edit question" }).last(), "Shift+Tab");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("button", { name: "Edit question" }).last()).toBeFocused();
});

test("Enter does not submit during IME composition, and a draft persists across a reload", async ({ page }) => {
  await openChat(page);
  const browser = await page.context().newCDPSession(page);
  await browser.send("Input.imeSetComposition", { text: "jiazai", selectionStart: 6, selectionEnd: 6 });
  await browser.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 13 });
  await browser.send("Input.insertText", { text: "加载" });
  // Safari's order: the composition has ended by the time its Enter arrives.
  await browser.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 229 });
  await page.keyboard.press("Shift+Enter");
  await page.keyboard.type("slow");
  await expect(getQuestionInput(page)).toHaveValue("加载\nslow");
  await expect(page.getByRole("article")).toHaveCount(0);

  await page.reload();
  await expect(getQuestionInput(page)).toHaveValue("加载\nslow");
});

test("a rejected question stays in the input, and a declined one suggests alternatives", async ({
  page,
  consoleErrors,
}) => {
  consoleErrors.allow(/413/);
  await openChat(page);
  const tooLong = "why ".repeat(2_001).trim();
  await getQuestionInput(page).fill(tooLong);
  await getQuestionInput(page).press("Enter");
  await expect(page.getByRole("main").getByRole("alert")).toContainText("ASKLITE_QUESTION_CHARS");
  await expect(getQuestionInput(page)).toHaveValue(tooLong);

  const declined = await askAndWaitForAnswer(page, "What should I cook tonight?", "declined");
  await declined.getByRole("list", { name: "Questions to ask next" }).getByRole("button").first().click();
  await expect(getLastAnswer(page)).toHaveAttribute("data-status", "answered");
});

test("markup in a cell renders as text, and the thread persists after its database is removed", async ({
  page,
  startApp,
  consoleErrors,
}) => {
  const markup = "<img src=/leak> ![x](/leak) **loud**";
  const file = test.info().outputPath("memo.db");
  new Database(file).exec(`CREATE TABLE notes (body TEXT); INSERT INTO notes VALUES ('${markup}')`).close();
  const requested = [];
  page.on("request", (request) => requested.push(request.url()));
  const app = await startApp({ files: [file] });
  await openChat(page, app.url);
  const answer = await askAndWaitForAnswer(page, "List notes");
  await expect(answer.getByText(markup, { exact: true })).toBeVisible();
  await expect(answer.locator("img, strong, a")).toHaveCount(0);
  expect(requested.filter((url) => url.includes("leak"))).toEqual([]);

  const { pathname } = new URL(page.url());
  await page.goto("about:blank");
  await app.stop("SIGTERM");
  const withoutFile = await startApp({ dataDir: app.dataDir });
  await openChat(page, withoutFile.url + pathname);
  await expect(answer.getByText(markup, { exact: true })).toBeVisible();
  await expect(page.getByText("Asklite no longer has")).toBeVisible();
  consoleErrors.allow(/404/);
  await getQuestionInput(page).fill("How many notes?");
  await getQuestionInput(page).press("Enter");
  await expect(page.getByRole("main").getByRole("alert")).toBeVisible();
  await expect(getQuestionInput(page)).toHaveValue("How many notes?");
});
