import { expect, expectAccessible, test } from "./fixtures";
import { findFreePort } from "./free-port";
import { startSignInProvider } from "./issuer";
import { createShopDatabase } from "./shop";
import { AppClient, getAccountId, getSetupLink, password, startDeployedApp } from "./team";

test("sign in through an OIDC provider by invitation or domain, and be refused otherwise", async ({
  page,
  context,
}) => {
  test.slow();
  const port = await findFreePort();
  const provider = await startSignInProvider(`http://127.0.0.1:${port}/api/auth/callback/oidc`);
  const env = { ...provider.env, ASKLITE_OIDC_DOMAINS: "example.com, Work.example", ASKLITE_OIDC_NAME: "Acme" };
  const app = await startDeployedApp({
    port,
    env,
    files: [createShopDatabase()],
  });
  const admin = await AppClient.redeemLink(app, getSetupLink(app), "ada");
  const responseTexts: Promise<string>[] = [];
  page.on("response", (response) => responseTexts.push(response.text().catch(() => "")));

  /** Returns a client with the browser's cookies, once the provider has sent it back. */
  async function signIn(email: string, claims = {}) {
    provider.setUser({ sub: email, email, email_verified: true, name: email, ...claims });
    await context.clearCookies();
    await page.goto(`${app.url}/sign-in?next=/settings/account`);
    await page.getByRole("button", { name: "Continue with Acme" }).click();
    await page.waitForURL(
      ({ pathname, searchParams }) => pathname === "/settings/account" || searchParams.has("error"),
    );
    const cookies = await context.cookies(app.url);
    return new AppClient(app, { cookie: cookies.map(({ name, value }) => `${name}=${value}`).join("; ") });
  }

  async function expectRejection(message: string, email: string, claims = {}) {
    const visitor = await signIn(email, claims);
    await expect(page.getByText(message)).toBeVisible();
    expect((await visitor.sendRpc("ping")).status).toBe(401);
  }

  try {
    const { shop } = await admin.getSourceKeys();
    await admin.callActionOrThrow("people#inviteUser", {
      email: "ivy@partner.test",
      role: "member",
      sources: [shop],
    });
    await admin.callActionOrThrow("people#inviteUser", { email: "max@partner.test", role: "admin", sources: [] });

    await test.step("an invitation gives its grants and its role, and a listed domain gives neither", async () => {
      expect(await (await signIn("Ivy@partner.test")).getSourceKeys()).toHaveProperty("shop");
      expect(await (await (await signIn("max@partner.test")).fetch("/settings/people")).text()).toContain(
        "ada@example.com",
      );
      const member = await signIn("kim@work.example");
      await expect(page.getByText("You sign in through Acme.")).toBeVisible();
      expect(await member.getSourceKeys()).not.toHaveProperty("shop");
    });

    await test.step("an unverified, unlisted or look-alike address is refused", async () => {
      await expectRejection("has not verified", "new@example.com", { email_verified: false });
      await expectRejection("has not verified", "ada@example.com", { email_verified: undefined });
      await expectAccessible(page);
      for (const email of [
        "eve@other.test",
        "eve@example.com.other.test",
        "eve@notexample.com",
        "eve@wor\u212A.example",
      ])
        await expectRejection("its domain is not listed", email);
      await expectRejection("another user of your provider", "kim@work.example", { sub: "successor" });
    });

    await test.step("a verified address opens its existing account", async () => {
      expect(await (await signIn("ada@example.com")).getSourceKeys()).toHaveProperty("shop");
    });

    await test.step("a reset link gives a password to a user who had none", async () => {
      const link = await admin.callActionOrThrow("people#issueResetLink", getAccountId(app, "kim@work.example"));
      await AppClient.redeemLink(app, link, "kim");
      await new AppClient(app).callActionOrThrow("sign-in#signIn", { email: "kim@work.example", password });
    });

    await test.step("a removed user is refused until invited again", async () => {
      await admin.callActionOrThrow("people#deleteUserAccount", getAccountId(app, "kim@work.example"));
      await expectRejection("was removed", "kim@work.example");
      await expectRejection("was removed", "alias@work.example", { sub: "kim@work.example" });
      await admin.callActionOrThrow("people#inviteUser", { email: "kim@work.example", role: "member", sources: [] });
      expect((await (await signIn("kim@work.example")).sendRpc("ping")).ok).toBe(true);
    });

    expect(app.output + (await Promise.all(responseTexts)).join()).not.toContain(env.ASKLITE_OIDC_CLIENT_SECRET);
  } finally {
    await page.close();
    await app.close();
    provider.close();
  }
});
