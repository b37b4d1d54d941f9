import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { launchEnvVariable } from "@/core/contract/launch";
import { type Actor, localActor } from "@/lib/auth/actor";
import { listAccountSourceKeys, setGrant } from "@/lib/auth/grants";
import { createToken, findToken } from "@/lib/auth/tokens";
import { closeMcpConnection, getMcpConnection } from "@/lib/mcp/connection";
import { createShare, openShare } from "@/lib/shares/sharing";
import { listShares } from "@/lib/shares/store";
import { continueThread } from "@/lib/shares/threads";
import { createThread } from "@/lib/threads/threads";
import { createTempDirectory, makeDatabase } from "@/test/temp-files";
import { resolveSourceReplacement } from "./source-replacement";
import { summarizeSources } from "./sources";

const createDatabaseVersion = (n: number) => makeDatabase(`CREATE TABLE t AS SELECT ${n}`);
const path = createDatabaseVersion(1);
Object.assign(process.env, {
  ASKLITE_DATA_DIR: createTempDirectory(),
  [launchEnvVariable]: JSON.stringify({ files: [path] }),
});
afterAll(closeMcpConnection);

const bo: Actor = { id: "bo", role: "member" };

async function deployVersion(n: number) {
  const { transport } = await getMcpConnection();
  const stopped = new Promise((resolve) => {
    transport.onclose = resolve;
  });
  await closeMcpConnection();
  await stopped;
  renameSync(createDatabaseVersion(n), path);
  return (await summarizeSources(localActor))[0];
}

test("grants transfer to a replacement file only when an administrator confirms that it is the same database", async () => {
  const [first] = await summarizeSources(localActor);
  await setGrant(localActor, first.key, bo.id, true);
  const token = createToken(localActor, { name: "bot", scopes: ["mcp.sql"], sources: [first] });

  await deployVersion(2);
  const { key, hasReplaced } = await deployVersion(3);
  expect([first.hasReplaced, hasReplaced]).toEqual([false, true]);
  expect(await listAccountSourceKeys(bo)).toEqual([]);
  await expect(resolveSourceReplacement(bo, key, true)).rejects.toMatchObject({ code: "forbidden" });
  await resolveSourceReplacement(localActor, key, true);
  expect(await listAccountSourceKeys(bo)).toEqual([key]);
  expect(findToken(token)?.sources).toEqual([{ id: first.id, key }]);

  const other = await deployVersion(4);
  await resolveSourceReplacement(localActor, other.key, false);
  await resolveSourceReplacement(localActor, other.key, true);
  expect(await listAccountSourceKeys(bo)).toEqual([]);
  expect(await summarizeSources(localActor)).toMatchObject([{ hasReplaced: false }]);
});

test("a share link can be continued after its database is confirmed as the same", async () => {
  const target = { kind: "thread", id: "shared" } as const;
  createThread(localActor, { id: target.id, title: "Shared", source: await deployVersion(5) });
  await createShare(localActor, target, "anyone");
  const { key } = await deployVersion(6);
  await resolveSourceReplacement(localActor, key, true);
  const { snapshot } = openShare(localActor, listShares(localActor, target)[0].token);
  expect((await continueThread(localActor, snapshot)).source.key).toBe(key);
});

const getSourceDirectory = ({ key }) => join(process.env.ASKLITE_DATA_DIR, "sources", key);

function writeUndoCopy(source) {
  mkdirSync(join(getSourceDirectory(source), "undo"), { recursive: true });
  writeFileSync(join(getSourceDirectory(source), "undo", "1-copy.sqlite"), "copy");
}

test("Undo copies survive two replacements and pass to the confirmed successor", async () => {
  writeUndoCopy(await deployVersion(7));
  await deployVersion(8);
  const source = await deployVersion(9);
  await resolveSourceReplacement(localActor, source.key, true);
  expect(readFileSync(join(getSourceDirectory(source), "undo", "1-copy.sqlite"), "utf8")).toBe("copy");
});

test("Undo copies are deleted only once the file is declared a different database", async () => {
  writeUndoCopy((await summarizeSources(localActor))[0]);
  const source = await deployVersion(10);
  const retainedDirectory = join(getSourceDirectory(source), "retained-undo");
  expect(readdirSync(retainedDirectory)).toEqual(["1-copy.sqlite"]);
  await resolveSourceReplacement(localActor, source.key, false);
  expect([retainedDirectory, join(getSourceDirectory(source), "undo")].filter(existsSync)).toEqual([]);
});
