import { findDescendantPids } from "../test/processes";
import { askAndWaitForAnswer, getLastAnswer, getQuestionInput, openChat, sendQuestion } from "./chat-page";
import { expect, test } from "./fixtures";

const count = { sql: "SELECT count(*) AS films FROM movies" };
const infiniteQuery = { sql: "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n" };

test("a thread continues after kill -9 of the MCP server, and of the app during a query", async ({
  page,
  gemini,
  startApp,
  consoleErrors,
}) => {
  const app = await startApp({ env: gemini.env });
  await openChat(page, app.url);

  process.kill(findDescendantPids(app.pid, "mcp-server.js")[0], "SIGKILL");
  gemini.setScript(count, { text: "That many." });
  await expect(await askAndWaitForAnswer(page, "How many films?")).toContainText("That many.");
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await expect(page.getByTestId("server-state")).toHaveText("Restarted");

  consoleErrors.allow(/net::ERR_/);
  gemini.setScript(infiniteQuery, count, { text: "Still that many." });
  await sendQuestion(page, "Count for ever");
  await expect(getLastAnswer(page)).toContainText("Running a query");
  await app.restart("SIGKILL");
  await expect(getLastAnswer(page)).toHaveAttribute("data-status", "stopped");

  await openChat(page, page.url());
  await expect(page.getByRole("article").first()).toContainText("That many.");
  await expect(await askAndWaitForAnswer(page, "And now?")).toContainText("Still that many.");
});

test("a panel first opened while the server is down shows an error, and opens after a restart", async ({
  page,
  startApp,
  consoleErrors,
}) => {
  const app = await startApp();
  await openChat(page, app.url);
  await getQuestionInput(page).fill("Half a question");
  consoleErrors.allow(/net::ERR_/);
  await app.stop();

  const schema = page.getByRole("button", { name: "Schema", exact: true });
  const toast = page.getByRole("listitem").filter({ hasText: "cannot be reached" });
  const file = { name: "a.csv", mimeType: "text/csv", buffer: Buffer.from("n\n1\n") };
  for (const open of [() => schema.click(), () => page.locator("input[type=file]").first().setInputFiles(file)]) {
    await open();
    await toast.press("Escape");
    await expect(toast).toHaveCount(0);
  }
  await page.getByRole("button", { name: "Write SQL" }).click();
  await expect(page.getByRole("region", { name: "SQL editor" })).toContainText("cannot be reached");
  await page.getByRole("button", { name: "Close", exact: true }).click();

  await app.restart();
  await schema.click();
  await expect(page.getByRole("button", { name: "Close the schema" })).toBeVisible();
  await expect(getQuestionInput(page)).toHaveValue("Half a question");
});
