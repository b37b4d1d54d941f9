import { z } from "zod";
import type { ToolSpec } from "./spec";

const source = z.string().describe("A collection's id or key.");
const file = z.string().describe("A document's name, as a hit gives it.");

const documentSummarySchema = z.object({
  name: z.string(),
  passageCount: z.number(),
  /** Why some or all of its text cannot be searched. */
  problem: z.string().nullable(),
});

const documentPassageSchema = z.object({
  position: z.number(),
  headingPath: z.string(),
  page: z.number().nullable(),
  /** The whole text, in the format of a snippet. */
  markedText: z.string(),
});

export type DocumentSummary = z.infer<typeof documentSummarySchema>;
export type DocumentPassage = z.infer<typeof documentPassageSchema>;

export const documentTools = {
  list_documents: {
    description: "Brings a collection's index up to date, and lists its files.",
    access: "internal",
    input: z.object({ source }),
    output: z.object({ documents: z.array(documentSummarySchema) }),
  },
  read_document: {
    description: "Consecutive passages of one document, with the words of `query` marked.",
    access: "internal",
    input: z.object({ source, file, query: z.string(), offset: z.int().min(0), limit: z.int().min(1).max(200) }),
    output: documentSummarySchema.extend({ passages: z.array(documentPassageSchema) }),
  },
  copy_document: {
    description: "Writes a copy of a document's original file to `path`.",
    access: "internal",
    input: z.object({ source, file, path: z.string() }),
    output: z.object({}),
  },
  remove_document: {
    description: "Deletes one file of an uploaded collection.",
    access: "internal",
    input: z.object({ source, file }),
    output: z.object({}),
  },
} as const satisfies Record<string, ToolSpec>;
