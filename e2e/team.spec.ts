import type { Page } from "@playwright/test";
import { askAndWaitForAnswer, getLastAnswer, openChat, sendQuestion } from "./chat-page";
import { createLatch } from "./fake-gemini";
import { expect, expectAccessible, test } from "./fixtures";
import { findFreePort } from "./free-port";
import { hasNginx, startNginx } from "./nginx";
import { createShopDatabase } from "./shop";
import { getSetupLink, password } from "./team";

async function fillAccount(page: Page, link: string, fields: Record<string, string>) {
  await page.goto(link);
  await page.waitForLoadState("networkidle");
  for (const [label, value] of Object.entries(fields)) await page.getByLabel(label).fill(value);
  await page.getByRole("button", { name: /^(Create account|Sign in)$/ }).click();
}

async function createShareLink(page: Page, audience: string, count: number): Promise<string> {
  const links = page.getByRole("textbox", { name: "Link" });
  await page.getByLabel("Who can open it").selectOption({ label: audience });
  await page.getByRole("button", { name: "Create link" }).click();
  await expect(links).toHaveCount(count);
  return links.first().inputValue();
}

/** A click before the page's script has loaded does nothing. */
async function openDialog(page: Page, button: string) {
  await expect(async () => {
    await page.getByRole("button", { name: button, exact: true }).click({ timeout: 2_000 });
    await expect(page.getByRole("dialog")).toBeVisible({ timeout: 2_000 });
  }).toPass();
}

test(`a team sets up, invites, asks, shares and revokes${hasNginx ? ", behind nginx" : ""}`, async ({
  page: ada,
  browser,
  gemini,
  startApp,
  consoleErrors,
}) => {
  const port = await findFreePort();
  const publicPort = hasNginx ? await findFreePort() : port;
  const env = { ...gemini.env, ASKLITE_PUBLIC_URL: `http://127.0.0.1:${publicPort}`, ASKLITE_TRUSTED_PROXIES: "1" };
  const app = await startApp({ files: [createShopDatabase()], port, args: ["--host", "127.0.0.1"], env });
  const stopNginx = hasNginx ? await startNginx(publicPort, port) : undefined;
  const secondContext = await browser.newContext();
  consoleErrors.watch(secondContext);
  consoleErrors.allow(/404.*\/s\//);
  const mia = await secondContext.newPage();

  try {
    await fillAccount(ada, getSetupLink(app), { Name: "Ada", Email: "Ada@example.com", Password: password });
    await ada.waitForURL(`${app.url}/`);

    await ada.goto(`${app.url}/settings/people`);
    await openDialog(ada, "Invite");
    await ada.getByLabel("Email").fill("mia@example.com");
    await ada.getByLabel("shop").check();
    await ada.getByRole("button", { name: "Create link" }).click();
    const invitation = await ada.getByRole("textbox", { name: "Link" }).inputValue();
    await expectAccessible(ada, ["light"]);

    const responseLatch = createLatch();
    gemini.setScript({ sql: "SELECT * FROM orders" }, { text: ["Two orders", responseLatch.opened, " were shipped."] });
    await openChat(ada, app.url);
    await sendQuestion(ada, "Which orders are there?");
    await expect(getLastAnswer(ada)).toContainText("Two orders");
    responseLatch.open();
    await expect(getLastAnswer(ada)).toContainText("Two orders were shipped.");
    await expect(ada.getByRole("button", { name: "Stop" })).toBeHidden();

    await openDialog(ada, "Share");
    await expect(ada.getByText("works only on this machine")).toBeVisible();
    const membersLink = await createShareLink(ada, "Members only", 1);
    const publicLink = await createShareLink(ada, "Anyone with the link", 2);

    await mia.goto(publicLink);
    await expect(mia.getByText("Timbuktu").first()).toBeAttached();
    await expect(mia.getByRole("button", { name: /Continue/ })).toBeHidden();
    await expectAccessible(mia, ["dark"]);
    await mia.goto(membersLink);
    await expect(mia.getByRole("heading", { name: "Sign in to Asklite" })).toBeVisible();

    await fillAccount(mia, invitation, { Name: "Mia", Password: password });
    await mia.waitForURL(`${app.url}/`);
    await secondContext.clearCookies();
    await fillAccount(mia, membersLink, { Email: "mia@example.com", Password: password });
    await mia.getByRole("button", { name: "Continue in my own thread" }).click();
    await mia.waitForURL(/\/t\//);
    expect(mia.url()).not.toBe(ada.url());
    gemini.setScript({ text: "Seven." });
    await expect(await askAndWaitForAnswer(mia, "And the largest total?")).toContainText("Seven.");

    await ada.getByRole("button", { name: "Revoke" }).first().click();
    await expect(ada.getByRole("textbox", { name: "Link" })).toHaveCount(1);
    expect((await mia.goto(publicLink))?.status()).toBe(404);

    await ada.goto(`${app.url}/settings/people`);
    await expect(ada.getByText(/mia@example.com · 1 question · [\d,]+ tokens in, 20 out/)).toBeVisible();
    expect(app.output).not.toContain(publicLink.split("/").at(-1));

    await test.step("a role changes only after a confirmation", async () => {
      const role = ada.getByLabel("Role of Mia");
      await ada.waitForLoadState("networkidle");
      await role.press("ArrowDown");
      await expect(ada.getByRole("dialog", { name: "Promote Mia?" })).toBeVisible();
      await ada.getByRole("button", { name: "Cancel" }).click();
      await expect(role).toHaveValue("member");
      await role.press("ArrowDown");
      await ada.getByRole("button", { name: "Promote" }).click();
      await expect(ada.getByRole("dialog")).toBeHidden();
      await expect(role).toHaveValue("admin");
    });

    await test.step("an administrator revokes another account's public link", async () => {
      await mia.goBack();
      await openDialog(mia, "Share");
      const link = await createShareLink(mia, "Anyone with the link", 1);
      await ada.getByRole("link", { name: "Public links" }).click();
      await expect(ada.getByText("Thread · mia@example.com")).toBeVisible();
      await expectAccessible(ada, ["light"]);
      await ada.getByRole("button", { name: /^Revoke the link/ }).click();
      await ada.getByRole("button", { name: "Revoke", exact: true }).click();
      await expect(ada.getByText("No public links")).toBeVisible();
      expect((await mia.goto(link))?.status()).toBe(404);
    });

    await test.step("a draft is hidden from the next user of the tab, and deleted at sign-out", async () => {
      const questionBox = mia.getByRole("main").locator("textarea");
      await openChat(mia, app.url);
      await questionBox.fill("Private draft");
      await secondContext.clearCookies();
      await fillAccount(mia, `${app.url}/sign-in`, { Email: "ada@example.com", Password: password });
      await expect(questionBox).toBeFocused();
      await expect(questionBox).toHaveValue("");
      await questionBox.fill("Second draft");
      await mia.goto(`${app.url}/settings/account`);
      await mia.waitForLoadState("networkidle");
      await mia.getByRole("button", { name: "Sign out" }).click();
      await expect(mia.getByRole("heading", { name: "Sign in to Asklite" })).toBeVisible();
      expect(await mia.evaluate(() => JSON.stringify(sessionStorage))).not.toContain("draft");
    });
  } finally {
    await Promise.all([secondContext.close(), ada.close()]);
    await stopNginx?.();
  }
});
