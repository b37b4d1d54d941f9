import { AskliteError } from "@/core/contract/errors";
import type { ImportReport } from "@/core/contract/import";
import type { Source } from "@/core/contract/sources";
import type { Actor } from "@/lib/auth/actor";
import { canManageSource } from "@/lib/auth/grants";
import { invalidateSourceList } from "@/lib/auth/source-list";
import { deleteSourceKnowledge } from "@/lib/knowledge/access";
import { callTool, listSources } from "@/lib/mcp";

export interface SourceSummary extends Omit<Source, "owner"> {
  /** The actor may rename, download and remove it. */
  isManaged: boolean;
  /** This file replaced another at the same path, and the actor has not yet confirmed whether it is a newer version. */
  hasReplaced: boolean;
  hasPreviousVersion: boolean;
  bytes?: number;
  report?: ImportReport;
}

/** An upload that more files can go into. */
export type ImportDestination = Pick<Source, "id" | "key" | "name" | "kind">;

export function toImportDestination({ id, key, name, kind }: Source): ImportDestination {
  return { id, key, name, kind };
}

export async function summarizeSources(actor: Actor): Promise<SourceSummary[]> {
  const summaries = (await listSources(actor)).map(async (source) => {
    const { owner, path, ...publicFields } = source;
    const isManaged = canManageSource(actor, source);
    const { previousKeys = [], ...details } = await callTool(actor, "source_details", { source: source.key });
    const hasReplaced = isManaged && previousKeys.length > 0;
    return {
      ...publicFields,
      ...details,
      isManaged,
      hasReplaced,
      path: isManaged && ["file", "url", "connection"].includes(source.origin) ? path : undefined,
    };
  });
  return Promise.all(summaries);
}

export async function getManagedSource(actor: Actor, idOrKey: string): Promise<Source> {
  const source = (await listSources(actor)).find(({ id, key }) => idOrKey === key || idOrKey === id);
  if (!source) throw new AskliteError("unknown_database", "There is no such database.", "It may have been removed.");
  if (!canManageSource(actor, source))
    throw new AskliteError("forbidden", `Only the owner of ${source.name} can do this.`);
  return source;
}

export async function renameSource(actor: Actor, key: string, name: string): Promise<void> {
  await callTool(actor, "rename_source", { source: (await getManagedSource(actor, key)).key, name });
}

export async function restoreSourceVersion(actor: Actor, key: string): Promise<void> {
  await callTool(actor, "restore_previous_version", { source: (await getManagedSource(actor, key)).key });
}

export async function removeDocument(actor: Actor, key: string, file: string): Promise<void> {
  await callTool(actor, "remove_document", { source: (await getManagedSource(actor, key)).key, file });
}

/** Threads and their stored results are retained. */
export async function removeSource(actor: Actor, key: string): Promise<void> {
  const source = await getManagedSource(actor, key);
  await callTool(actor, "remove_source", { source: source.key });
  invalidateSourceList();
  deleteSourceKnowledge(source.key);
}
