import { expect, test } from "@playwright/test";
import { TestApp } from "./app";
import { createLatch, FakeGemini } from "./fake-gemini";
import { createShopDatabase, createWorkerTempDirectory } from "./shop";
import { AppClient, getAccountId, getSetupLink, password, runCliCommand, startDeployedApp } from "./team";

const getLinkSecret = (link: string) => link.split("/").at(-1);
const question = { question: "How many orders are there?" };

let app: TestApp;
let admin: AppClient;
let localThread: string;
let staleSetupLink: string;

test.beforeAll(async () => {
  const options = { files: [createShopDatabase()], dataDir: createWorkerTempDirectory() };
  const local = await TestApp.start(options);
  localThread = (await local.post<{ threadId: string }>("/api/ask", question)).threadId;
  await local.close();

  app = await startDeployedApp(options);
  staleSetupLink = getSetupLink(app);
  await app.restart();
  admin = await AppClient.redeemLink(app, getSetupLink(app), "ada");
});

test.afterAll(() => app.close());

const signIn = (visitor: AppClient, name: string, enteredPassword = password) =>
  visitor.callAction("sign-in#signIn", { email: `${name}@example.com`, password: enteredPassword });
const isSignedIn = async (visitor: AppClient) => (await visitor.sendRpc("ping")).ok;

test("the administrator inherits the threads of local mode, and set-up links become invalid", async () => {
  expect(await (await admin.fetch(`/t/${localThread}`)).text()).toContain(question.question);
  expect(staleSetupLink).not.toBe(getSetupLink(app));
  for (const link of [staleSetupLink, getSetupLink(app)]) {
    await expect(AppClient.redeemLink(app, link, "eve")).rejects.toThrow("used or has expired");
  }
});

test("an invitation works once, even when it is opened twice at the same moment", async () => {
  const link = await admin.callActionOrThrow("people#inviteUser", {
    email: "Ivy@example.com",
    role: "member",
    sources: [],
  });
  const attempts = await Promise.allSettled([
    AppClient.redeemLink(app, link, "ivy"),
    AppClient.redeemLink(app, link, "ivy"),
  ]);
  expect(attempts.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
});

test("the latest invitation of an address decides its databases, and People shows them", async () => {
  const { shop } = await admin.getSourceKeys();
  const form = { email: "una@example.com", role: "member" };
  const getPeoplePage = async () => (await admin.fetch("/settings/people")).text();
  await admin.callActionOrThrow("people#inviteUser", { ...form, sources: [shop] });
  expect(await getPeoplePage()).toContain("has not joined yet · May also use shop");
  const link = await admin.callActionOrThrow("people#inviteUser", { ...form, sources: [] });
  expect(await getPeoplePage()).not.toContain("May also use shop");
  expect((await admin.callAction("people#inviteUser", { ...form, sources: ["unknown"] })).error.code).toBe("not_found");
  expect(await (await AppClient.redeemLink(app, link, "una")).getSourceKeys()).toEqual({});
});

test("changing a password revokes the account's reset link", async () => {
  const pia = await admin.inviteMember("pia");
  const link = await admin.callActionOrThrow("people#issueResetLink", getAccountId(app, "pia"));
  await pia.callActionOrThrow("sign-in#changePassword", { current: password, password: "another horse" });
  await expect(AppClient.redeemLink(app, link, "pia")).rejects.toThrow("used or has expired");
});

test("a second administrator cannot remove or reset the first, and demotion invalidates their invitations", async () => {
  const max = await admin.inviteMember("max");
  await admin.callActionOrThrow("people#changeRole", { id: getAccountId(app, "max"), role: "admin" });
  for (const name of ["people#deleteUserAccount", "people#issueResetLink"]) {
    expect((await max.callAction(name, getAccountId(app, "ada"))).error.code).toBe("forbidden");
  }
  const link = await max.callActionOrThrow("people#inviteUser", {
    email: "spare@example.com",
    role: "admin",
    sources: [],
  });
  await admin.callActionOrThrow("people#changeRole", { id: getAccountId(app, "max"), role: "member" });
  await expect(AppClient.redeemLink(app, link, "spare")).rejects.toThrow("used or has expired");
});

test("a member uses only what is granted, and so do their tokens", async () => {
  const mia = await admin.inviteMember("mia");
  const token = await mia.createTokenClient(["mcp.sql"]);
  const { shop } = await admin.getSourceKeys();
  const grant = { key: shop, grantee: getAccountId(app, "mia"), granted: true };
  expect(JSON.stringify(await token.callTool("list_tables"))).not.toMatch(/shop|orders/);
  expect(await (await mia.fetch("/")).text()).toContain("Nothing has been shared with you yet");
  expect((await mia.callAction("access#updateGrant", grant)).error.code).toBe("not_found");

  await admin.callActionOrThrow("access#updateGrant", grant);
  expect(await token.getSourceKeys()).toEqual({ shop });
  await admin.callActionOrThrow("access#updateGrant", { ...grant, granted: false });
  expect(await token.getSourceKeys()).toEqual({});
  expect(
    (await mia.callAction("tokens#issueApiToken", { name: "x", scopes: ["mcp.write"], sources: [] })).error.code,
  ).toBe("forbidden");
});

test("a running answer gets no more rows once its grant, token or account is revoked", async () => {
  const gemini = await FakeGemini.start();
  const hosted = await startDeployedApp({ files: [createShopDatabase()], env: gemini.env });
  try {
    const ada = await AppClient.redeemLink(hosted, getSetupLink(hosted), "ada");
    const { shop } = await ada.getSourceKeys();
    const revocations = {
      grant: (id: string) => ada.callActionOrThrow("access#updateGrant", { key: shop, grantee: id, granted: false }),
      token: (_id: string, secret: string) => runCliCommand(hosted, "token", "revoke", secret),
      account: (id: string) => ada.callActionOrThrow("people#deleteUserAccount", id),
    };
    for (const [name, revokeAccess] of Object.entries(revocations)) {
      const member = await ada.inviteMember(name, [shop]);
      const secret = await member.callActionOrThrow("tokens#issueApiToken", { name, scopes: ["ask"], sources: [shop] });
      expect(await (await ada.fetch("/settings/tokens")).text()).toContain("Some of its owner");
      const modelLatch = createLatch();
      gemini.setScript({ text: [modelLatch.opened], sql: "SELECT * FROM orders" }, { text: "I cannot." });
      const pendingResponse = AppClient.withToken(hosted, secret).post("/api/ask", question);
      await expect.poll(() => gemini.requests.length).toBe(1);
      await revokeAccess(getAccountId(hosted, name), secret);
      modelLatch.open();
      expect((await (await pendingResponse).json()).results).toEqual([]);
      // Removing an account deletes its threads, which stops the run before a second model call.
      const expectedResults = name === "account" ? undefined : [expect.stringContaining("Your access changed")];
      expect(gemini.requests[1]?.results).toEqual(expectedResults);
    }
  } finally {
    gemini.close();
    await hosted.close();
  }
});

test("a share is a snapshot, requires database access to continue, and is deleted with its thread", async () => {
  const { threadId } = await (await admin.post("/api/ask", question)).json();
  const { links } = await admin.callActionOrThrow("s#createShareLink", {
    target: { kind: "thread", id: threadId },
    audience: "members",
  });
  await admin.post("/api/ask", { question: "List the orders", threadId });

  const sam = await admin.inviteMember("sam");
  const page = await (await sam.fetch(links[0].url)).text();
  expect(page).toContain(question.question);
  expect(page).not.toContain("List the orders");
  expect((await sam.callAction("s#continueSharedThread", links[0].token)).error.code).toBe("forbidden");

  await admin.callActionOrThrow("(app)#setThreadDeleted", { threadId, deleted: true });
  expect((await sam.fetch(links[0].url)).status).toBe(404);
});

test("a reset link sets the password and revokes existing sessions, and the CLI can issue one", async () => {
  const rita = await admin.inviteMember("rita");
  const link = await admin.callActionOrThrow("people#issueResetLink", getAccountId(app, "rita"));
  const form = { name: "", email: "rita@example.com", password: "another horse" };
  await new AppClient(app).callActionOrThrow("sign-in#redeemAccountLink", { ...form, secret: getLinkSecret(link) });
  expect(await isSignedIn(rita)).toBe(false);
  expect((await signIn(rita, "rita")).error.code).toBe("unauthorized");
  await signIn(rita, "rita", form.password);

  await rita.callActionOrThrow("sign-in#changePassword", { current: form.password, password });
  expect(await isSignedIn(rita)).toBe(true);
  const copiedCookie = new AppClient(app, { ...rita.headers });
  await rita.callActionOrThrow("sign-in#signOut");
  expect(await isSignedIn(copiedCookie)).toBe(false);

  admin = await AppClient.redeemLink(app, await runCliCommand(app, "reset-password"), "ada");
  expect((await admin.fetch("/settings/people")).status).toBe(200);
});

test("sign-in is rate-limited after ten wrong passwords, regardless of X-Forwarded-For", async () => {
  const attempts = Array.from({ length: 11 }, (_, n) =>
    signIn(new AppClient(app, { "x-forwarded-for": `192.0.2.${n}` }), "nobody"),
  );
  const codes = (await Promise.all(attempts)).map(({ error }) => error.code);
  expect(codes.sort()).toEqual(["rate_limited", ...Array(10).fill("unauthorized")]);
});
