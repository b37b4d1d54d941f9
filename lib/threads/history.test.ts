import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import type { Actor } from "@/lib/auth/actor";
import { createTempDirectory } from "@/test/temp-files";
import { checkpointHistory, openHistory, prepareStatement } from "../platform/history/database";
import { copyThread, getMessage, listMessages, saveChart } from "./messages";
import { deleteThread, getThread, listThreads, pinThread, renameThread, restoreThread } from "./threads";
import { formatTitle } from "./title";

process.env.ASKLITE_DATA_DIR = createTempDirectory();

const createActor = (id: string): Actor => ({ id, role: "member" });
const listTitles = (actor: Actor, query?: string) => listThreads(actor, { query }).map(({ title }) => title);

function addThread(actor: Actor, title: string, ...texts: string[]) {
  const messages = texts.map((text, i) => ({ id: `m${i}`, role: "user", parts: [{ type: "text", text }] }));
  return copyThread(actor, { title, source: null, messages }).id;
}

test("a data directory from a newer version is rejected without modification", () => {
  const directory = createTempDirectory();
  const file = join(directory, "history.sqlite");
  openHistory(directory).exec("PRAGMA user_version = 9999").close();
  const before = readFileSync(file);
  expect(() => openHistory(directory)).toThrow(/newer version/);
  expect([readdirSync(directory), readFileSync(file).equals(before)]).toEqual([["history.sqlite"], true]);
  expect(statSync(file).mode & 0o077).toBe(0);
});

test("threads are private to their owner", () => {
  const id = addThread(createActor("ann"), "Salaries", "secret");
  const bob = createActor("bob");
  expect(listTitles(bob, "secret")).toEqual([]);
  for (const attempt of [getThread, deleteThread, restoreThread]) {
    expect(() => attempt(bob, id)).toThrow(/no such thread/);
  }
  expect(() => renameThread(bob, id, "Mine")).toThrow(/no such thread/);
});

test("pinned threads come first, and a deleted one can be restored until it is erased", () => {
  const cy = createActor("cy");
  const first = addThread(cy, "First", "one");
  addThread(cy, "Second", "two");
  pinThread(cy, first, true);
  renameThread(cy, first, "  Kept\nsafe ");
  expect(listTitles(cy)).toEqual(["Kept safe", "Second"]);

  deleteThread(cy, first);
  expect(listTitles(cy)).toEqual(["Second"]);
  restoreThread(cy, first);
  expect(listTitles(cy)).toHaveLength(2);

  const { key } = getThread(cy, first);
  deleteThread(cy, first);
  const later = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 3_600_000);
  listThreads(cy);
  later.mockRestore();
  expect(prepareStatement("SELECT 1 FROM messages WHERE thread_key = ?").all(key)).toEqual([]);
  expect(() => restoreThread(cy, first)).toThrow(/no such thread/);
});

test("stored rows take under half their JSON size, and purging a thread returns the space", () => {
  const actor = createActor("flo");
  const getStoredBytes = () => statSync(join(process.env.ASKLITE_DATA_DIR, "history.sqlite")).size;
  const rows = Array.from({ length: 100_000 }, (_, index) => [index, `Customer ${(index * 7919) % 5003}`, index / 8]);
  const output = { columns: ["id", "name", "amount"].map((name) => ({ name, type: "" })), rows, truncated: false };
  const parts = [
    { type: "tool-run_select", toolCallId: "call", state: "output-available", input: { sql: "" }, output },
  ];
  checkpointHistory();
  const initialBytes = getStoredBytes();
  const thread = copyThread(actor, { title: "Large", source: null, messages: [{ id: "a", role: "assistant", parts }] });
  checkpointHistory();
  expect(getMessage(thread, "a").parts).toEqual(parts);
  const addedBytes = getStoredBytes() - initialBytes;
  expect(addedBytes).toBeLessThan(JSON.stringify(rows).length / 2);

  deleteThread(actor, thread.id);
  const later = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 3_600_000);
  listThreads(actor);
  later.mockRestore();
  expect(getStoredBytes() - initialBytes).toBeLessThan(addedBytes / 10);
});

test("search requires every word in any message, ignores case and accents, and has no operators", async () => {
  const di = createActor("di");
  addThread(di, "Sales", "Orders in São Paulo", "up 100%");
  addThread(di, "Support", "页面加载慢", "orders");
  expect(listTitles(di, "sao ORDERS sales")).toEqual(["Sales"]);
  expect(listTitles(di, "加载")).toEqual(["Support"]);
  expect(listTitles(di, "%")).toEqual(["Sales"]);
  await fc.assert(
    fc.property(fc.string({ unit: "binary" }), (query) => listTitles(di, query).length <= 2),
    { seed: 1 },
  );
});

test("messages are paginated and keep a saved chart", () => {
  const ed = createActor("ed");
  const id = addThread(ed, "Long", "a", "b", "c");
  expect(listMessages(getThread(ed, id), { limit: 2 })).toMatchObject({
    messages: [{ id: "m1" }, { id: "m2" }],
    hasOlderMessages: true,
  });
  expect(listMessages(getThread(ed, id), { limit: 2, before: "m1" })).toMatchObject({
    messages: [{ id: "m0" }],
    hasOlderMessages: false,
  });
  saveChart(getThread(ed, id), "m1", "call", { type: "pie", y: [1] });
  expect(getMessage(getThread(ed, id), "m1").metadata.charts.call.type).toBe("pie");
});

test("a title is one short line that never splits a character", async () => {
  const texts = fc.string({ unit: "grapheme", maxLength: 200, size: "max" });
  const isValidTitle = (title: string) => title.length <= 80 && title.isWellFormed() && !title.includes("\n");
  await fc.assert(
    fc.property(texts, (text) => isValidTitle(formatTitle(text))),
    { seed: 1 },
  );
});
