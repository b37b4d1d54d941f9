import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { makePdf } from "../test/pdf";
import { askAndWaitForAnswer, openChat } from "./chat-page";
import { expect, expectAccessible, test } from "./fixtures";

const guide = readFileSync("docs/structured-queries.md", "utf8");
const getCodeExample = (language: string, text = guide) => text.split(`\`\`\`${language}\n`)[1].split("```")[0];

test("the examples in the docs run", async ({ app }) => {
  async function runExample(language: string, [command, ...args]: string[]) {
    const code = getCodeExample(language).replace("http://127.0.0.1:3000", app.url);
    return (await promisify(execFile)(command, [...args, code], { env: { PATH: process.env.PATH } })).stdout;
  }
  const { results } = JSON.parse(await runExample("sh", ["sh", "-c"]));
  expect(Object.keys(results[0])).toEqual(["id", "title", "score", "snippet"]);
  expect(results[0].snippet).toContain("<mark>加载慢</mark>");
  expect(await runExample("python", ["python3", "-c"])).toMatch(/^Steven Spielberg \d+\n/);
  expect(await runExample("js", [process.execPath, "--input-type=module", "-e"])).toMatch(
    /^movies\.movies 0\.\d+ <mark>Star/,
  );

  const invalidBody = getCodeExample("sh").split("-d '")[1].replace('"high"', '"hihg"').replace(/'\s*$/, "");
  const errorResponse = await fetch(`${app.url}/api/context`, { method: "POST", body: invalidBody });
  expect([errorResponse.status, await errorResponse.json()]).toEqual([
    400,
    JSON.parse(getCodeExample("json", guide.split("## Errors")[1])),
  ]);
});

test("a mention count reports the total number of matches with the top hits", async ({ app, page }) => {
  const sql = "SELECT count(*) FROM tickets WHERE title || ' ' || description LIKE '%轴承异响%'";
  const { rows } = await app.post("/api/query", { database: "tickets", sql });
  await openChat(page, "/?source=tickets");
  const answer = await askAndWaitForAnswer(page, "How many tickets mention 轴承异响?");
  await expect(answer.getByTestId("hits")).toContainText(`The best 10 of ${rows[0][0]} results`);
  await expect(answer.locator("mark").first()).toHaveText("轴承异响");
  await expectAccessible(page);
  await answer.getByRole("button", { name: "Show as a table" }).click();
  await expect(answer.getByRole("columnheader", { name: "severity" })).toBeVisible();

  await answer.getByRole("button", { name: "Pin to a board" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Pin" }).click();
  await page.getByRole("button", { name: "Open board" }).click();
  await expect(page.getByRole("main")).toContainText(`${rows[0][0]} results in all`);
});

test("a directory is searched in the chat, and its index is managed in Settings", async ({ page, startApp }, info) => {
  const directory = info.outputPath("handbook");
  mkdirSync(directory, { recursive: true });
  writeFileSync(join(directory, "leave.txt"), 'Parental leave <img src="/x"> is **sixteen** <mark>weeks</mark>.');
  writeFileSync(join(directory, "scan.pdf"), makePdf([""]));
  const app = await startApp({ files: [directory] });

  await openChat(page, app.url);
  const hits = (await askAndWaitForAnswer(page, "parental leave")).getByTestId("hits");
  await expect(hits).toContainText('<img src="/x"> is **sixteen** <mark>weeks</mark>.');
  await expect(hits.locator("mark")).toHaveText(["Parental", "leave"]);
  await expect(hits).toContainText("Not searched: scan.pdf");

  await app.post("/api/context", { intent: "FIND" });
  writeFileSync(join(directory, "travel.md"), "# Travel\n\nBook trains early.");
  await page.goto(`${app.url}/settings/search`);
  await expect(page.getByRole("row", { name: /SEARCH_ACROSS handbook/ })).toContainText("1 result");
  await expect(page.getByRole("cell", { name: /"FIND" is not allowed/ })).toBeVisible();
  const index = page.getByRole("listitem").filter({ hasText: "scan.pdf is not searched" });
  await expect(index).toContainText("Data changed");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Rebuild handbook" }).click();
  await expect(index).toContainText(/Ready.*2 passages/);
});
