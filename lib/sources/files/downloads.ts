import { randomUUID } from "node:crypto";
import { open, rm } from "node:fs/promises";
import { extname } from "node:path";
import { Readable } from "node:stream";
import { z } from "zod";
import { AskliteError } from "@/core/contract/errors";
import { exportFormatSchema } from "@/core/contract/tools/files";
import { columnFormatsSchema } from "@/core/contract/value-format";
import type { Actor } from "@/lib/auth/actor";
import { callTool } from "@/lib/mcp";
import { formatContentDisposition } from "@/lib/platform/http/attachment";
import { requireExportQuota } from "./quota";
import { getManagedSource } from "./sources";
import { getActorTemporaryPath, prepareTemporaryDirectory } from "./temporary-files";

export const exportRequestSchema = z.object({
  database: z.string().optional(),
  sql: z.string(),
  format: exportFormatSchema,
  /** Number formats for an Excel file. */
  columnFormats: columnFormatsSchema.optional(),
  /** The file's name, without its extension. */
  name: z.string().optional(),
});

const contentTypes = {
  csv: "text/csv; charset=utf-8",
  json: "application/json",
  xlsx: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
  sqlite: "application/vnd.sqlite3",
  document: "application/octet-stream",
};

type ExportRequest = z.infer<typeof exportRequestSchema>;
type DownloadFormat = keyof typeof contentTypes;

export async function exportRows(actor: Actor, request: ExportRequest, signal: AbortSignal): Promise<Response> {
  return createDownloadResponse(actor, await writeExport(actor, request, signal), request.name);
}

/**
 * Writes the export and returns its download URL, so that the page can display a failure and the browser can stream the
 * file to disk.
 */
export async function prepareExport(actor: Actor, request: ExportRequest, signal: AbortSignal): Promise<string> {
  const id = await writeExport(actor, request, signal);
  return `/api/downloads/${id}?${new URLSearchParams({ name: request.name?.slice(0, 100) ?? "" })}`;
}

/** Managers only: the copy includes deleted data in free pages. */
export async function downloadDatabase(actor: Actor, id: string, signal: AbortSignal): Promise<Response> {
  const { key, name } = await getManagedSource(actor, id);
  const copy = (path: string): Promise<Record<string, never>> =>
    callTool(actor, "copy_database", { database: key, path }, { signal });
  return createDownloadResponse(actor, await writeDownloadFile(actor, "sqlite", copy), name);
}

export async function downloadDocument(
  actor: Actor,
  source: string,
  file: string,
  signal: AbortSignal,
): Promise<Response> {
  const copy = (path: string): Promise<unknown> => callTool(actor, "copy_document", { source, file, path }, { signal });
  return createDownloadResponse(actor, await writeDownloadFile(actor, "document", copy), file.split("/").at(-1));
}

/** Streams a completed export and deletes it, so that it can be downloaded only once. */
export async function createDownloadResponse(actor: Actor, id: string, name?: string | null): Promise<Response> {
  const path = getActorTemporaryPath(actor, "download", id);
  const file = await open(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT") throw error;
    throw new AskliteError("not_found", "This download is no longer there.", "Export it again.");
  });
  // An open file can still be read.
  await rm(path, { force: true });
  const format = extname(id).slice(1) as DownloadFormat;
  const headers = {
    "Content-Type": contentTypes[format],
    "Content-Length": String((await file.stat()).size),
    "Content-Disposition": formatContentDisposition(
      name && format === "document" ? name : `${name || "result"}.${format}`,
    ),
    "Cache-Control": "no-store",
  };
  // Measure the queue in bytes; by default `highWaterMark` would count chunks.
  const strategy = new ByteLengthQueuingStrategy({ highWaterMark: 1024 * 1024 });
  return new Response(Readable.toWeb(file.createReadStream(), { strategy }) as ReadableStream, { headers });
}

function writeExport(actor: Actor, { name: _, ...query }: ExportRequest, signal: AbortSignal): Promise<string> {
  return writeDownloadFile(actor, query.format, (path) =>
    callTool(actor, "export_rows", { ...query, path }, { signal }),
  );
}

/** The file is finished before any of it is sent, so a failure is an error and never a download that ends early. */
async function writeDownloadFile(
  actor: Actor,
  format: DownloadFormat,
  write: (path: string) => Promise<unknown>,
): Promise<string> {
  await requireExportQuota(actor);
  await prepareTemporaryDirectory();
  const id = `${randomUUID()}.${format}`;
  const path = getActorTemporaryPath(actor, "download", id);
  try {
    await write(path);
    return id;
  } catch (error) {
    await rm(path, { force: true });
    throw error;
  }
}
