import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { ErrorBody } from "@/core/contract/errors";
import { fileSettingsSchema, type ImportReport, importOptionsSchema } from "@/core/contract/import";
import { maxUploadFiles } from "@/core/contract/limits";
import type { DocumentSummary } from "@/core/contract/tools/documents";
import type { Actor } from "@/lib/auth/actor";
import { callTool, type Progress } from "@/lib/mcp";
import { reportError } from "@/lib/platform/log";
import { getProcessSingleton } from "@/lib/platform/process-singleton";
import { listDocuments } from "../search/documents";
import { needsImportReview } from "./needs-review";
import { withImportQuota } from "./quota";
import { getManagedSource, type ImportDestination, toImportDestination } from "./sources";
import { discardUploads, resolveUploadPaths } from "./uploads";

/** A file's name, or its relative path within an uploaded directory. */
const fileNameSchema = z
  .string()
  .max(1_000)
  .refine(
    (name) => name.split("/").every((part) => /^(?![. ]+$)[^\\\p{Cc}]{1,255}$/u.test(part)),
    "A file's name cannot lead out of its directory",
  );

export const importRequestSchema = z.object({
  files: z
    .array(fileSettingsSchema.extend({ id: z.string(), name: fileNameSchema }))
    .min(1)
    .max(maxUploadFiles),
  /** The key of an existing upload to import the files into. */
  into: z.string().optional(),
  /** Re-imports the same files with different options. */
  isReimport: z.boolean().optional(),
  options: importOptionsSchema,
});

export type ImportRequest = z.infer<typeof importRequestSchema>;

export interface ImportResult {
  sources: ImportDestination[];
  report?: ImportReport;
  /** The names of the files that were left out. */
  skipped?: string[];
  /** The documents of the collection that cannot be searched, wholly or in part. */
  unreadable?: DocumentSummary[];
}

export type ImportEvent = { progress: Progress } | { imported: ImportResult } | { error: ErrorBody };

const runningImports = getProcessSingleton(
  "imports",
  () => new Map<string, { owner: string; controller: AbortController }>(),
);

/** Starts an import that continues if the event stream is cancelled. The last event is the result or the error. */
export async function startImport(
  actor: Actor,
  request: ImportRequest,
): Promise<{ id: string; events: ReadableStream<ImportEvent> }> {
  if (request.into) await getManagedSource(actor, request.into);
  const id = randomUUID();
  const controller = new AbortController();
  runningImports.set(id, { owner: actor.id, controller });

  let hasReader = true;
  const events = new ReadableStream<ImportEvent>({
    async start(stream): Promise<void> {
      const send = (event: ImportEvent): void => {
        if (hasReader) stream.enqueue(event);
      };
      try {
        send({ imported: await runImport(actor, request, controller.signal, (progress) => send({ progress })) });
      } catch (error) {
        send({ error: reportError(error) });
      }
      runningImports.delete(id);
      if (hasReader) stream.close();
    },
    cancel(): void {
      hasReader = false;
    },
  });
  return { id, events };
}

async function runImport(
  actor: Actor,
  request: ImportRequest,
  signal: AbortSignal,
  onProgress: (progress: Progress) => void,
): Promise<ImportResult> {
  const files = resolveUploadPaths(actor, request.files);
  const { sources, report, skipped } = await withImportQuota(actor, files, signal, (accountUsageBytes) =>
    callTool(actor, "add_files", { ...request, files, accountUsageBytes }, { signal, onProgress }),
  );
  // Keep the uploaded files while the user may still re-import them with different options.
  const isFinal = !report?.tables.some(needsImportReview);
  if (isFinal)
    await discardUploads(
      actor,
      request.files.map(({ id }) => id),
    );
  const collection = sources.find(({ kind }) => kind === "documents");
  if (collection) onProgress({ progress: 0, message: "Reading the documents" });
  const unreadable =
    collection && (await listDocuments(actor, collection.key)).documents.filter(({ problem }) => problem);
  return { sources: sources.map(toImportDestination), report, skipped, unreadable };
}

export function cancelImport(actor: Actor, id: string): void {
  const job = runningImports.get(id);
  if (job?.owner === actor.id) job.controller.abort();
}
