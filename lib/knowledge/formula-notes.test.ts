import { expect, test } from "vitest";
import { askQuestion } from "@/lib/agent/ask";
import { localActor } from "@/lib/auth/actor";
import { callTool } from "@/lib/mcp";
import { getDatabase } from "@/lib/sources/explorer/databases";
import { setUpChat } from "@/test/chat-harness";
import { makeDatabase } from "@/test/temp-files";
import { listNotes, saveNote } from "./notes";

const path = makeDatabase("CREATE TABLE orders (quantity INTEGER, price REAL); INSERT INTO orders VALUES (2, 5.5)");
const gemini = await setUpChat({ files: [path] });
const shop = await getDatabase(localActor, "shop");

test("a formula note becomes its author's metric and reaches the model; other notes stay notes", async () => {
  const formulaNote = "Takings means quantity * price.";
  const otherNotes = ["Sales means quantity", "A refund is a non-positive price", "Takings = quantity * price * 2"];
  for (const text of [formulaNote, ...otherNotes]) saveNote({ id: "ada", role: "member" }, shop, { text });
  gemini.setScript({ text: "Eleven." });
  await askQuestion(localActor, { question: "What are the takings?", database: "shop" });

  expect(listNotes(localActor, shop).map(({ text }) => text)).toEqual(otherNotes);
  expect((await callTool(localActor, "list_definitions", { database: "shop" })).definitions).toEqual([
    {
      owner: "ada",
      definition: {
        type: "metric",
        name: "Takings",
        table: "orders",
        formula: "sum(quantity * price)",
        note: formulaNote,
      },
    },
  ]);
  expect(JSON.stringify(gemini.requests[0].body)).toMatch(/Takings.{1,20}sum\(quantity \* price\)/);
});
