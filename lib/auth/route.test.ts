import { beforeAll, expect, test, vi } from "vitest";
import { getHistoryDatabase } from "@/lib/platform/history/database";
import { createTempDirectory } from "@/test/temp-files";
import { localActor } from "./actor";
import { createRouteHandler } from "./route";
import { createToken, listTokens } from "./tokens";

beforeAll(() => {
  vi.stubEnv("ASKLITE_DATA_DIR", createTempDirectory());
  vi.stubEnv("ASKLITE_LOG_LEVEL", "silent");
});

const callHandler = (handler, headers = {}) => handler(new Request("http://localhost/", { headers }), { params: {} });

test("a request that bypassed the request filter is unauthenticated, even in local mode", async () => {
  const handler = createRouteHandler("user", () => new Response());
  expect((await callHandler(handler)).status).toBe(401);
  expect((await callHandler(handler, { "x-asklite-pass": "guess" })).status).toBe(401);
});

test("a full disk is reported as the cause, and stored data stays intact", async () => {
  const token = { name: "kept", scopes: ["ask"], sources: null };
  createToken(localActor, token);
  const history = getHistoryDatabase();
  history.pragma(`max_page_count = ${history.pragma("page_count", { simple: true })}`);

  const response = await callHandler(
    createRouteHandler("public", () => new Response(createToken(localActor, { ...token, name: "x".repeat(1e5) }))),
  );
  expect([response.status, (await response.json()).error.code]).toEqual([507, "disk_full"]);
  expect(history.pragma("integrity_check", { simple: true })).toBe("ok");
  expect(listTokens(localActor).map(({ name }) => name)).toEqual(["kept"]);
});
