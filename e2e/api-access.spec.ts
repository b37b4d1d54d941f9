import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { Client, ClientCredentialsProvider, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { expect, test } from "@playwright/test";
import { generateKeyPair, UnsecuredJWT } from "jose";
import { toolSpecs } from "../core/contract/tools";
import { statelessRevision } from "../test/mcp-revision";
import { findDescendantPids } from "../test/processes";
import type { TestApp } from "./app";
import { startIssuer } from "./issuer";
import { createShopDatabase } from "./shop";
import { AppClient, getSetupLink, runCliCommand, startDeployedApp } from "./team";

const listedOrigin = "https://app.example";
const requestsPerMinute = 60;

let app: TestApp;
let admin: AppClient;
let issuer: Awaited<ReturnType<typeof startIssuer>>;
let tokenBeforeAccounts: string;

test.beforeAll(async () => {
  issuer = await startIssuer();
  const env = {
    ASKLITE_JWT_ISSUER: issuer.url,
    ASKLITE_CORS_ORIGINS: listedOrigin,
    ASKLITE_REQUESTS_PER_MINUTE: String(requestsPerMinute),
  };
  app = await startDeployedApp({
    files: [createShopDatabase(), createShopDatabase("payroll.db")],
    args: ["--allow-writes"],
    env,
  });
  tokenBeforeAccounts = await runCliCommand(app, "token", "create", "--scope", "mcp.sql", "--database", "shop");
  admin = await AppClient.redeemLink(app, getSetupLink(app), "ada");
  await admin.callActionOrThrow("access#updateGrant", {
    key: (await admin.getSourceKeys()).shop,
    grantee: "issuer",
    granted: true,
  });
});

test.afterAll(async () => {
  await app.close();
  issuer.close();
});

async function connectClient(options, mode = "auto"): Promise<Client> {
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  await client.connect(new StreamableHTTPClientTransport(new URL("/api/mcp", app.url), options));
  return client;
}

test("a CLI token is stored hashed, is limited to its database, and fails after revocation", async () => {
  const token = AppClient.withToken(app, tokenBeforeAccounts);
  expect(Object.keys(await token.getSourceKeys())).toEqual(["shop"]);
  expect((await token.callTool("list_tables", { database: "payroll" })).error.code).toBe("unknown_database");
  expect(JSON.stringify(await token.callTool("db_path"))).not.toContain(".db");

  for (const name of readdirSync(app.dataDir)) {
    const stats = statSync(join(app.dataDir, name));
    expect(stats.mode & 0o077, name).toBe(0);
    if (stats.isFile()) expect(readFileSync(join(app.dataDir, name)).includes(tokenBeforeAccounts), name).toBe(false);
  }

  await runCliCommand(app, "token", "revoke", (await runCliCommand(app, "token", "list")).split("\t")[0]);
  expect((await token.sendRpc("ping")).status).toBe(401);
});

test("a token lists and calls the tools of its scopes, and never an internal one", async () => {
  const specs = Object.entries(toolSpecs);
  for (const scope of ["mcp.search", "mcp.sql", "mcp.write"]) {
    const token = await admin.createTokenClient([scope]);
    const { result } = await (await token.sendRpc("tools/list")).json();
    const expectedTools = specs.filter(([, { access }]) => access === scope).map(([name]) => name);
    expect(result.tools.map(({ name }) => name).sort()).toEqual(expectedTools.sort());

    for (const [name, { access }] of specs.filter(([, { access }]) => access !== scope)) {
      const response = await token.sendRpc("tools/call", { name });
      if (access === "internal") expect((await response.json()).error.message).toContain("No tool named");
      else expect(response.status, name).toBe(403);
    }
  }
});

test("a token for one database cannot read its owner's threads about another", async () => {
  const { threadId } = await (
    await admin.post("/api/ask", { question: "List the orders", database: "payroll" })
  ).json();
  const token = await admin.createTokenClient(["ask"], [(await admin.getSourceKeys()).shop]);
  expect(await (await token.fetch(`/api/chat/${threadId}/stream`)).text()).not.toContain("Timbuktu");
  expect((await token.post("/api/ask", { question: "How many orders are there?", threadId })).ok).toBe(false);
});

for (const [revision, mode] of [
  ["2025-11-25", "legacy"],
  [statelessRevision, "auto"],
]) {
  test(`an MCP client of ${revision} lists and calls tools, and its cancellation stops the query`, async () => {
    const client = await connectClient(
      { requestInit: { headers: (await admin.createTokenClient(["mcp.sql"])).headers } },
      mode,
    );
    expect([client.getNegotiatedProtocolVersion(), client.getServerVersion().name]).toEqual([revision, "asklite"]);
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain("run_select");
    const runSelect = (sql: string, options?) =>
      client.callTool({ name: "run_select", arguments: { database: "shop", sql } }, options);
    expect((await runSelect("SELECT 1")).structuredContent.rows).toEqual([[1]]);

    const runners = findDescendantPids(app.pid, "runner.js");
    const infiniteQuery = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n";
    await expect(runSelect(infiniteQuery, { timeout: 500 })).rejects.toThrow();
    await expect
      .poll(() => findDescendantPids(app.pid, "runner.js"), { timeout: 15_000 })
      .not.toEqual(expect.arrayContaining(runners));
    await client.close();
  });
}

test("a stateless call is refused when its headers and body disagree, or its revision is unknown", async () => {
  const token = await admin.createTokenClient(["mcp.sql"]);
  const callPing = async (revision: string, nameInHeader: string) => {
    const _meta = {
      "io.modelcontextprotocol/protocolVersion": revision,
      "io.modelcontextprotocol/clientCapabilities": {},
    };
    const message = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "ping", _meta } };
    const headers = { "mcp-protocol-version": revision, "mcp-method": "tools/call", "mcp-name": nameInHeader };
    const response = await token.post("/api/mcp", message, headers);
    return [response.status, (await response.json()).error?.code];
  };
  expect(await callPing(statelessRevision, "ping")).toEqual([200, undefined]);
  expect(await callPing(statelessRevision, "db_path")).toEqual([400, -32020]);
  expect(await callPing("2099-01-01", "ping")).toEqual([400, -32022]);
});

test("a missing scope gets 403 with a WWW-Authenticate challenge that names it", async () => {
  const token = await admin.createTokenClient(["mcp.search"]);
  const response = await token.sendRpc("tools/call", { name: "run_select", arguments: { sql: "SELECT 1" } });
  expect(response.status).toBe(403);
  expect(response.headers.get("www-authenticate")).toContain('error="insufficient_scope", scope="mcp.sql"');
});

test("a malformed body and an unknown tool get JSON-RPC errors", async () => {
  const token = await admin.createTokenClient(["mcp.sql"]);
  const postBody = async (body: string) => {
    const response = await token.fetch("/api/mcp", { method: "POST", body });
    return [response.status, (await response.json()).error.code];
  };
  expect(await postBody("{oops")).toEqual([400, -32700]);
  expect(await postBody('[{"jsonrpc": "2.0", "id": 1, "method": "ping"}]')).toEqual([400, -32600]);
  expect(await postBody('{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "x"}}')).toEqual([
    200, -32602,
  ]);
});

test("an MCP client discovers the issuer, and its JWT is limited to the issuer's grants", async () => {
  const { client_id: clientId, client_secret: clientSecret } = issuer.client;
  const client = await connectClient({
    authProvider: new ClientCredentialsProvider({
      clientId,
      clientSecret,
      expectedIssuer: issuer.url,
      scope: "mcp.sql",
    }),
  });
  const { structuredContent } = await client.callTool({ name: "db_path" });
  expect(structuredContent.databases.map(({ id }) => id)).toEqual(["shop"]);
  await client.close();

  const searcher = AppClient.withToken(app, await issuer.issue("mcp.search", app.url));
  expect((await searcher.callTool("search", { query: "Timbuktu" })).results).toHaveLength(1);
  expect((await searcher.sendRpc("tools/call", { name: "db_path" })).status).toBe(403);
});

test("a JWT with a wrong issuer, audience, expiry or signature is refused", async () => {
  const validClaims = { iss: issuer.url, aud: app.url, sub: "agent", scope: "mcp.sql", exp: Date.now() / 1000 + 600 };
  const getPingStatus = async (jwt: string) => (await AppClient.withToken(app, jwt).sendRpc("ping")).status;
  expect(await getPingStatus(await issuer.sign(validClaims))).toBe(200);
  const invalidJwts = [
    await issuer.issue("mcp.sql", "https://other.example"),
    await issuer.sign({ ...validClaims, iss: "https://other.example" }),
    await issuer.sign({ ...validClaims, exp: Date.now() / 1000 - 60 }),
    await issuer.sign({ ...validClaims, exp: undefined }),
    await issuer.sign(validClaims, (await generateKeyPair("RS256")).privateKey),
    new UnsecuredJWT(validClaims).encode(),
    "not.a.jwt",
  ];
  expect(await Promise.all(invalidJwts.map(getPingStatus))).toEqual(invalidJwts.map(() => 401));
});

test("a token over the rate limit gets 429 with Retry-After, and other tokens are unaffected", async () => {
  const [busy, idle] = [await admin.createTokenClient(["mcp.sql"]), await admin.createTokenClient(["mcp.sql"])];
  const replies = await Promise.all(Array.from({ length: requestsPerMinute + 1 }, () => busy.sendRpc("ping")));
  const rejected = replies.filter(({ ok }) => !ok);
  expect(rejected.map(({ status }) => status)).toEqual([429]);
  expect(Number(rejected[0].headers.get("retry-after"))).toBeGreaterThan(0);
  expect((await rejected[0].json()).error.hint).toContain("ASKLITE_REQUESTS_PER_MINUTE");
  expect((await idle.sendRpc("ping")).status).toBe(200);
});

test("only a listed origin may call the API, and never with the visitor's cookie", async () => {
  const createOriginClient = (origin: string, { headers }: AppClient) => new AppClient(app, { ...headers, origin });
  const token = await admin.createTokenClient(["mcp.sql"]);
  const preflight = await createOriginClient(listedOrigin, new AppClient(app)).fetch("/api/mcp", { method: "OPTIONS" });
  expect([preflight.status, preflight.headers.get("access-control-allow-origin")]).toEqual([204, listedOrigin]);
  expect(
    (await createOriginClient(listedOrigin, token).sendRpc("ping")).headers.get("access-control-allow-origin"),
  ).toBe(listedOrigin);
  expect((await createOriginClient(listedOrigin, admin).sendRpc("ping")).status).toBe(401);
  expect((await createOriginClient(listedOrigin, admin).post("/api/query", {})).status).toBe(403);
  expect((await createOriginClient("https://other.example", token).sendRpc("ping")).status).toBe(403);
});

test("an oversized body gets 413 naming ASKLITE_BODY_BYTES, with or without Content-Length", async () => {
  const body = JSON.stringify({ question: "x".repeat(2 ** 20) });
  for (const requestBody of [body, new Blob([body]).stream()]) {
    const response = await admin.fetch("/api/ask", { method: "POST", body: requestBody, duplex: "half" });
    expect([response.status, (await response.json()).error.hint]).toEqual([413, "ASKLITE_BODY_BYTES sets this limit."]);
  }
});
