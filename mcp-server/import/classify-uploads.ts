import { readFileSync, statSync } from "node:fs";
import { AskliteError } from "@/core/contract/errors";
import { detectFileType, type FileKind, type FileType } from "../sources/file-type";
import { type InputFile, isSystemFileName } from "./raw-table";

export type ClassifiedUploads = Record<FileKind | "skipped", InputFile[]>;

/** A file with nothing in it may still have a byte-order mark, line ends and separators. */
const maxBlankBytes = 1_000;
/** Many programs use the .db extension, so it implies SQLite only for a file uploaded outside a directory. */
const sqliteName = /^[^/]+\.db$|\.(?:db3|sqlite3?)$/i;

/**
 * Groups files by kind. Empty and unsupported files are skipped; throws if all of them are. `targetKind` is the kind of
 * the source that they are added to: in a collection, a .txt file is a document whatever it contains.
 */
export function classifyUploads(files: InputFile[], targetKind?: "database" | "documents"): ClassifiedUploads {
  const classified: ClassifiedUploads = { database: [], tabular: [], documents: [], skipped: [] };
  const errors: AskliteError[] = [];
  for (const file of files) {
    const type = detectUploadType(file, targetKind === "documents" ? targetKind : undefined);
    if (type.kind === "unsupported") errors.push(type.error);
    classified[type.kind === "unsupported" ? "skipped" : type.kind].push(file);
  }
  if (errors[0] && errors.length === files.length) throw errors[0];
  return classified;
}

function detectUploadType(file: InputFile, preferredKind?: FileKind): FileType {
  const skipReason = isSystemFileName(file.name) ? "is a lock or thumbnail file" : isBlankFile(file) && "is empty";
  if (skipReason) return { kind: "unsupported", error: new AskliteError("bad_file", `${file.name} ${skipReason}.`) };
  const type = detectFileType(file, preferredKind);
  if (type.kind === "unsupported" && sqliteName.test(file.name)) throw type.error;
  return type;
}

function isBlankFile({ path }: InputFile): boolean {
  return statSync(path).size <= maxBlankBytes && /^[\s,;[\]]*$/.test(readFileSync(path, "utf8"));
}
