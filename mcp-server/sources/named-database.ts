import { createHash } from "node:crypto";
import { createReadStream, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, parse } from "node:path";
import { getFileSignature } from "../connectors/file-signature";
import { getFileIdentity, watchFileReplacement } from "./identity";
import { defineSourceMetadataFile } from "./source-metadata-file";
import type { NamedSource, ServedSource, SourceServices } from "./sources";

/** The file's signature, size and hash when the app last started serving it. */
const contentHashFile = defineSourceMetadataFile<{ signature: string; size: number; sha256: string }>("content.json");

/** Keys of the files previously at this path, newest first, until a user resolves the replacement. */
export const previousKeysFile = defineSourceMetadataFile<string[]>("earlier-keys.json");

/** Warns that the file was replaced, and explains how to recover its threads and notes. */
export function getReplacementWarning(source: ServedSource): string | undefined {
  if (source.origin !== "file" || !previousKeysFile.read(source)?.length) return undefined;
  const remedy = "To go on with its threads, notes and boards, say on the Data page that it is the same database.";
  return `Another file has taken the place of ${source.name}. ${remedy}`;
}

/** Serves a database file in place. Another file at its path is another source, unless it has the very same bytes. */
export async function serveDatabase(path: string, { sources, launch }: SourceServices): Promise<void> {
  const location = join(realpathSync(dirname(path)), basename(path));
  const identity = getFileIdentity(location);
  const named: NamedSource = { name: parse(path).name, kind: "database", origin: "file", location, identity };

  // A deploy, a restore or a fresh download puts a new file where the old one was.
  const replaced = sources.findReplaced(named);
  const previousKeys = replaced ? [replaced.key, ...(previousKeysFile.read(replaced) ?? [])] : [];
  if (identity && replaced && (await hasSameBytes(replaced))) sources.setIdentity(replaced.key, identity);
  const source = sources.serve(named);
  if (replaced && replaced.key !== source.key) previousKeysFile.write(source, previousKeys);
  const warning = launch.forApp && getReplacementWarning(source);
  if (warning) console.error(warning);

  // Only the app has notes and grants to preserve. If the file is inaccessible, its first query reports the error.
  const refreshContentHash = (): unknown => launch.forApp && storeContentHash(source).catch(() => {});
  refreshContentHash();
  // A file that is swapped while it is served, as by a nightly job, is the same source with newer data.
  watchFileReplacement(location, (newIdentity) => {
    sources.setIdentity(source.key, newIdentity);
    refreshContentHash();
  });
}

async function hasSameBytes(source: ServedSource): Promise<boolean> {
  const stored = contentHashFile.read(source);
  return stored?.size === statSync(source.path).size && stored.sha256 === (await hashFile(source.path));
}

async function storeContentHash(source: ServedSource): Promise<void> {
  const signature = getFileSignature(source.path);
  if (contentHashFile.read(source)?.signature === signature) return;
  contentHashFile.write(source, { signature, size: statSync(source.path).size, sha256: await hashFile(source.path) });
}

async function hashFile(path: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const bytes of createReadStream(path, { highWaterMark: 2 ** 20 })) hash.update(bytes);
  return hash.digest("hex");
}
