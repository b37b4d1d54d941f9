import { existsSync } from "node:fs";
import { basename } from "node:path";
import { getFileSignature, readChangeCounter } from "../connectors/file-signature";
import { defineSourceMetadataFile } from "../sources/source-metadata-file";
import type { ServedSource } from "../sources/sources";

/** The versions of a source file and of its imported copy at the time of the import. */
export interface ImportSourceVersion {
  path: string;
  file: string;
  encoding?: string;
  copy: string;
}

export const sourceVersionStore = defineSourceMetadataFile<ImportSourceVersion>("import-stamp.json");

export function readImportSourceVersion(source: ServedSource): ImportSourceVersion | undefined {
  return source.origin === "import" && existsSync(source.path) ? sourceVersionStore.read(source) : undefined;
}

export function isCopyEdited(source: ServedSource, sourceVersion: ImportSourceVersion): boolean {
  return sourceVersion.copy !== readChangeCounter(source.path);
}

/** A missing file counts as unchanged, since some programs delete it briefly while saving. */
export function hasSourceFileChanged({ path, file }: ImportSourceVersion): boolean {
  return ![file, "missing"].includes(getFileSignature(path));
}

/** Returns a warning if the copy cannot be refreshed, because the file is missing or the copy was edited. */
export function getStaleCopyWarning(source: ServedSource): string | undefined {
  const sourceVersion = readImportSourceVersion(source);
  if (sourceVersion && !existsSync(sourceVersion.path))
    return `${basename(sourceVersion.path)} is no longer there, so answers come from its last copy.`;
  if (!sourceVersion || !hasSourceFileChanged(sourceVersion) || !isCopyEdited(source, sourceVersion)) return undefined;
  const hint = `To import the file afresh, remove "${source.id}" on the Data page and restart.`;
  return `${basename(sourceVersion.path)} has changed, but answers come from its copy, which was edited in Asklite. ${hint}`;
}
