import { hash } from "node:crypto";
import { mkdir, readdir, rm, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Actor } from "@/lib/auth/actor";
import { getProcessSingleton } from "@/lib/platform/process-singleton";
import { getSettings } from "@/lib/platform/settings";

const retentionMs = 24 * 60 * 60 * 1000;
/** A directory is uploaded as one request for each file, so a scan for each request would take quadratic time. */
const cleanupIntervalMs = 60_000;

const cleanupSchedule = getProcessSingleton("temporary-file-cleanup", () => ({ dueAt: 0 }));

/** The name is a hash of `actor.id` and `id`, so an id cannot address another actor's file or traverse paths. */
export function getActorTemporaryPath(actor: Actor, kind: "upload" | "download", id: string): string {
  return join(getTemporaryDirectory(), `${getOwnerPrefix(actor)}${kind}-${hash("sha256", id)}`);
}

/** The paths of the actor's uploads that are not yet imported, and of exports that are not yet downloaded. */
export async function listTemporaryFiles(actor: Actor): Promise<string[]> {
  const prefix = getOwnerPrefix(actor);
  return (await deleteExpiredFiles()).filter((path) => basename(path).startsWith(prefix));
}

function getOwnerPrefix(actor: Actor): string {
  return `${hash("sha256", actor.id)}-`;
}

/** Creates the directory, and deletes its expired files at most once in `cleanupIntervalMs`. */
export async function prepareTemporaryDirectory(): Promise<void> {
  if (Date.now() < cleanupSchedule.dueAt) await createTemporaryDirectory();
  else await deleteExpiredFiles();
}

async function createTemporaryDirectory(): Promise<string> {
  const directory = getTemporaryDirectory();
  await mkdir(directory, { recursive: true, mode: 0o700 });
  return directory;
}

/** Deletes files older than `retentionMs`, and returns the paths of the others. */
async function deleteExpiredFiles(): Promise<string[]> {
  cleanupSchedule.dueAt = Date.now() + cleanupIntervalMs;
  const directory = await createTemporaryDirectory();
  const retainedPaths: string[] = [];
  for (const path of (await readdir(directory)).map((name) => join(directory, name))) {
    const stats = await stat(path).catch(() => undefined);
    if (stats && Date.now() - stats.mtimeMs > retentionMs) await rm(path, { force: true });
    else retainedPaths.push(path);
  }
  return retainedPaths;
}

/** Holds bulk data on its way to or from the MCP server. */
function getTemporaryDirectory(): string {
  return join(getSettings().dataDir, "tmp");
}
