import { statSync } from "node:fs";
import { basename, parse } from "node:path";
import { isConnectionArgument } from "@/core/contract/server-address";
import { detectFileType, type FileKind } from "./file-type";
import { serveDatabase } from "./named-database";
import type { SourceServices } from "./sources";

type ArgumentKind = FileKind | "url";

/** Serves the files given on the command line. `serveTabular` imports one, which is the job of a higher layer. */
export async function serveNamedFiles(
  paths: string[],
  services: SourceServices,
  serveTabular: (path: string) => Promise<unknown>,
): Promise<void> {
  const openers: Record<ArgumentKind, (path: string, services: SourceServices) => unknown> = {
    database: serveDatabase,
    tabular: serveTabular,
    documents: serveDocuments,
    url: (url, { sources }) => sources.serveUrl(url),
  };
  // Classify all paths first, so that an invalid path is reported before a long import starts.
  const classified = [...new Set(paths)].map((path) => ({ path, kind: classifyArgument(path, services) }));
  for (const { path, kind } of classified) await openers[kind](path, services);
}

function classifyArgument(path: string, { sources }: SourceServices): ArgumentKind {
  if (isConnectionArgument(path)) return "url";
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return "documents";
  // A .txt file keeps the kind under which it was first served, and with it its key, grants and threads.
  const wasDocument = sources.findNamed({ location: path, origin: "file" })?.kind === "documents";
  const wasImported = sources.findNamed({ location: path, origin: "import" }) !== undefined;
  const type = detectFileType({ path, name: path }, wasDocument ? "documents" : wasImported ? "tabular" : undefined);
  if (type.kind === "unsupported") throw type.error;
  return type.kind;
}

function serveDocuments(path: string, { sources }: SourceServices): void {
  const name = statSync(path).isDirectory() ? basename(path) : parse(path).name;
  sources.serve({ name, kind: "documents", origin: "file", location: path });
}
