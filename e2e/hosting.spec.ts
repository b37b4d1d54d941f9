import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import Database from "better-sqlite3";
import { TestApp } from "./app";
import { createLatch } from "./fake-gemini";
import { fakeApiKey } from "./fake-provider";
import { expect, test } from "./fixtures";
import { createShopDatabase, createWorkerTempDirectory } from "./shop";
import { AppClient, getSetupLink, runCliCommand, startDeployedApp } from "./team";

/** `fetch` cannot set Host. */
async function sendGetRequest(app: TestApp, path: string, headers: Record<string, string>) {
  const [response] = await once(request(app.url + path, { headers }).end(), "response");
  return { status: response.statusCode, body: await text(response), headers: response.headers };
}

test("local mode refuses a foreign Host, a foreign Origin and a proxy, on every kind of path", async ({ app }) => {
  const foreign = [{ host: "asklite.example" }, { origin: "http://localhost:1" }, { "x-forwarded-for": "127.0.0.1" }];
  for (const headers of foreign) {
    for (const path of ["/", "/api/mcp", "/icon.svg"]) {
      const { status, body } = await sendGetRequest(app, path, headers);
      expect([status, body]).toEqual([403, expect.stringContaining("ASKLITE_PUBLIC_URL")]);
    }
  }
  expect(await sendGetRequest(app, "/api/status", foreign[0])).toMatchObject({ status: 200, body: '{"ok":true}' });

  const page = await sendGetRequest(app, "/", { origin: app.url });
  const nonce = /script-src 'nonce-([^']+)' 'strict-dynamic';/.exec(page.headers["content-security-policy"])?.[1];
  expect(page.body.match(/<script[^>]*>/g)?.filter((tag) => !tag.includes(`nonce="${nonce}"`))).toEqual([]);
});

test("OAuth resource metadata is not served without an issuer", async ({ app }) => {
  expect((await fetch(`${app.url}/.well-known/oauth-protected-resource/api/mcp`)).status).toBe(404);
});

test("a missing file, a port in use, a second server and an invalid setting each exit with one message", async ({
  app,
}) => {
  const failures = [
    [{ files: ["/missing/shop.db"] }, "/missing/shop.db does not exist."],
    [{ port: Number(new URL(app.url).port) }, "is in use."],
    [{ dataDir: app.dataDir }, "Another Asklite is already serving"],
    [{ env: { ASKLITE_PUBLIC_URL: "https://ask.example", ASKLITE_DATA_DIR: "" } }, "needs ASKLITE_DATA_DIR"],
    [{ env: { ASKLITE_MODEL: "gemini" } }, "ASKLITE_MODEL: must be"],
  ] as const;
  for (const [options, message] of failures) {
    const failure = await TestApp.start(options).catch((error) => error.message);
    expect(failure.trim().split("\n").slice(1)).toEqual([expect.stringContaining(message)]);
  }
});

test("a data directory from a newer version is rejected and left unmodified", async () => {
  const dataDir = createWorkerTempDirectory();
  const path = join(dataDir, "history.sqlite");
  new Database(path).exec("PRAGMA user_version = 9999").close();
  const before = readFileSync(path);
  await expect(TestApp.start({ dataDir })).rejects.toThrow("newer version");
  await expect(runCliCommand({ dataDir } as TestApp, "backup", createWorkerTempDirectory())).rejects.toThrow(
    "newer version",
  );
  expect([readdirSync(dataDir), readFileSync(path)]).toEqual([["history.sqlite"], before]);
});

test("SIGTERM lets a running answer finish, and the log contains no API key", async ({ gemini }) => {
  const app = await startDeployedApp({ files: [createShopDatabase()], env: gemini.env });
  try {
    const token = AppClient.withToken(app, await runCliCommand(app, "token", "create", "--scope", "ask"));
    const responseLatch = createLatch();
    gemini.setScript({ text: ["Nearly", responseLatch.opened, " done."] });
    const pendingResponse = token.post("/api/ask", { question: "Anything?" });
    await expect.poll(() => gemini.requests.length).toBe(1);

    const stopped = app.stop("SIGTERM");
    await expect.poll(() => app.output).toContain("Shutting down");
    responseLatch.open();
    expect(await (await pendingResponse).json()).toMatchObject({ status: "answered", answer: "Nearly done." });
    await stopped;
    expect(app.output).toMatch(/"method":"POST","path":"\/api\/ask","status":200/);
    expect(app.output).not.toContain(fakeApiKey);
  } finally {
    await app.close();
  }
});

test("an answer still running at the shutdown timeout is stored as stopped", async ({ gemini, startApp }) => {
  const app = await startApp({ files: [createShopDatabase()], env: gemini.env });
  gemini.setScript({ text: ["So far", createLatch().opened] });
  const message = { id: "question-1", role: "user", parts: [{ type: "text", text: "Anything?" }] };
  const { body } = await new AppClient(app).post("/api/chat", { id: "interrupted", database: "shop", message });
  let streamed = "";
  for await (const chunk of body.pipeThrough(new TextDecoderStream())) {
    streamed += chunk;
    if (streamed.includes("So far")) break;
  }

  // SIGINT uses the same shutdown path as SIGTERM, with no grace period.
  await app.restart("SIGINT");
  expect(await (await fetch(`${app.url}/api/chat/interrupted/stream`)).text()).toMatch(/So far.*"status":"stopped"/s);
});

test("an upload is private until shared, and a backup restores it with accounts, grants and threads", async () => {
  const app = await startDeployedApp();
  let restored: TestApp | undefined;
  try {
    const admin = await AppClient.redeemLink(app, getSetupLink(app), "ada");
    const mia = await admin.inviteMember("mia");
    const { id } = await (
      await mia.fetch("/api/uploads", { method: "POST", body: readFileSync(createShopDatabase()) })
    ).json();
    await mia.callActionOrThrow("data#startImport", { files: [{ id, name: "shop.db" }], options: {} });
    const { shop } = await mia.getSourceKeys();
    expect(Object.keys(await admin.getSourceKeys())).toEqual(["movies", "tickets"]);
    await mia.callActionOrThrow("access#updateGrant", { key: shop, grantee: "everyone", granted: true });
    const { threadId } = await (await mia.post("/api/ask", { question: "List the orders", database: "shop" })).json();

    const dataDir = join(createWorkerTempDirectory(), "backup");
    await runCliCommand(app, "backup", dataDir);
    await expect(runCliCommand(app, "backup", dataDir)).rejects.toThrow("is not empty");
    await app.close();

    restored = await startDeployedApp({ dataDir });
    expect(getSetupLink(restored)).toBe("");
    const count = await new AppClient(restored, admin.headers).callTool("run_select", {
      database: "shop",
      sql: "SELECT count(*) FROM orders",
    });
    expect(count.rows).toEqual([[2]]);
    expect(await (await new AppClient(restored, mia.headers).fetch(`/t/${threadId}`)).text()).toContain("Timbuktu");
  } finally {
    await Promise.all([app.close(), restored?.close()]);
  }
});
