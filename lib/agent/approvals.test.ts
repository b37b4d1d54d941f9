import { generateId } from "ai";
import Database from "better-sqlite3";
import { beforeEach, expect, test } from "vitest";
import { localActor } from "@/lib/auth/actor";
import { getWriteRecord } from "@/lib/threads/message-parts";
import { listMessages } from "@/lib/threads/messages";
import { findThread, getThread } from "@/lib/threads/threads";
import { setUpChat } from "@/test/chat-harness";
import { makeDatabase } from "@/test/temp-files";
import { approveWrite, canUndoWrite, rejectWrite, undoWrite } from "./approvals";
import { askQuestion } from "./ask";
import { runEditorSql } from "./editor";

const path = makeDatabase("CREATE TABLE stock (item TEXT, amount INTEGER)");
const gemini = await setUpChat({ files: [path], allowWrites: true });
const outside = new Database(path);
const getTotalAmount = () => outside.prepare("SELECT sum(amount) FROM stock").pluck().get();
const addOne = "UPDATE stock SET amount = amount + 1";
const member = { id: "member", role: "member" } as const;

beforeEach(() => {
  outside.exec("DELETE FROM stock; INSERT INTO stock VALUES ('nut', 10), ('bolt', 20)");
});

const submitEditorSql = (sql: string, threadId = generateId(), actor = localActor) =>
  runEditorSql(actor, { threadId, sql }, new AbortController().signal);

function findProposal(threadId: string) {
  const message = listMessages(getThread(localActor, threadId)).messages.at(-1);
  const part = message.parts.findLast((candidate) => candidate.type === "tool-run_exec");
  return { address: { threadId, messageId: message.id, toolCallId: part.toolCallId }, ...getWriteRecord(part) };
}

async function askForWrite(sql: string) {
  const threadId = generateId();
  await submitEditorSql(sql, threadId);
  return findProposal(threadId);
}

test("a model's write waits for approval, runs once, and can be undone", async () => {
  gemini.setScript({ calls: [{ name: "run_exec", args: { sql: addOne } }] }, { text: "It ran." });
  const { threadId, status, answer } = await askQuestion(localActor, { question: "Add one to each" });
  expect([status, getTotalAmount(), gemini.requests.length]).toEqual(["needs_approval", 30, 1]);
  expect(answer).toContain(`/t/${threadId}`);

  const { address, effect } = findProposal(threadId);
  const clicks = await Promise.all([1, 2].map(() => approveWrite(localActor, address, effect)));
  expect(clicks.map(({ problem }) => problem?.code)).toEqual([undefined, "conflict"]);
  expect([getTotalAmount(), await canUndoWrite(localActor, address)]).toEqual([32, true]);

  await undoWrite(localActor, address);
  expect((await approveWrite(localActor, address, effect)).problem).toBeDefined();
  expect(getTotalAmount()).toBe(30);

  await askQuestion(localActor, { question: "Did it work?", threadId });
  expect(JSON.stringify(gemini.requests[1].body)).toContain("the person undid it");
});

test("a rejected write can never run", async () => {
  const { address, effect } = await askForWrite(addOne);
  expect(rejectWrite(localActor, address).message.metadata.status).toBe("answered");
  await approveWrite(localActor, address, effect);
  expect([findProposal(address.threadId).state, getTotalAmount()]).toEqual(["rejected", 30]);
});

test("a write whose affected row count has changed is rolled back and proposed again", async () => {
  const { address, effect } = await askForWrite(addOne);
  outside.exec("INSERT INTO stock VALUES ('pin', 0)");
  expect((await approveWrite(localActor, address, effect)).problem.code).toBe("conflict");
  const again = findProposal(address.threadId);
  expect([again.state, again.effect.rows_changed, getTotalAmount()]).toEqual(["proposed", 3, 30]);

  await approveWrite(localActor, address, again.effect);
  expect(getTotalAmount()).toBe(33);
});

test("Undo is refused once something else has changed the database", async () => {
  const { address, effect } = await askForWrite(addOne);
  await approveWrite(localActor, address, effect);
  outside.exec("INSERT INTO stock VALUES ('pin', 100)");
  expect(await canUndoWrite(localActor, address)).toBe(false);
  await expect(undoWrite(localActor, address)).rejects.toMatchObject({ code: "conflict" });
  expect(getTotalAmount()).toBe(132);
});

test("a member is offered no write, and can neither propose nor approve one", async () => {
  gemini.setScript({ text: "I cannot." });
  await askQuestion(member, { question: "Add one to each" });
  expect(gemini.requests[0].toolNames).not.toContain("run_exec");
  await expect(submitEditorSql(addOne, generateId(), member)).rejects.toMatchObject({ code: "forbidden" });
  const { address, effect } = await askForWrite(addOne);
  await expect(approveWrite(member, address, effect)).rejects.toMatchObject({ code: "forbidden" });
});

test("editor SQL calls no model, is context for later questions, and appends nothing on failure", async () => {
  const threadId = generateId();
  gemini.setScript({ text: "Bolts." });
  await expect(submitEditorSql("SELECT itme FROM stock", threadId)).rejects.toThrow(/itme/);
  expect(findThread(localActor, threadId)).toBeUndefined();

  await submitEditorSql("SELECT item FROM stock WHERE amount > 15", threadId);
  await askQuestion(localActor, { question: "Which is that?", threadId });
  expect(gemini.requests).toHaveLength(1);
  expect(JSON.stringify(gemini.requests[0].body.contents)).toMatch(/amount > 15.*bolt/);
});
