import { afterAll, expect, test } from "vitest";
import { launchEnvVariable } from "@/core/contract/launch";
import { callTool, callToolRaw, listSources } from "@/lib/mcp";
import { closeMcpConnection } from "@/lib/mcp/connection";
import { startImport } from "@/lib/sources/files/imports";
import { receiveUpload } from "@/lib/sources/files/uploads";
import { createTempDirectory, makeDatabase } from "@/test/temp-files";
import { listAccountSourceKeys, setGrant } from "./grants";

Object.assign(process.env, {
  ASKLITE_DATA_DIR: createTempDirectory(),
  ASKLITE_PUBLIC_URL: "https://ask.example.test",
  [launchEnvVariable]: JSON.stringify({ files: [makeDatabase("")] }),
});
afterAll(closeMcpConnection);

async function getMemberActor(id: string) {
  const account = { id, role: "member" } as const;
  return { ...account, sources: await listAccountSourceKeys(account) };
}

async function uploadPay(id: string) {
  const actor = await getMemberActor(id);
  const request = new Request("http://127.0.0.1/", { method: "POST", body: `note\nwages of ${id}\n` });
  const files = [{ name: "pay.csv", id: await receiveUpload(actor, request) }];
  const { events } = await startImport(actor, { options: {}, files });
  return (await Array.fromAsync(events)).at(-1).imported.sources[0];
}

const readNote = async (actor, database: string) =>
  (await callTool(actor, "run_select", { database, sql: "SELECT note FROM pay" })).rows[0][0];

test("a source id does not reveal other users' uploads, and is stable across a grant and a restart", async () => {
  const [anns, bos] = [await uploadPay("ann"), await uploadPay("bo")];
  expect([anns.id, bos.id]).toEqual(["pay", "pay"]);
  const calls = { db_path: {}, get_schema: {}, search: { query: "wages" }, describe_table: { table: "pay" } };
  for (const [tool, args] of Object.entries(calls)) {
    const reply = await callToolRaw(await getMemberActor("bo"), tool, args);
    expect([reply.isError ?? false, JSON.stringify(reply).includes("pay-2")]).toEqual([false, false]);
  }

  await setGrant(await getMemberActor("ann"), anns.key, "bo", true);
  await closeMcpConnection();
  const bo = await getMemberActor("bo");
  expect([await readNote(bo, "pay"), await readNote(bo, "pay-2")]).toEqual(["wages of bo", "wages of ann"]);
  expect(await listSources({ ...bo, sources: [anns.key] })).toMatchObject([{ id: "pay-2" }]);
  for (const [id, database] of [
    ["bo", "pay-2"],
    ["ann", "pay"],
  ]) {
    const actor = await getMemberActor(id);
    expect((await callTool(actor, "search", { query: "ann" })).results).toMatchObject([{ source: `${database}.pay` }]);
    expect(await callTool(actor, "get_schema", { database })).toMatchObject({ database });
  }
});
