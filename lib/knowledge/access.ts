import { AskliteError } from "@/core/contract/errors";
import { getMemberKeys } from "@/core/contract/federation";
import type { Source } from "@/core/contract/sources";
import type { Actor } from "@/lib/auth/actor";
import { prepareStatement } from "@/lib/platform/history/database";

/** Notes and examples reference the source's `key`, so a later file with the same name inherits none. */
export type SourceIdentity = Pick<Source, "id" | "key">;

/** Everyone who may use a database shares its notes and examples. */
export function requireSourceAccess(actor: Actor, source: SourceIdentity): void {
  if (actor.sources && !getMemberKeys(source.key).every((key) => actor.sources?.includes(key))) {
    throw new AskliteError("unknown_database", `No database named ${source.id}.`);
  }
}

export function canEditRecord(actor: Actor, record: { owner: string }): boolean {
  return actor.role === "admin" || record.owner === actor.id;
}

export function requireEditableRecord(
  actor: Actor,
  source: SourceIdentity,
  table: "notes" | "examples",
  id: number,
): void {
  requireSourceAccess(actor, source);
  const query = prepareStatement<{ owner: string }>(`SELECT owner FROM ${table} WHERE id = ? AND source_key = ?`);
  const record = query.get(id, source.key);
  if (!record) throw new AskliteError("not_found", "It has been deleted.", "Reload the page.");
  if (!canEditRecord(actor, record)) {
    throw new AskliteError("forbidden", "Only its author or an administrator can change this.");
  }
}

export function deleteRecord(actor: Actor, source: SourceIdentity, table: "notes" | "examples", id: number): void {
  requireEditableRecord(actor, source, table, id);
  prepareStatement(`DELETE FROM ${table} WHERE id = ?`).run(id);
}

/** Call this once the database itself has been removed. It includes the federations of which it was a member. */
export function deleteSourceKnowledge(sourceKey: string): void {
  prepareStatement("DELETE FROM notes WHERE instr(source_key, ?)").run(sourceKey);
  prepareStatement("DELETE FROM examples WHERE instr(source_key, ?)").run(sourceKey);
}
