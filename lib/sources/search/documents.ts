import { type ErrorBody, toErrorBody } from "@/core/contract/errors";
import type { Source } from "@/core/contract/sources";
import type { DocumentSummary } from "@/core/contract/tools/documents";
import type { Actor } from "@/lib/auth/actor";
import { callTool, listSources } from "@/lib/mcp";

/** `segment` is a key or an id. Next hands a page its path segment still percent-encoded. */
export async function findCollectionInPath(actor: Actor, segment: string): Promise<Source | undefined> {
  return (await listSources(actor)).find(
    ({ kind, id, key }) => kind === "documents" && [key, id, encodeURIComponent(id)].includes(segment),
  );
}

/** Returns an error, such as an index that is still being built, instead of throwing. */
export function listDocuments(
  actor: Actor,
  source: string,
): Promise<{ documents: DocumentSummary[]; error?: ErrorBody }> {
  return callTool(actor, "list_documents", { source }).catch((error: unknown) => ({
    documents: [],
    error: toErrorBody(error),
  }));
}
