import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { openChat } from "./chat-page";
import { expect, expectAccessible, test } from "./fixtures";
import { AppClient, getSetupLink, startDeployedApp } from "./team";

const phone = { width: 375, height: 740 };

function listPagePaths() {
  const files = readdirSync(join(import.meta.dirname, "../app"), { recursive: true, encoding: "utf8" });
  return files.filter((file) => file.endsWith("page.tsx")).map((file) => dirname(`/${file}`.replace("/(app)", "")));
}

async function expectAccessibleAndResponsive(page, url) {
  await test.step(new URL(url).pathname, async () => {
    await page.setViewportSize({ width: 1280, height: 800 });
    await page.goto(url);
    await expect(page.getByRole("heading", { level: 1 })).toBeVisible();
    await expectAccessible(page);
    await page.setViewportSize(phone);
    expect(await page.getByRole("main").evaluate((main) => main.scrollWidth)).toBeLessThanOrEqual(phone.width);
  });
}

test("every page passes axe in both themes, and fits a phone", async ({ page, consoleErrors }) => {
  consoleErrors.allow(/404.*\/no-such-page/);
  const app = await startDeployedApp();
  try {
    await expectAccessibleAndResponsive(page, getSetupLink(app));
    const ada = await AppClient.redeemLink(app, getSetupLink(app), "Ada");
    await expectAccessibleAndResponsive(page, `${app.url}/sign-in`);

    const { threadId } = await (await ada.post("/api/ask", { question: "Number of movies by genre" })).json();
    const { links } = await ada.callActionOrThrow("s#createShareLink", {
      target: { kind: "thread", id: threadId },
      audience: "anyone",
    });
    const [, name, value] = /^(.*?)=(.*)$/.exec(ada.headers.cookie);
    await page.context().addCookies([{ name, value, url: app.url }]);

    // The first two were visited before signing in, /settings and the notes only redirect, and
    // boards.spec.ts and documents.spec.ts check the rest.
    const skipped = [
      "/join/[token]",
      "/sign-in",
      "/settings",
      "/data/[id]/notes",
      "/boards/[id]",
      "/data/[id]/documents",
      "/data/[id]/documents/view",
    ];
    for (const path of [...listPagePaths().filter((pagePath) => !skipped.includes(pagePath)), "/no-such-page"]) {
      const resolvedPath = path
        .replace("/t/[id]", `/t/${threadId}`)
        .replace("/data/[id]", "/data/movies")
        .replace("[token]", links[0].token);
      await expectAccessibleAndResponsive(page, app.url + resolvedPath);
    }
  } finally {
    await page.close();
    await app.close();
  }
});

test("on a phone, the menu navigates to each page and then closes", async ({ page }) => {
  await page.setViewportSize(phone);
  await openChat(page);
  for (const [link, heading] of [
    ["New chat", "Ask about movies"],
    ["Data", "Data"],
  ]) {
    await page.getByRole("button", { name: "Menu" }).click();
    await expect(page.getByRole("main")).toBeHidden();
    await page.getByRole("link", { name: link, exact: true }).click();
    await expect(page.getByRole("heading", { level: 1, name: heading })).toBeVisible();
  }
});
