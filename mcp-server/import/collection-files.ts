import { existsSync, readdirSync } from "node:fs";
import { cp, rm } from "node:fs/promises";
import { extname, join, relative, sep } from "node:path";
import { AskliteError } from "@/core/contract/errors";
import type { ImportOptions } from "@/core/contract/import";
import { formatCount, truncateText } from "@/core/text/format-text";
import type { ServedSource } from "../sources/sources";
import type { InputFile } from "./raw-table";

function listFileNames({ path }: ServedSource): string[] {
  if (!existsSync(path)) return [];
  return readdirSync(path, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(path, join(entry.parentPath, entry.name)).replaceAll(sep, "/"));
}

/** Adds documents to a collection. Replacing with a directory mirrors it: the files that it no longer has are removed. */
export async function updateCollection(
  source: ServedSource,
  documents: InputFile[],
  existing?: ImportOptions["existing"],
): Promise<void> {
  const files = stripRootDirectory(source, documents);
  const newNames = new Set(files.map(({ name }) => name));
  const storedNames = listFileNames(source);
  const directory = findCommonDirectory(documents);
  const prefix = files === documents ? `${directory}/` : "";
  const removedNames = directory ? storedNames.filter((name) => name.startsWith(prefix) && !newNames.has(name)) : [];
  const conflictingName = files.find(({ name }) => existsSync(join(source.path, name)))?.name;
  if (!existing && (conflictingName || removedNames.length > 0)) {
    const removal = `Replacing removes ${formatCount(removedNames.length, "document")} that ${directory} no longer has: ${truncateText(removedNames.join(", "), 300)}.`;
    const conflict = conflictingName && `${source.name} has a document named ${conflictingName} already.`;
    throw new AskliteError("conflict", [conflict, removedNames.length > 0 && removal].filter(Boolean).join(" "));
  }
  await copyDocuments(files, source, existing === "append" ? storedNames : []);
  if (existing === "replace") for (const name of removedNames) await rm(join(source.path, name));
}

/** Returns the top-level directory that contains all of `files`, if any. */
export function findCommonDirectory(files: InputFile[]): string | undefined {
  const [directory, ...others] = new Set(files.map(({ name }) => /^[^/]+(?=\/)/.exec(name)?.[0]));
  return others.length === 0 ? directory : undefined;
}

/**
 * Strips the common directory from file names if the collection is named after it; otherwise it stays as a
 * subdirectory.
 */
function stripRootDirectory({ id, name }: ServedSource, files: InputFile[]): InputFile[] {
  const directory = findCommonDirectory(files);
  if (directory !== name && directory !== id) return files;
  return files.map((file) => ({ ...file, name: file.name.slice(directory.length + 1) }));
}

/** Adds a numeric suffix to a name that duplicates another file's or one in `existingNames`. */
async function copyDocuments(
  files: InputFile[],
  { path: directory }: ServedSource,
  existingNames: string[],
): Promise<void> {
  const usedNames = new Set(existingNames.map((name) => name.toLowerCase()));
  for (const { name, path } of files) {
    const extension = extname(name);
    let uniqueName = name;
    for (let suffix = 2; usedNames.has(uniqueName.toLowerCase()); suffix++) {
      uniqueName = `${name.slice(0, -extension.length)}-${suffix}${extension}`;
    }
    usedNames.add(uniqueName.toLowerCase());
    await cp(path, join(directory, uniqueName));
  }
}
