import { expect, test } from "@playwright/test";
import type { TestApp } from "./app";
import { type EntryPoint, findEntryPoints } from "./entry-points";
import { createShopDatabase } from "./shop";
import { AppClient, getAccountId, getSetupLink, startDeployedApp } from "./team";

const scopes = ["mcp.search", "mcp.sql", "mcp.write", "ask"];
const users = ["member", "other member", "administrator"];
const unauthenticatedCallers = ["stranger", "bad token", "removed member", "removed member's token"];

/**
 * The callers allowed by each access requirement. Hard-coded, so that a bug in the check cannot change the expectation.
 */
const allowedCallers = {
  public: [...unauthenticatedCallers, ...users, ...scopes],
  authenticated: [...users, ...scopes],
  user: users,
  admin: ["administrator"],
  "mcp.search": [...users, "mcp.search"],
  "mcp.sql": [...users, "mcp.sql"],
  "mcp.write": ["administrator", "mcp.write"],
  ask: [...users, "ask"],
};

const threadId = "members-thread";
const privateQuestion = "How many orders are there in Zanzibar?";

let app: TestApp;
let callers: Record<string, AppClient>;
let shopKey: string;

test.beforeAll(async () => {
  app = await startDeployedApp({
    files: [createShopDatabase()],
    env: { ASKLITE_REQUESTS_PER_MINUTE: "100000", ASKLITE_MODEL: "builtin", GEMINI_API_KEY: "model-key-canary" },
  });
  const admin = await AppClient.redeemLink(app, getSetupLink(app), "ada");
  shopKey = (await admin.getSourceKeys()).shop;
  const [member, other, removed] = [
    await admin.inviteMember("mia", [shopKey]),
    await admin.inviteMember("otto"),
    await admin.inviteMember("rex"),
  ];
  callers = {
    stranger: new AppClient(app),
    "bad token": AppClient.withToken(app, "asklite_wrong"),
    "removed member": removed,
    "removed member's token": await removed.createTokenClient(["ask", "mcp.sql", "mcp.search"]),
    member,
    "other member": other,
    administrator: admin,
  };
  for (const scope of scopes) callers[scope] = await admin.createTokenClient([scope]);
  await admin.callActionOrThrow("people#deleteUserAccount", getAccountId(app, "rex"));

  const message = { id: "question-1", role: "user", parts: [{ type: "text", text: privateQuestion }] };
  await (await member.post("/api/chat", { id: threadId, database: "shop", message })).text();
});

test.afterAll(() => app.close());

/** Returns the result of the access check for `caller`. The input is invalid, so no state changes. */
async function getAccessResult(caller: AppClient, entry: EntryPoint): Promise<string> {
  if (entry.kind === "action") {
    return /"code":"(unauthorized|forbidden)"/.exec(await caller.postAction(entry, 0.5))?.[1] ?? "admitted";
  }
  const body = entry.method === "GET" ? undefined : "0.5";
  const response = await caller.fetch(entry.path.replace(/\[+[^\]]+\]+/g, "missing-id"), {
    method: entry.method,
    body,
  });
  await response.arrayBuffer();
  if (response.status === 401 || response.headers.get("location")?.startsWith("/sign-in")) return "unauthorized";
  if (response.status === 403) return "forbidden";
  return entry.kind === "page" && response.status === 404 ? "hidden" : "admitted";
}

function getExpectedResult(name: string, { kind, requirement = "", path, method }: EntryPoint): string {
  if (name === "ask" && method === "POST" && path === "/api/mcp") return "forbidden";
  const isAllowed = allowedCallers[requirement].includes(name);
  if (!isAllowed && unauthenticatedCallers.includes(name)) return "unauthorized";
  // A forbidden page responds with 404.
  if (kind === "page") return isAllowed ? (path.includes("[") ? "admitted|hidden" : "admitted") : "hidden";
  return isAllowed && path !== "/api/refused" ? "admitted" : "forbidden";
}

test("every entry point declares an access requirement, and only the listed ones allow anonymous callers", () => {
  const entries = findEntryPoints();
  expect(entries.filter(({ requirement = "" }) => !(requirement in allowedCallers)).map(({ name }) => name)).toEqual(
    [],
  );
  const publicEntryNames = entries.filter(({ requirement }) => requirement === "public").map(({ name }) => name);
  expect(publicEntryNames.sort()).toEqual([
    "/join/[token]",
    "/s/[token]",
    "/sign-in",
    "GET /.well-known/oauth-protected-resource/[[...resource]]",
    "GET /api/auth/callback/oidc",
    "GET /api/refused",
    "GET /api/status",
    "sign-in#redeemAccountLink",
    "sign-in#signIn",
    "sign-in#signInWithProvider",
  ]);
});

test("each route, page and action allows exactly the callers that meet its access requirement", async () => {
  const mismatches: string[] = [];
  for (const entry of findEntryPoints()) {
    const attempts = Object.entries(callers).map(async ([name, caller]) => {
      const actual = await getAccessResult(caller, entry);
      if (!getExpectedResult(name, entry).split("|").includes(actual))
        mismatches.push(`${entry.name} as ${name}: ${actual}`);
    });
    await Promise.all(attempts);
  }
  expect(mismatches).toEqual([]);
});

test("no entry point shows or changes a member's thread for anyone else, or shows a database not granted", async () => {
  const target = { kind: "thread", id: threadId };
  const thread = {
    ...target,
    threadId,
    target,
    audience: "anyone",
    title: "Taken",
    pinned: true,
    before: "question-1",
  };
  const source = { database: "shop", source: "shop", key: shopKey, table: "orders", sql: "SELECT * FROM orders" };
  const input = { ...thread, ...source, question: "List the orders", query: "Zanzibar", format: "csv" };

  async function fetchResponseText(entry: EntryPoint, caller: AppClient): Promise<string> {
    if (entry.kind === "action") {
      return (
        await Promise.all([threadId, "shop", input].map((argument) => caller.postAction(entry, argument)))
      ).join();
    }
    const path = entry.path.replace(/\[+[^\]]+\]+/g, /\/(t|chat|threads)\//.test(entry.path) ? threadId : "shop");
    const body = entry.method === "GET" ? undefined : JSON.stringify(input);
    return (await caller.fetch(path, { method: entry.method, body })).text();
  }

  // One at a time, with the actions last: an administrator's may remove the database.
  async function collectResponses(caller: AppClient): Promise<[string, string][]> {
    const responses: [string, string][] = [];
    for (const entry of findEntryPoints()) responses.push([entry.name, await fetchResponseText(entry, caller)]);
    return responses;
  }
  const findMatchingEntries = (responses: [string, string][], text: RegExp) =>
    responses.filter(([, reply]) => text.test(reply)).map(([name]) => name);

  expect(
    findMatchingEntries(await collectResponses(callers["other member"]), /are there in Zanzibar|Timbuktu|ship_city/),
  ).toEqual([]);
  // The same calls do find the data when their sender may see it.
  const adminResponses = await collectResponses(callers.administrator);
  expect(findMatchingEntries(adminResponses, /Timbuktu/)).toContain("POST /api/query");
  expect(findMatchingEntries(adminResponses, /are there in Zanzibar|model-key-canary/)).toEqual([]);
  const page = await (await callers.member.fetch(`/t/${threadId}`)).text();
  expect(page).toContain(privateQuestion);
  expect(page).not.toContain("Taken");
});
