import { defineJob } from "../runner-pool/job";

export const buildSearchIndexJob = defineJob(
  "buildSearchIndex",
  async () => (await import("./index/build-job")).buildSearchIndex,
  { isBackground: true },
);
export const readIndexStatusesJob = defineJob(
  "readIndexStatuses",
  async () => (await import("./index/status-job")).readIndexStatuses,
);
export const listDocumentNamesJob = defineJob(
  "listDocumentNames",
  async () => (await import("./documents/list-files")).listDocumentNames,
);
export const browseDocumentsJob = defineJob(
  "browseDocuments",
  async () => (await import("./browse-documents")).browseDocuments,
);
export const listUnchangedPagesJob = defineJob(
  "listUnchangedPages",
  async () => (await import("./index/compare-pages-job")).listUnchangedPages,
);
