import { unescape as unescapeQuery } from "node:querystring";
import { AskliteError, toErrorBody } from "@/core/contract/errors";
import { findSource } from "@/core/contract/federation";
import type { TableProfile } from "@/core/contract/schema";
import type { Source } from "@/core/contract/sources";
import type { Actor } from "@/lib/auth/actor";
import { callTool, listSources } from "@/lib/mcp";
import type { ActionResult } from "@/lib/platform/action-result";

/** Next hands a page its path segment still percent-encoded. */
export async function findDatabaseInPath(actor: Actor, segment: string): Promise<Source | undefined> {
  const databases = (await listSources(actor)).filter(({ kind }) => kind === "database");
  return (
    databases.find(({ id }) => encodeURIComponent(id) === segment) ??
    findSource(databases, segment) ??
    findSource(databases, unescapeQuery(segment))
  );
}

export async function getDatabase(actor: Actor, id: string): Promise<Source> {
  const [source] = (await callTool(actor, "db_path", { database: id })).databases;
  if (source?.kind !== "database") throw new AskliteError("unknown_database", `No database named ${id}.`);
  return source;
}

/** Returns an error such as a locked database instead of throwing, so that the page can display it. */
export function readTables(actor: Actor, source: Source): Promise<ActionResult<TableProfile[]>> {
  return callTool(actor, "full_schema", { database: source.id }).then(
    ({ tables }) => ({ data: tables }),
    (error: unknown) => ({ error: toErrorBody(error) }),
  );
}
