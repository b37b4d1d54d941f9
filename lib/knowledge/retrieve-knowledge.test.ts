import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { askQuestion } from "@/lib/agent/ask";
import { localActor } from "@/lib/auth/actor";
import { getDatabase } from "@/lib/sources/explorer/databases";
import { setUpChat } from "@/test/chat-harness";
import { makeDatabase } from "@/test/temp-files";
import { deleteRecord, deleteSourceKnowledge } from "./access";
import { checkExample, listExamples, saveExample } from "./examples";
import { listNotes, saveNote } from "./notes";

const path = makeDatabase(`
  CREATE TABLE orders(city TEXT, total INTEGER, old INTEGER); INSERT INTO orders VALUES ('Oslo', 5, 1), ('Bergen', 7, 1)`);
const gemini = await setUpChat({ files: [path] });
const shop = await getDatabase(localActor, "shop");

async function askShop(question: string) {
  gemini.setScript({ text: "From the model." });
  const { results } = await askQuestion(localActor, { question, database: "shop" });
  return { rows: results.at(-1)?.rows, calls: gemini.requests.length, prompt: gemini.requests[0]?.system };
}

test("notes and similar examples reach the model, and dissimilar ones do not", async () => {
  saveNote(localActor, shop, { table: "orders", column: "total", text: "In kroner" });
  await saveExample(localActor, shop, {
    question: "Revenue by city",
    sql: "SELECT city, sum(total) FROM orders GROUP BY 1",
  });
  await saveExample(localActor, shop, { question: "Count the orders", sql: "SELECT count(*) FROM orders" });
  const { prompt } = await askShop("Which city has the most revenue?");
  expect(prompt).toMatch(/orders.total: In kroner.*Q: Revenue by city/s);
  expect(prompt).not.toContain("Count the orders");
});

test("an identical question runs its example on current data, with no model call", async () => {
  await saveExample(localActor, shop, { question: "What is the turnover?", sql: "SELECT sum(total) FROM orders" });
  new Database(path).exec("INSERT INTO orders VALUES ('Oslo', 1, 0)").close();
  expect(await askShop("what is the  turnover")).toMatchObject({ rows: [[13]], calls: 0 });
});

test.each([
  { question: "Orders last week", sql: "SELECT 'then'" },
  { question: "Only Oslo", sql: "SELECT 'then'", follows: "Revenue by city" },
])("$question is context, and is not run again", async (example) => {
  await saveExample(localActor, shop, example);
  expect(await askShop(example.question)).toMatchObject({ calls: 1, prompt: expect.stringContaining("'then'") });
});

test("an example that no longer compiles is flagged and unused", async () => {
  const id = await saveExample(localActor, shop, { question: "Old orders", sql: "SELECT * FROM orders WHERE old" });
  new Database(path).exec("ALTER TABLE orders DROP old").close();
  const example = listExamples(localActor, shop).find((saved) => saved.id === id);
  expect((await checkExample(localActor, shop, example)).problem).toContain("old");
  expect(await askShop("Old orders")).toMatchObject({ calls: 1, prompt: expect.not.stringContaining("WHERE old") });
});

test.each(["DELETE FROM orders", "SELECT nothing_here FROM orders", "SELECT 1; SELECT 2"])("%s is not saved", (sql) =>
  expect(saveExample(localActor, shop, { question: "Bad", sql })).rejects.toThrow(),
);

test("members share notes, change only their own, and see none of a database that they may not use", async () => {
  const [ada, bob] = ["ada", "bob"].map((id) => ({ id, role: "member", sources: [shop.key] }));
  saveNote(ada, shop, { text: "Ada's" });
  const note = listNotes(bob, shop).find(({ text }) => text === "Ada's");
  expect(note.editable).toBe(false);
  expect(() => saveNote(bob, shop, { ...note, text: "Bob's" })).toThrow("author");
  expect(() => deleteRecord(bob, shop, "notes", note.id)).toThrow("author");
  expect(() => listNotes({ ...bob, sources: [] }, shop)).toThrow("No database");

  await saveExample(ada, shop, { question: "One?", sql: "SELECT 1" });
  await expect(saveExample(bob, shop, { question: "one", sql: "SELECT 2" })).rejects.toThrow("author");
});

test("notes and examples are deleted with their database, and a later one of the same name has none", () => {
  saveNote(localActor, shop, { text: "Soon gone" });
  expect(listNotes(localActor, { id: "shop", key: "another" })).toEqual([]);
  deleteSourceKnowledge(shop.key);
  expect([...listNotes(localActor, shop), ...listExamples(localActor, shop)]).toEqual([]);
});
