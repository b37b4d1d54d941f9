import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { cliPath } from "../test/programs";
import type { TestApp } from "./app";
import { getQuestionInput, openChat } from "./chat-page";
import { expect, test } from "./fixtures";
import { createShopDatabase } from "./shop";
import { AppClient, getAccountId, getSetupLink, startDeployedApp } from "./team";

let app: TestApp;
let admin: AppClient;
const getPageText = async (client: AppClient, path: string) => (await client.fetch(path)).text();

test.beforeAll(async () => {
  app = await startDeployedApp({ files: [createShopDatabase(), createShopDatabase()] });
  admin = await AppClient.redeemLink(app, getSetupLink(app), "ada");
});
test.afterAll(() => app.close());

test("an ended session is reported without mention of tokens", async ({ page, context, consoleErrors }) => {
  consoleErrors.allow(/status of 401/);
  await context.setExtraHTTPHeaders({ cookie: admin.headers.cookie });
  await openChat(page, app.url);
  await context.setExtraHTTPHeaders({});
  await context.clearCookies();
  await getQuestionInput(page).fill("How many orders?");
  await getQuestionInput(page).press("Enter");
  await expect(page.getByRole("main").getByRole("alert")).toContainText("Your session has ended.");
  await expect(page.getByRole("main")).not.toContainText("Bearer");
  expect(await (await new AppClient(app).post("/api/ask", { question: "Hi" })).text()).toContain("Bearer");
});

test("a thread says that access was removed when its grant is lost", async () => {
  const { shop: key } = await admin.getSourceKeys();
  const member = await admin.inviteMember("mia", [key]);
  const { threadId } = await (await member.post("/api/ask", { question: "How many orders?", database: "shop" })).json();
  await admin.callActionOrThrow("access#updateGrant", { key, grantee: getAccountId(app, "mia"), granted: false });
  expect(await getPageText(member, `/t/${threadId}`)).toContain("Your access to shop was removed");
});

test("users and databases of one name are shown with their address or id", async () => {
  for (const email of ["sam1@example.com", "sam2@example.com"]) {
    const link = await admin.callActionOrThrow("people#inviteUser", { email, role: "member", sources: [] });
    await AppClient.redeemLink(app, link, "Sam");
  }
  const html = await getPageText(admin, "/settings/access");
  for (const text of ["Sam (sam1@example.com)", "Sam (sam2@example.com)"]) expect(html).toContain(text);
  const legends = html.match(/(?<=<legend[^>]*>)[^<]+/g);
  expect(new Set(legends).size).toBe(2);
  for (const name of legends) expect(await getPageText(admin, "/")).toContain(name);
});

test("a form's error has no field key", async () => {
  const { error } = await admin.callAction("people#inviteUser", { email: "sam", role: "member", sources: [] });
  expect(error.message).toMatch(/^[A-Z][^:]+email address[^:]*$/);
});

test("reset-password prints the server's own port", async () => {
  const env = { NODE_ENV: "production", ASKLITE_DATA_DIR: app.dataDir };
  const { stdout } = await promisify(execFile)(process.execPath, [cliPath, "reset-password"], {
    env,
    cwd: app.dataDir,
  });
  expect(stdout).toContain(`${app.url}/join/`);
});
