import { cpSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator, Page } from "@playwright/test";
import Database from "better-sqlite3";
import type { TestApp } from "./app";
import { askAndWaitForAnswer, getLastAnswer, openChat } from "./chat-page";
import { test as base, expect } from "./fixtures";
import { createWorkerTempDirectory } from "./shop";
import { AppClient, startDeployedApp } from "./team";

// Opens a data directory that release 0.1.0 wrote. The fixture's README lists its contents.

const fixtureDirectory = join(import.meta.dirname, "../test/fixtures/release-0.1.0");
const manifest = JSON.parse(readFileSync(join(fixtureDirectory, "manifest.json"), "utf8"));
const storedPassword = "correct horse";

const quantityRows = [
  ["Chair", "10"],
  ["Lamp", "7"],
  ["Desk", "4"],
];
const visitRows = [
  ["Tromsø", 12],
  ["北京", 30],
  ["Quito", 7],
];

function executeSql(path: string, sql: string, ...parameters: string[]): void {
  const database = new Database(path);
  database.prepare(sql).run(...parameters);
  database.close();
}

/** Copies the fixture and replaces each placeholder with the value that release 0.1.0 would store for the copy. */
function copyFixture(modelUrl: string): { dataDir: string; shopPath: string } {
  const directory = realpathSync(createWorkerTempDirectory());
  cpSync(fixtureDirectory, directory, { recursive: true });
  const dataDir = join(directory, "data");
  const shopPath = join(directory, "shop.db");
  const { ino, birthtimeNs, size, mtimeNs, ctimeNs } = statSync(shopPath, { bigint: true });

  const updateSource = "UPDATE sources SET location = ?, identity = ? WHERE location = '{{SHOP_PATH}}'";
  executeSql(join(dataDir, "sources.sqlite"), updateSource, shopPath, `${ino}:${birthtimeNs}`);
  const updateModel = "UPDATE model_choice SET choice = replace(choice, '{{MODEL_URL}}', ?)";
  executeSql(join(dataDir, "history.sqlite"), updateModel, modelUrl);
  for (const name of ["content.json", "undo/offer"]) {
    const path = join(dataDir, "sources", manifest.shopKey, name);
    const signature = `${ino}:${size}:${mtimeNs}:${ctimeNs}`;
    writeFileSync(path, readFileSync(path, "utf8").replace("{{SHOP_SIGNATURE}}", signature));
  }
  return { dataDir, shopPath };
}

const plannerEnv = { ASKLITE_MODEL: "builtin" };

// Each app runs on a separate copy of the data directory.
const test = base.extend<{ savedModelApp: TestApp; samplesApp: TestApp }, { upgradedApp: TestApp }>({
  /** Answers with the planner. Shared by a worker's tests, so a test must not change data that another reads. */
  upgradedApp: [
    async ({ gemini }, use) => {
      const { dataDir, shopPath } = copyFixture(gemini.url);
      await runApp({ dataDir, files: [shopPath], args: ["--allow-writes"], env: plannerEnv }, use);
    },
    { scope: "worker" },
  ],
  /** Answers with the stored model setting. */
  savedModelApp: async ({ gemini }, use) => {
    const { dataDir, shopPath } = copyFixture(gemini.url);
    await runApp({ dataDir, files: [shopPath], args: ["--allow-writes"] }, use);
  },
  /** Serves the sample databases, because no file is named. */
  samplesApp: ({ gemini }, use) => runApp({ dataDir: copyFixture(gemini.url).dataDir, env: plannerEnv }, use),
  baseURL: ({ upgradedApp }, use) => use(upgradedApp.url),
});

async function runApp(
  options: Parameters<typeof startDeployedApp>[0],
  use: (app: TestApp) => Promise<void>,
): Promise<void> {
  const app = await startDeployedApp(options);
  await use(app);
  await app.close();
}

// Close the page before a test's own app, or it logs the lost connection as a console error.
test.afterEach(({ page }) => page.close());

async function signIn(page: Page, account: "admin" | "member", baseUrl = ""): Promise<void> {
  await page.goto(`${baseUrl}/sign-in`, { waitUntil: "networkidle" });
  await page.getByLabel("Email").fill(`${account}@example.com`);
  await page.getByLabel("Password").fill(storedPassword);
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.waitForURL((url) => url.pathname === "/");
}

function createClient(app: TestApp, tokenName: "admin" | "member" | "searchOnly" = "admin"): AppClient {
  return AppClient.withToken(app, manifest.tokens[tokenName]);
}

async function askQuestion(app: TestApp, request: { question: string; threadId?: string; database?: string }) {
  const reply = await (await createClient(app).post("/api/ask", request)).json();
  expect(reply).toMatchObject({ status: "answered" });
  return reply;
}

async function selectRows(app: TestApp, database: string, sql: string): Promise<unknown[][]> {
  return (await createClient(app).callTool("run_select", { database, sql })).rows;
}

async function expectRows(container: Locator, expectedRows: unknown[][]): Promise<void> {
  await expect(container.getByRole("cell")).toHaveText(expectedRows.flat().map(String));
}

const getPieChart = (page: Page): Locator => page.getByRole("img", { name: /^Pie chart/ });

test.describe("accounts and access", () => {
  test("the administrator signs in with the stored password and sees the accounts", async ({ page }) => {
    await signIn(page, "admin");
    await page.goto("/settings/people");
    await expect(page.getByRole("main")).toContainText("admin@example.com");
    await expect(page.getByRole("main")).toContainText("member@example.com");
  });

  test("the member signs in and opens only the member's thread", async ({ page }) => {
    await signIn(page, "member");
    await openChat(page, "/t/member");
    await expectRows(getLastAnswer(page), [
      ["Bolt", 1, 120],
      ["Hinge", 2, 8],
    ]);
    await expect(page.getByRole("link", { name: "Units sold" })).toHaveCount(0);
    expect(await (await page.request.get("/settings/people")).text()).not.toContain("admin@example.com");
  });

  test("a stored session cookie is still valid", async ({ upgradedApp }) => {
    const response = await new AppClient(upgradedApp, { cookie: manifest.memberCookie }).fetch("/settings/account");
    expect(response.status).toBe(200);
    expect(await response.text()).toContain("member@example.com");
  });

  test("a pending invitation creates an account with its grant", async ({ page }) => {
    await page.goto(manifest.invitationPath, { waitUntil: "networkidle" });
    await page.getByLabel("Name").fill("invited");
    await page.getByLabel("Password").fill(storedPassword);
    await page.getByRole("button", { name: "Create account" }).click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("Ask about shop");
  });

  test("grants decide which sources each token lists", async ({ upgradedApp }) => {
    const listSourceIds = async (client: AppClient) => Object.keys(await client.getSourceKeys()).sort();
    expect(await listSourceIds(createClient(upgradedApp))).toEqual(["handbook", "shop", "visits"]);
    expect(await listSourceIds(createClient(upgradedApp, "member"))).toEqual(["handbook", "inventory", "shop"]);
  });

  test("a restricted token keeps its scope and its source list", async ({ upgradedApp }) => {
    const client = createClient(upgradedApp, "searchOnly");
    expect((await client.callTool("search", { query: "trains" })).results).toMatchObject([{ source: "travel.txt" }]);
    // Only a row of shop contains "shade".
    expect((await client.callTool("search", { query: "shade" })).results).toEqual([]);
    expect((await createClient(upgradedApp).callTool("search", { query: "shade" })).results).toHaveLength(1);
    expect((await client.post("/api/ask", { question: "trains" })).status).toBe(403);
  });
});

test.describe("threads", () => {
  test("a planner thread keeps its title, pin, rows and chosen chart", async ({ page }) => {
    await signIn(page, "admin");
    await openChat(page, "/t/planner");
    // Only the pin puts this thread before the more recent ones.
    await expect(page.locator('a[href^="/t/"]').first()).toHaveText("Units sold");
    await expect(getLastAnswer(page)).toContainText("Chair has the highest total quantity (10)");
    await expect(getPieChart(page)).toBeVisible();
    await expectRows(getLastAnswer(page), quantityRows);
  });

  test("a model thread keeps its tool calls, rows and Markdown", async ({ page }) => {
    await signIn(page, "admin");
    await openChat(page, "/t/model");
    const answer = getLastAnswer(page);
    await expect(answer.locator("strong", { hasText: "Alder Books" })).toBeVisible();
    // Expands the four tool calls before the last query.
    const collapsedSteps = answer.getByRole("button", { expanded: false });
    for (const name of [/table/i, /customers/, /cracked shade/, /nmae/])
      await collapsedSteps.filter({ hasText: name }).first().click();
    await expect(answer).toContainText("customers, orders, coupons");
    await expect(answer).toContainText("id, name, city, api_key");
    await expect(answer.locator("mark")).toHaveText(["cracked", "shade"]);
    await expect(answer).toContainText("No column named nmae");
    await expectRows(answer.getByTestId("result").last(), [
      ["Alder Books", "Oslo", "fixture-secret-1"],
      ["Birch Cafe", "Lima", "fixture-secret-2"],
      ["Cedar Tools", "Oslo", "fixture-secret-3"],
    ]);
  });

  test("an editor query keeps its exact values", async ({ page }) => {
    await signIn(page, "admin");
    await openChat(page, "/t/editor");
    await expectRows(
      getLastAnswer(page),
      visitRows.map((row) => [...row, "9,007,199,254,740,993", "NULL"]),
    );
  });

  test("search threads keep their hits", async ({ page }) => {
    await signIn(page, "admin");
    await openChat(page, "/t/documents");
    await expect(getLastAnswer(page)).toContainText("Parental leave lasts 46 weeks.");
    await openChat(page, "/t/all-sources");
    await expect(getLastAnswer(page)).toContainText("Book trains for journeys under 500 km.");
  });

  test("a declined question keeps its status and choices", async ({ page }) => {
    await signIn(page, "admin");
    await openChat(page, "/t/declined");
    await expect(getLastAnswer(page)).toHaveAttribute("data-status", "declined");
    await expect(page.getByRole("button", { name: "Which status has the most orders?" })).toBeVisible();
  });

  test("a follow-up applies both filters of a stored planner answer", async ({ page }) => {
    await signIn(page, "admin");
    await openChat(page, "/t/planner-filter");
    await expect(page.getByRole("article")).toContainText(["5 orders match.", "2 orders match."]);
    const answer = await askAndWaitForAnswer(page, "By product");
    await expect(answer.getByRole("row")).toHaveCount(3);
    for (const name of ["Chair 1", "Lamp 1"]) await expect(answer.getByRole("row", { name })).toBeVisible();
  });

  test("a thread from local mode continues on a rebuilt sample database", async ({ page, samplesApp }) => {
    await signIn(page, "admin", samplesApp.url);
    await openChat(page, `${samplesApp.url}/t/${manifest.sampleThreadId}`);
    await expectRows(getLastAnswer(page), [
      ["Steven Spielberg", 23],
      ["Woody Allen", 16],
      ["Martin Scorsese", 15],
    ]);
    const { results } = await askQuestion(samplesApp, { threadId: manifest.sampleThreadId, question: "Top 2 instead" });
    expect(results.at(-1).rows.map(([director]) => director)).toEqual(["Steven Spielberg", "Woody Allen"]);
  });

  test("the saved model continues a thread with its history and notes, and no secret", async ({
    savedModelApp,
    gemini,
  }) => {
    gemini.setScript({ text: "In Oslo." });
    const reply = await askQuestion(savedModelApp, { threadId: "model", question: "Where is that customer?" });
    expect(reply).toMatchObject({ answer: "In Oslo.", model: "google:gemini-3.8-flash" });
    const prompt = JSON.stringify(gemini.requests[0].body);
    expect(prompt).toContain("Which customer reported damage?");
    expect(prompt).toContain("SELECT name, city, api_key FROM customers ORDER BY id");
    expect(prompt).toContain("Free text typed at checkout");
    expect(prompt).toMatch(/revenue.*quantity.{0,3} \* .{0,10}unit_price/);
    expect(prompt).not.toContain("fixture-secret");
  });

  test("Undo restores the copy made before a stored write", async ({ page, upgradedApp }) => {
    const selectCoupons = () => selectRows(upgradedApp, "shop", "SELECT code FROM coupons ORDER BY code");
    expect(await selectCoupons()).toEqual([["AUTUMN"]]);
    await signIn(page, "admin");
    await openChat(page, "/t/write");
    const card = page.getByRole("group", { name: "Change to the database" });
    await card.getByRole("button", { name: "Undo" }).click();
    await expect(card).toContainText("Undone");
    expect(await selectCoupons()).toEqual([["AUTUMN"], ["SPRING"]]);
  });
});

test.describe("sources", () => {
  test("an uploaded SQLite file keeps its rows", async ({ upgradedApp }) => {
    const request = { database: "inventory", sql: "SELECT * FROM parts ORDER BY id" };
    expect((await createClient(upgradedApp, "member").callTool("run_select", request)).rows).toEqual([
      [1, "Bolt", 120],
      [2, "Hinge", 8],
    ]);
  });

  test("an uploaded CSV file keeps its name, rows and previous version", async ({ page, savedModelApp }) => {
    const selectVisits = () => selectRows(savedModelApp, "visits", "SELECT town, visitors FROM visits ORDER BY day");
    expect(await selectVisits()).toEqual(visitRows);
    await signIn(page, "admin", savedModelApp.url);
    await page.goto(`${savedModelApp.url}/data`, { waitUntil: "networkidle" });
    await page.getByRole("button", { name: "More for Store visits" }).click();
    await page.getByRole("menuitem", { name: "Restore the previous version" }).click();
    await page.getByRole("dialog").getByRole("button", { name: "Restore" }).click();
    await expect(page.getByRole("dialog")).toBeHidden();
    expect(await selectVisits()).toEqual(visitRows.slice(0, 2));
  });

  test("uploaded documents are searchable", async ({ upgradedApp }) => {
    const { results } = await createClient(upgradedApp).callTool("search", { database: "handbook", query: "weeks" });
    expect(results).toMatchObject([{ source: "hr/leave.md", snippet: expect.stringContaining("46 <mark>weeks") }]);
  });

  test("the notes page lists the notes and the example", async ({ page }) => {
    await signIn(page, "admin");
    await page.goto("/data/shop/notes");
    await expect(page.getByRole("main")).toContainText("Free text typed at checkout");
    await expect(page.getByRole("main")).toContainText("revenue means quantity * unit_price");
    await expect(page.getByRole("main")).toContainText("Who are our key accounts?");
  });

  test("a stored example answers its question", async ({ upgradedApp }) => {
    const { results } = await askQuestion(upgradedApp, { database: "shop", question: "Who are our key accounts?" });
    expect(results.at(-1).rows).toEqual([["Alder Books"], ["Cedar Tools"]]);
  });
});

test.describe("boards and share links", () => {
  async function expectBoard(page: Page): Promise<void> {
    const main = page.getByRole("main");
    await expect(main.getByRole("heading", { level: 2 })).toHaveText(["Units by product", "Visits", "Leave policy"]);
    await expect(page.getByRole("heading", { name: "Weekly review" })).toBeVisible();
    await expect(getPieChart(page)).toContainText("Chair");
    for (const row of visitRows) await expect(main.getByRole("row", { name: row.join(" ") })).toBeVisible();
    await expect(main).toContainText("Parental leave lasts 46 weeks.");
  }

  test("the board runs its tiles and keeps the chosen chart", async ({ page }) => {
    await signIn(page, "admin");
    await page.goto(`/boards/${manifest.boardId}`);
    await expectBoard(page);
  });

  test("public links open without sign-in", async ({ page }) => {
    await page.goto(manifest.shares.publicThread);
    await expect(getLastAnswer(page)).toContainText("Alder Books reported the damage.");
    await expect(page.getByRole("row", { name: "Birch Cafe Lima" })).toBeVisible();
    await page.goto(manifest.shares.publicBoard);
    await expectBoard(page);
  });

  test("members-only links open only after sign-in", async ({ page }) => {
    for (const path of [manifest.shares.membersThread, manifest.shares.membersBoard]) {
      await page.goto(path);
      await expect(page.getByRole("heading", { name: "Sign in to Asklite" })).toBeVisible();
    }
    await signIn(page, "member");
    await page.goto(manifest.shares.membersThread);
    await expect(getPieChart(page)).toBeVisible();
    await expectRows(getLastAnswer(page), quantityRows);
    await page.goto(manifest.shares.membersBoard);
    await expectBoard(page);
  });

  test("a member continues a shared planner thread with a follow-up", async ({ page }) => {
    await signIn(page, "member");
    await page.goto(manifest.shares.membersThread, { waitUntil: "networkidle" });
    await page.getByRole("button", { name: "Continue in my own thread" }).click();
    await page.waitForURL(/\/t\//);
    await openChat(page, page.url());
    await expectRows(await askAndWaitForAnswer(page, "By status instead"), [
      ["pending", 11],
      ["shipped", 7],
      ["cancelled", 3],
    ]);
  });
});
