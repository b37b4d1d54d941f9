import { copyFile, rm } from "node:fs/promises";
import { AskliteError } from "@/core/contract/errors";
import type { documentTools } from "@/core/contract/tools/documents";
import { listDocuments } from "../search/documents/list-files";
import { readCollection } from "../search/read-collection";
import type { ServedSource } from "../sources/sources";
import type { ToolContext } from "./context";
import type { ToolHandlers } from "./handlers";
import { createToolResult } from "./tool-result";

function getCollection(context: ToolContext, id: string): ServedSource {
  const source = context.getSource(id);
  if (source.kind !== "documents")
    throw new AskliteError("invalid_request", `${source.id} holds tables, not documents.`);
  return source;
}

function createMissingFileError({ name }: ServedSource, file: string): AskliteError {
  return new AskliteError("not_found", `${name} has no document named ${file}.`);
}

/** Looks `file` up in the listing instead of joining paths, so that it reaches only what a search can. */
function getDocumentPath(source: ServedSource, file: string): string {
  const document = listDocuments(source.path).find(({ name }) => name === file);
  if (!document) throw createMissingFileError(source, file);
  return document.path;
}

export const handlers: ToolHandlers<typeof documentTools> = {
  list_documents: async ({ source }, context) => {
    const { documents } = await readCollection(context, getCollection(context, source));
    return createToolResult({ documents }, "");
  },

  read_document: async ({ source: id, ...range }, context) => {
    const source = getCollection(context, id);
    const {
      documents: [document],
      passages,
    } = await readCollection(context, source, range);
    if (!document) throw createMissingFileError(source, range.file);
    return createToolResult({ ...document, passages }, "");
  },

  copy_document: async ({ source, file, path }, context) => {
    await copyFile(getDocumentPath(getCollection(context, source), file), path);
    return createToolResult({});
  },

  remove_document: async ({ source: id, file }, context) => {
    const source = getCollection(context, id);
    if (source.origin !== "upload") {
      throw new AskliteError("forbidden", `${source.name} is read in place.`, "Delete the file from its directory.");
    }
    await rm(getDocumentPath(source, file));
    return createToolResult({});
  },
};
