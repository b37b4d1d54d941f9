import { generateId, readUIMessageStream } from "ai";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createLatch } from "@/e2e/fake-gemini";
import { localActor } from "@/lib/auth/actor";
import { deleteUser } from "@/lib/auth/users";
import { createShare } from "@/lib/shares/sharing";
import { listShares } from "@/lib/shares/store";
import { applyChunk, createEmptyAnswer } from "@/lib/threads/apply-chunk";
import { renderMarkdown } from "@/lib/threads/markdown";
import { getMessageText } from "@/lib/threads/message-parts";
import { listMessages } from "@/lib/threads/messages";
import { type AgentRun, finishRuns } from "@/lib/threads/runs";
import { getThread } from "@/lib/threads/threads";
import { readUntil, setUpChat } from "@/test/chat-harness";
import { findDescendantPids } from "@/test/processes";
import { makeDatabase } from "@/test/temp-files";
import { askQuestion } from "./ask";
import { MessageBuilder } from "./message-builder";
import { readThread } from "./read-thread";
import { startRun } from "./start-run";

const gemini = await setUpChat({ files: [makeDatabase("CREATE TABLE t (n); INSERT INTO t VALUES (7)")] });

const endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n";
const startTestRun = (text: string, overrides = {}) =>
  startRun(localActor, { threadId: generateId(), text, ...overrides });
const getStoredMessages = (threadId: string) => listMessages(getThread(localActor, threadId)).messages;
const getStoredTexts = (threadId: string) =>
  getStoredMessages(threadId).flatMap(({ parts }) => parts.flatMap((part) => part.text ?? []));

async function readAllChunks(run: AgentRun) {
  let last: unknown;
  for await (const message of readUIMessageStream({ stream: run.createStream() })) last = message;
  return last;
}

async function expectNextQuestionToWork(threadId: string) {
  gemini.setScript({ sql: "SELECT n FROM t" }, { text: "Seven." });
  expect(await askQuestion(localActor, { question: "Next", threadId })).toMatchObject({ results: [{ rows: [[7]] }] });
}

test("a run streams rows before the second model call returns, survives a disconnect, and can be resumed", async () => {
  const { opened, open } = createLatch();
  gemini.setScript({ sql: "SELECT n FROM t" }, { text: [opened, "It is ", "7."] });
  const run = await startTestRun("What is n?");
  expect((await readUntil(run.createStream(), "tool-output-available")).at(-1)).toMatchObject({
    output: { rows: [[7]] },
  });
  expect(readThread(run.thread).messages[1].metadata.status).toBe("running");

  const during = readAllChunks(run);
  open();
  expect(await during).toMatchObject({ id: run.placeholder.id, metadata: { status: "answered" } });
  expect((await during).parts.at(-1)).toMatchObject({ text: "It is 7." });
  expect(getStoredTexts(run.thread.id)).toEqual(["What is n?", "It is 7."]);
});

test("Stop keeps the partial answer", async () => {
  gemini.setScript({ text: ["So far", createLatch().opened] });
  const run = await startTestRun("Talk");
  await readUntil(run.createStream(), "text-delta");
  await run.stop();
  expect(getStoredMessages(run.thread.id)[1].metadata.status).toBe("stopped");
  expect(getStoredTexts(run.thread.id)).toEqual(["Talk", "So far"]);
});

test("Stop during a query leaves the thread usable", async () => {
  gemini.setScript({ sql: endless });
  const run = await startTestRun("Count for ever");
  await readUntil(run.createStream(), "tool-input-available");
  await run.stop();
  expect(getStoredMessages(run.thread.id)[1].parts.at(-1)).toMatchObject({ output: { error: { code: "cancelled" } } });
  await expectNextQuestionToWork(run.thread.id);
});

test("a question asked immediately after the MCP server is killed is answered", async () => {
  gemini.setScript({ text: "Hello." });
  const { threadId } = await askQuestion(localActor, { question: "Hello" });
  process.kill(findDescendantPids(process.pid, "mcp-server.js")[0], "SIGKILL");
  await expectNextQuestionToWork(threadId);
});

test("tool calls with a duplicate provider id get distinct ids", () => {
  const draft = new MessageBuilder();
  for (const output of ["first", "second"]) {
    draft.startCall({ toolCallId: "call_0", toolName: "run_select", input: {} });
    draft.setOutput("call_0", output);
  }
  expect(draft.calls.map(({ output }) => output)).toEqual(["first", "second"]);
  expect(draft.calls[0].toolCallId).not.toBe(draft.calls[1].toolCallId);
});

test("two tabs get one run at a time, and neither overwrites the other", async () => {
  const { opened, open } = createLatch();
  gemini.setScript({ text: [opened, "A1"] }, { text: "A2" }, { text: "A3" });
  const threadId = generateId();
  const both = await Promise.allSettled([
    startTestRun("Q1", { threadId, id: "q1" }),
    startTestRun("Q2", { threadId, id: "q2" }),
  ]);
  expect(both[1]).toMatchObject({ status: "rejected", reason: { code: "conflict" } });
  open();
  await both[0].value.answer;
  await (await startTestRun("Q2", { threadId, id: "q2" })).answer;

  await expect(startTestRun("Q1 again", { threadId, id: "q1" })).rejects.toMatchObject({ code: "conflict" });
  expect(getStoredTexts(threadId)).toEqual(["Q1", "A1", "Q2", "A2"]);

  await (await startTestRun("Q1 edited", { threadId, id: "q1", lastQuestionId: "q2" })).answer;
  expect(getStoredTexts(threadId)).toEqual(["Q1 edited", "A3"]);
  expect(getThread(localActor, threadId).title).toBe("Q1 edited");
});

test("two accounts can use the same thread id in isolation", async () => {
  const { opened, open } = createLatch();
  gemini.setScript({ text: ["Mine", opened] }, { text: "Theirs" });
  const ownRun = await startTestRun("Hello", { threadId: "chat" });
  await readUntil(ownRun.createStream(), "text-delta");
  const stranger = { id: "stranger", role: "admin" } as const;
  const otherRun = await startRun(stranger, { threadId: "chat", text: "Hi" });
  await otherRun.answer;
  open();
  await ownRun.answer;
  expect(JSON.stringify(gemini.requests[1].body.contents)).not.toContain("Hello");
  expect(getStoredTexts("chat")).toEqual(["Hello", "Mine"]);
  expect(listMessages(otherRun.thread).messages.map(getMessageText)).toEqual(["Hi", "Theirs"]);

  await createShare(localActor, { kind: "thread", id: "chat" }, "anyone");
  deleteUser(localActor, stranger.id);
  expect(listShares(localActor, { kind: "thread", id: "chat" })).toHaveLength(1);
});

test("a model's Markdown is rendered while streaming, for any chunk boundaries", async () => {
  const pieces = ["**", "Oslo", " ", "\n", "- ", "`", "|", "😀", "<b>", "# "];
  const property = fc.property(fc.array(fc.constantFrom(...pieces), { minLength: 1 }), (deltas) => {
    let visibleAnswer = createEmptyAnswer();
    const draft = new MessageBuilder((chunk) => {
      visibleAnswer = applyChunk(visibleAnswer, JSON.parse(JSON.stringify(chunk)));
    }, true);
    for (const delta of deltas) draft.appendText(delta);
    draft.close();
    expect(visibleAnswer.parts[0].html).toBe(renderMarkdown(deltas.join("")));
  });
  await fc.assert(property, { seed: 3 });
});

test("consecutive deltas are rendered in one batch before the answer ends", async () => {
  const rendered = [];
  const draft = new MessageBuilder((chunk) => chunk.type === "data-html" && rendered.push(chunk), true);
  for (let piece = 0; piece < 1_000; piece += 1) draft.appendText("a");
  await expect.poll(() => draft.parts[0].html).toBe(renderMarkdown("a".repeat(1_000)));
  expect(rendered).toHaveLength(2);
});

test("an AI SDK client receives a failure as an error", async () => {
  gemini.setScript({ finishReason: "SAFETY" });
  const messages = readUIMessageStream({
    stream: (await startTestRun("Hello")).createStream(),
    terminateOnError: true,
  });
  await expect(Array.fromAsync(messages)).rejects.toThrow(/safety filter/);
});

test.each([
  ["a quota", { failure: { code: 429, retryDelay: "37s" } }, /rate limit.*Wait 37 s/],
  ["an outage", { failure: { code: 503, retryDelay: "0s" } }, /overloaded.*Retry/],
  ["a bad key", { failure: { code: 400, message: "API key not valid: fake-gemini-key" } }, /\[key\].*GOOGLE_GEN/],
  ["an unknown model", { failure: { code: 404 } }, /no model named gemini.*ASKLITE_MODEL/],
  ["a safety stop", { finishReason: "SAFETY" }, /safety filter/],
  ["a blocked prompt", { blockReason: "PROHIBITED_CONTENT" }, /safety filter/],
  ["a malformed call", { finishReason: "MALFORMED_FUNCTION_CALL" }, /could not be read.*Retry/],
  ["an empty STOP", {}, /blank answer.*Retry/],
  ["no finish reason", { text: "Half", finishReason: null }, /cut off.*Retry/],
  ["a dropped connection", { text: "Half", finishReason: "HANG_UP" }, /(cut|broke) off.*Retry/],
  ["the length limit", { text: "Half", finishReason: "MAX_TOKENS" }, /length limit/],
])("%s produces an actionable error message and leaves the thread usable", async (_name, reply, message) => {
  gemini.setScript(reply, reply, reply);
  const { threadId, status, answer } = await askQuestion(localActor, { question: "Hello" });
  expect([status, getStoredTexts(threadId)[0]]).toEqual(["failed", "Hello"]);
  expect(answer).toMatch(message);
  await expectNextQuestionToWork(threadId);
});

test("a short retry delay from Gemini is honored without an error", async () => {
  gemini.setScript({ failure: { code: 429, retryDelay: "0.01s" } }, { text: "Hello." });
  expect(await askQuestion(localActor, { question: "Hello" })).toMatchObject({ status: "answered", answer: "Hello." });
});

test("shutdown stores an unfinished answer as stopped, and refuses new questions", async () => {
  gemini.setScript({ text: ["So far", createLatch().opened] });
  const run = await startTestRun("Talk");
  await readUntil(run.createStream(), "text-delta");
  await finishRuns(0);
  expect(getStoredMessages(run.thread.id)[1]).toMatchObject({
    metadata: { status: "stopped" },
    parts: [{}, { text: "So far" }],
  });
  await expect(startTestRun("More")).rejects.toMatchObject({ code: "unavailable" });
});
