import { hash } from "node:crypto";
import { readdirSync, realpathSync, statSync } from "node:fs";
import { basename, sep } from "node:path";
import { isHiddenName } from "@/core/contract/hidden-names";
import { isDocumentName } from "../../sources/file-type";

export interface DocumentFile {
  /** Path relative to the root directory, with forward slashes. */
  name: string;
  path: string;
  signature: string;
}

/** Lists documents at `root`, a file or directory. Unreadable entries are included so that they can be reported. */
export function listDocuments(root: string): DocumentFile[] {
  const stats = statSync(root, { throwIfNoEntry: false });
  return stats?.isDirectory() ? listDirectory(root, "", realpathSync(root)) : [statDocument(basename(root), root)];
}

export function computeDirectorySignature(files: DocumentFile[]): string {
  return hash("sha1", files.map(({ name, signature }) => `${name}\0${signature}`).join("\0"));
}

function listDirectory(directory: string, prefix: string, realRoot: string): DocumentFile[] {
  try {
    const entries = readdirSync(directory, { withFileTypes: true });
    return entries.flatMap((entry) => {
      const [name, path] = [prefix + entry.name, directory + sep + entry.name];
      if (isHiddenName(entry.name)) return [];
      if (entry.isDirectory()) return listDirectory(path, `${name}/`, realRoot);
      const isServed = entry.isFile() || (entry.isSymbolicLink() && isLinkWithinRoot(path, realRoot));
      return isServed && isDocumentName(name) ? [statDocument(name, path)] : [];
    });
  } catch {
    return [{ name: prefix || basename(directory), path: directory, signature: "unreadable" }];
  }
}

/** Symbolic links are served only if they resolve to a file inside `realRoot`. */
function isLinkWithinRoot(link: string, realRoot: string): boolean {
  try {
    return realpathSync(link).startsWith(realRoot + sep) && statSync(link).isFile();
  } catch {
    return false;
  }
}

/** Every search does this for every file, so it is one call with no BigInt. */
function statDocument(name: string, path: string): DocumentFile {
  const file = statSync(path, { throwIfNoEntry: false });
  return { name, path, signature: file ? `${file.ino}:${file.size}:${file.mtimeMs}:${file.ctimeMs}` : "missing" };
}

export function listDocumentNames({ paths }: { paths: string[] }): string[][] {
  return paths.map((path) => listDocuments(path).map(({ name }) => name));
}
