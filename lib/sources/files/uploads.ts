import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { AskliteError } from "@/core/contract/errors";
import type { Actor } from "@/lib/auth/actor";
import { readBody } from "@/lib/platform/http/input";
import { getSettings } from "@/lib/platform/settings";
import { QuotaReservation } from "./quota";
import { getActorTemporaryPath, prepareTemporaryDirectory } from "./temporary-files";

/** Streams a request's body to disk, and gives the id by which it can be imported. */
export async function receiveUpload(actor: Actor, request: Request): Promise<string> {
  const id = randomUUID();
  await prepareTemporaryDirectory();
  using reservation = new QuotaReservation(actor);
  // `readBody` refuses a Content-Length above `uploadBytes` with its own error.
  const declaredBytes = Number(request.headers.get("content-length"));
  await reservation.reserve(declaredBytes <= getSettings().limits.uploadBytes ? declaredBytes : 0);
  try {
    const chunks = reservation.meterChunks(readBody(request, "The file", "uploadBytes"));
    await writeFile(getActorTemporaryPath(actor, "upload", id), chunks, { mode: 0o600 });
    return id;
  } catch (error) {
    await discardUploads(actor, [id]);
    throw error;
  }
}

/** Replaces each file's upload `id` with the `path` of its temporary file. */
export function resolveUploadPaths<File extends { id: string }>(
  actor: Actor,
  files: File[],
): (Omit<File, "id"> & { path: string })[] {
  return files.map(({ id, ...file }) => {
    const path = getActorTemporaryPath(actor, "upload", id);
    if (!existsSync(path))
      throw new AskliteError("not_found", "The uploaded file is no longer there.", "Add it again.");
    return { ...file, path };
  });
}

export async function discardUploads(actor: Actor, ids: string[]): Promise<void> {
  await Promise.all(ids.map((id) => rm(getActorTemporaryPath(actor, "upload", id), { force: true })));
}
