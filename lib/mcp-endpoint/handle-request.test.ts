import { expect, test } from "vitest";
import { localActor } from "@/lib/auth/actor";
import { setUpChat } from "@/test/chat-harness";
import { makeDatabase } from "@/test/temp-files";
import { handleMcpRequest } from "./handle-request";

await setUpChat({ files: [makeDatabase("CREATE TABLE t (__proto__); INSERT INTO t VALUES (1)")] });

async function sendRpc(method: string, params = {}) {
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
  const request = new Request("http://127.0.0.1/api/mcp", { method: "POST", body });
  return (await (await handleMcpRequest(request, { ...localActor, scopes: ["mcp.search"] })).json()).result;
}

test("lists only the tools of the token's scopes", async () => {
  const names = (await sendRpc("tools/list")).tools.map(({ name }) => name);
  expect(names).toContain("context_query");
  expect(names).not.toContain("run_select");
});

test("preserves a column named __proto__", async () => {
  const query = { intent: "FILTER", context_schema: { table: "t" }, retrieval_params: {}, response_constraints: {} };
  const { structuredContent } = await sendRpc("tools/call", { name: "context_query", arguments: query });
  expect(structuredContent.results.map(Object.entries)).toEqual([[["__proto__", 1]]]);
});
