import { expect, test } from "vitest";
import { askQuestion } from "@/lib/agent/ask";
import { localActor } from "@/lib/auth/actor";
import { listAccountSourceKeys, setGrant } from "@/lib/auth/grants";
import { createUser } from "@/lib/auth/users";
import { listSources } from "@/lib/mcp";
import { copyThread } from "@/lib/threads/messages";
import { setUpChat } from "@/test/chat-harness";
import { makeDatabase } from "@/test/temp-files";
import { createShare, openShare } from "./sharing";
import { listPublicShares, listShares, revokeShare } from "./store";

const schema = "CREATE TABLE orders (city TEXT); INSERT INTO orders VALUES ('Oslo')";
await setUpChat({
  files: [makeDatabase(schema), makeDatabase(schema)],
  env: { ASKLITE_PUBLIC_URL: "http://127.0.0.1:3000", ASKLITE_MODEL: "builtin" },
});
const account = { id: "mia", role: "member" } as const;
createUser({ ...account, name: "Mia", email: "mia@example.com" }, "hash");
const [first, second] = await listSources(localActor);
await setGrant(localActor, second.key, account.id, true);

async function getMember(hasFirstSource: boolean) {
  await setGrant(localActor, first.key, account.id, hasFirstSource);
  return { ...account, sources: await listAccountSourceKeys(account) };
}

async function createTarget(member, database: string) {
  const { threadId } = await askQuestion(member, { question: "orders in Oslo", database });
  return { kind: "thread", id: threadId } as const;
}

test.each([
  ["one database", first.id],
  ["all sources", "*"],
])("a thread about %s can be shared only while its grant is held", async (_name, database) => {
  const target = await createTarget(await getMember(true), database);
  for (const audience of ["anyone", "members"] as const) {
    await expect(createShare(await getMember(false), target, audience)).rejects.toMatchObject({ code: "forbidden" });
  }
  await createShare(await getMember(true), target, "anyone");
  expect(listShares(account, target)).toHaveLength(1);
});

test("a thread about all sources that began after a grant was lost can be shared", async () => {
  const member = await getMember(false);
  const target = await createTarget(member, "*");
  await createShare(member, target, "anyone");
  expect(listShares(member, target)).toHaveLength(1);
});

test("a thread with unrecorded sources requires access to every source, also after a further question", async () => {
  const member = await getMember(false);
  const messages = [{ id: "1", role: "user", parts: [{ type: "text", text: "Oslo" }] }];
  const { id } = copyThread(member, { title: "Copy", source: null, messages });
  await askQuestion(member, { question: "Oslo", threadId: id });
  await expect(createShare(member, { kind: "thread", id }, "anyone")).rejects.toMatchObject({ code: "forbidden" });
});

test("an administrator lists and revokes public links, but not links for members", async () => {
  const member = await getMember(true);
  const target = await createTarget(member, first.id);
  await createShare(member, target, "members");
  await createShare(member, target, "anyone");
  const [publicLink, membersLink] = listShares(member, target);
  expect(listPublicShares().filter(({ subjectId }) => subjectId === target.id)).toEqual([publicLink]);
  expect(() => revokeShare({ id: "otto", role: "member" }, publicLink.token)).toThrow("no such link");
  expect(() => revokeShare(localActor, membersLink.token)).toThrow("no such link");
  revokeShare(localActor, publicLink.token);
  expect(openShare(undefined, publicLink.token)).toBeUndefined();
});
