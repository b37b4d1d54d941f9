import type { ImportPreview } from "@/core/contract/import-preview";
import type { ToolOutput } from "@/core/contract/tools";
import type { Actor } from "@/lib/auth/actor";
import { listManagedSources } from "@/lib/auth/grants";
import { callTool } from "@/lib/mcp";
import type { ImportRequest } from "./imports";
import { getManagedSource, type ImportDestination, toImportDestination } from "./sources";
import { resolveUploadPaths } from "./uploads";

export interface MatchRequest extends Pick<ImportRequest, "files"> {
  /** The id of the upload that the files were selected for. */
  into?: string;
  /** The id of the source that the page shows. */
  currentSourceId?: string;
}

interface FileMatches {
  /** The likely destinations: the requested upload, and those named after one of the files or directories. */
  candidates: ImportDestination[];
  /** The uploads whose tables files can update. */
  databases: ImportDestination[];
  /** For each file, its kind and the key of the upload that it matches. Empty if `databases` is. */
  matches: ToolOutput<"match_files">["matches"];
}

/** Matches uploaded files to the actor's uploads. Among equal matches the requested one wins, then the last listed. */
export async function matchFiles(actor: Actor, { files, into, currentSourceId }: MatchRequest): Promise<FileMatches> {
  const requestedId = into ?? currentSourceId;
  const uploads = (await listManagedSources(actor)).filter(({ origin }) => origin === "upload");
  const stems = files.map(({ name }) => name.replace(/\/.*|( \(\d+\))?\.\w+$/, "").toLowerCase());
  const candidates = uploads
    .filter(({ id, name }) => id === requestedId || [id, name].some((text) => stems.includes(text.toLowerCase())))
    .map(toImportDestination);
  const databases = uploads
    .filter(({ kind, dialect }) => kind === "database" && !dialect)
    .toReversed()
    .toSorted((a, b) => Number(b.id === requestedId) - Number(a.id === requestedId))
    .map(toImportDestination);
  const isForCollection = uploads.some(({ id, kind }) => id === into && kind === "documents");
  if (isForCollection || databases.length === 0) return { candidates, databases: [], matches: [] };
  const args = { files: resolveUploadPaths(actor, files), sources: databases.map(({ key }) => key) };
  return { candidates, databases, ...(await callTool(actor, "match_files", args)) };
}

export async function previewFiles(
  actor: Actor,
  { files, into }: Required<Pick<ImportRequest, "files" | "into">>,
): Promise<ImportPreview> {
  const { key } = await getManagedSource(actor, into);
  return callTool(actor, "preview_files", { files: resolveUploadPaths(actor, files), into: key });
}
