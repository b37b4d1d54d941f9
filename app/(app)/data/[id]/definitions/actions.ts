"use server";

import { refresh } from "next/cache";
import { z } from "zod";
import { definitionChangeSchema, definitionSchema } from "@/core/semantic/definitions/definition";
import { definitionTools } from "@/core/semantic/definitions/tools";
import { createServerAction } from "@/lib/auth/action";
import { deleteRecord } from "@/lib/knowledge/access";
import { exampleSchema, saveExample } from "@/lib/knowledge/examples";
import { noteSchema, saveNote } from "@/lib/knowledge/notes";
import { callTool } from "@/lib/mcp";
import { getDatabase } from "@/lib/sources/explorer/databases";

const database = z.string();

export const putNote = createServerAction("user", noteSchema.extend({ database }), async (actor, input) => {
  saveNote(actor, await getDatabase(actor, input.database), input);
  refresh();
});

export const putExample = createServerAction("user", exampleSchema.extend({ database }), async (actor, input) => {
  await saveExample(actor, await getDatabase(actor, input.database), input);
  refresh();
});

export const deleteNoteOrExample = createServerAction(
  "user",
  z.object({ database, kind: z.enum(["notes", "examples"]), id: z.int() }),
  async (actor, input) => {
    deleteRecord(actor, await getDatabase(actor, input.database), input.kind, input.id);
    refresh();
  },
);

// These two are called from a chat, which needs no `refresh()`.

export const markAnswerCorrect = createServerAction("user", exampleSchema.extend({ database }), async (actor, input) =>
  saveExample(actor, await getDatabase(actor, input.database), input),
);

export const unmarkAnswerCorrect = createServerAction(
  "user",
  z.object({ database, id: z.int() }),
  async (actor, input) => {
    deleteRecord(actor, await getDatabase(actor, input.database), "examples", input.id);
    return true;
  },
);

export const changeDefinition = createServerAction(
  "user",
  definitionChangeSchema.extend({ database }),
  async (actor, input) => {
    await callTool(actor, "change_definition", { ...input, isAdmin: actor.role === "admin" });
    refresh();
  },
);

/** Saves one new synonym or metric from a chat, which needs no `refresh()`. */
export const addDefinition = createServerAction(
  "user",
  z.object({ database, definition: definitionSchema }),
  async (actor, input) => {
    await callTool(actor, "change_definition", { database: input.database, next: input.definition, isAdmin: false });
    return true;
  },
);

/** Whether `definition`, in its canonical form, is saved. */
export const hasDefinition = createServerAction(
  "user",
  z.object({ database, definition: definitionSchema }),
  async (actor, input) => {
    const { definitions } = await callTool(actor, "list_definitions", { database: input.database });
    const toJson = (definition: unknown): string => JSON.stringify(definitionSchema.parse(definition));
    return definitions.some(({ definition }) => toJson(definition) === toJson(input.definition));
  },
);

export const exportDefinitions = createServerAction("user", z.object({ database }), (actor, input) =>
  callTool(actor, "export_definitions", input),
);

export const importDefinitions = createServerAction(
  "user",
  z.object({ database, text: z.string(), removesOthers: z.boolean() }),
  async (actor, input) => {
    const counts = await callTool(actor, "import_definitions", { ...input, isAdmin: actor.role === "admin" });
    refresh();
    return counts;
  },
);

export const getModelSlice = createServerAction("user", definitionTools.model_slice.input, (actor, input) =>
  callTool(actor, "model_slice", input),
);
