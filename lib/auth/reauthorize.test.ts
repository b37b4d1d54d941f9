import { afterAll, expect, test, vi } from "vitest";
import { launchEnvVariable } from "@/core/contract/launch";
import { closeMcpConnection, getMcpConnection } from "@/lib/mcp/connection";
import { startImport } from "@/lib/sources/files/imports";
import { removeSource } from "@/lib/sources/files/sources";
import { receiveUpload } from "@/lib/sources/files/uploads";
import { createTempDirectory, makeDatabase } from "@/test/temp-files";
import { issuerGrantee, jwtPrefix, localActor } from "./actor";
import { listAccountSourceKeys, listIssuerSourceKeys, setGrant } from "./grants";
import { reauthorizeActor } from "./reauthorize";

Object.assign(process.env, {
  ASKLITE_DATA_DIR: createTempDirectory(),
  ASKLITE_PUBLIC_URL: "https://ask.example.test",
  [launchEnvVariable]: JSON.stringify({ files: [makeDatabase("")] }),
});
afterAll(closeMcpConnection);

const getAdminActor = async () => ({ ...localActor, sources: await listAccountSourceKeys(localActor) });

test("reauthorization makes no tool call", async () => {
  const actor = await getAdminActor();
  using callTool = vi.spyOn((await getMcpConnection()).client, "callTool");
  await reauthorizeActor(actor);
  expect(callTool).not.toHaveBeenCalled();
});

test("reauthorization fails after a grant is revoked", async () => {
  const [key] = (await getAdminActor()).sources;
  await setGrant(localActor, key, issuerGrantee, true);
  const actor = { id: `${jwtPrefix}ada`, role: "member", sources: await listIssuerSourceKeys() } as const;
  await reauthorizeActor(actor);
  await setGrant(localActor, key, issuerGrantee, false);
  await expect(reauthorizeActor(actor)).rejects.toMatchObject({ code: "forbidden" });
});

test("reauthorization fails after a source is removed", async () => {
  const uploader = await getAdminActor();
  const request = new Request("http://127.0.0.1/", { method: "POST", body: "n\n1\n" });
  const files = [{ name: "counts.csv", id: await receiveUpload(uploader, request) }];
  const { events } = await startImport(uploader, { options: {}, files });
  const [{ key }] = (await Array.fromAsync(events)).at(-1).imported.sources;
  const actor = await getAdminActor();
  await removeSource(actor, key);
  await expect(reauthorizeActor(actor)).rejects.toMatchObject({ code: "forbidden" });
});
