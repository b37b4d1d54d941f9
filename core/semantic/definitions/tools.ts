import { z } from "zod";
import { databaseArgument as database, type ToolSpec } from "../../contract/tools/spec";
import type { SemanticQuery } from "../semantic-query";
import type { Completion } from "./complete-names";
import { type Definition, definitionChangeSchema, definitionSchema, type SavedDefinition } from "./definition";
import type { ModelSlice } from "./slice-model";

/** Only a definition's owner or an administrator may change it. */
const isAdmin = z.boolean();

export const maxDefinitionsFileChars = 500_000;

export const definitionTools = {
  list_definitions: {
    description: "List a database's definitions, each with the reason that it no longer applies, if any.",
    access: "internal",
    input: z.object({ database }),
    output: z.object({ definitions: z.custom<SavedDefinition[]>() }),
  },
  check_definition: {
    description: "Validate a definition without saving it. Gives its canonical form, and a query that previews it.",
    access: "internal",
    input: z.object({ database, definition: definitionSchema }),
    output: z.object({ definition: z.custom<Definition>(), preview: z.custom<SemanticQuery>().optional() }),
  },
  change_definition: {
    description: "Add, replace or delete one definition.",
    access: "internal",
    input: definitionChangeSchema.extend({
      database,
      isAdmin,
      /** The owner of a new definition, if that is not the caller. */
      owner: z.string().optional(),
    }),
    output: z.object({}),
  },
  export_definitions: {
    description: "Get a database's definitions as YAML.",
    access: "internal",
    input: z.object({ database }),
    output: z.object({ text: z.string() }),
  },
  import_definitions: {
    description: "Add or replace the definitions of an exported file, all or none.",
    access: "internal",
    input: z.object({ database, isAdmin, text: z.string(), removesOthers: z.boolean() }),
    output: z.object({ definitionCount: z.number(), problemCount: z.number() }),
  },
  complete_names: {
    description: "Complete the column, metric or value name at the end of a text.",
    access: "internal",
    input: z.object({
      database,
      text: z.string().max(4_000),
      syntax: z.enum(["question", "formula", "value"]),
      table: z.string().optional(),
      column: z.string().optional(),
    }),
    output: z.object({ completions: z.custom<Completion[]>() }),
  },
  model_slice: {
    description: "Get some tables of the semantic model, the tables joined to them, and all table and metric names.",
    access: "internal",
    input: z.object({ database, tables: z.array(z.string()).max(100), metrics: z.array(z.string()).max(100) }),
    output: z.object({ slice: z.custom<ModelSlice>() }),
  },
} as const satisfies Record<string, ToolSpec>;
