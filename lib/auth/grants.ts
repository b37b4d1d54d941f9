import { AskliteError } from "@/core/contract/errors";
import { findSource } from "@/core/contract/federation";
import type { Source } from "@/core/contract/sources";
import { listSources } from "@/lib/mcp";
import { prepareStatement } from "@/lib/platform/history/database";
import { type Actor, everyoneGrantee, issuerGrantee, localActor } from "./actor";
import { fetchAllSources } from "./source-list";
import { findUser } from "./users";

type Account = Pick<Actor, "id" | "role">;

/**
 * Returns the grantees of `source`, excluding its managers. By default, samples are granted to everyone and other
 * sources to no one.
 */
export function listGrantees(source: Source): string[] {
  const row = prepareStatement<{ grantees: string }>("SELECT grantees FROM grants WHERE source_key = ?").get(
    source.key,
  );
  if (row) return JSON.parse(row.grantees);
  return source.origin === "sample" ? [everyoneGrantee] : [];
}

/** Only its owner manages an upload. Administrators manage other sources and the uploads of deleted users. */
export function canManageSource(account: Account, { origin, owner }: Source): boolean {
  if (origin !== "upload" || owner === undefined) return account.role === "admin";
  if (owner === account.id) return true;
  return account.role === "admin" && owner !== localActor.id && !findUser(owner);
}

export async function listManagedSources(actor: Actor): Promise<Source[]> {
  return (await listSources(actor)).filter((source) => canManageSource(actor, source));
}

/** Throws unless the actor manages every source in `keys`. */
export async function getManagedSources(actor: Actor, keys: string[]): Promise<Source[]> {
  const sources = (await listManagedSources(actor)).filter(({ key }) => keys.includes(key));
  if (sources.length < new Set(keys).size) throw new AskliteError("not_found", "You manage no such database.");
  return sources;
}

export async function setGrant(actor: Actor, key: string, grantee: string, granted: boolean): Promise<void> {
  for (const source of await getManagedSources(actor, [key])) storeGrant(source, grantee, granted);
}

/** Does no access check: `source` must come from `getManagedSources`. */
export function storeGrant(source: Source, grantee: string, granted: boolean): void {
  const others = listGrantees(source).filter((other) => other !== grantee);
  const grantees = granted ? [...others, grantee] : others;
  prepareStatement("INSERT OR REPLACE INTO grants VALUES (?, ?)").run(source.key, JSON.stringify(grantees));
}

export async function listAccountSourceKeys(account: Account, sources?: Source[]): Promise<string[]> {
  const isGranted = (grantee: string): boolean => grantee === everyoneGrantee || grantee === account.id;
  return (sources ?? (await fetchAllSources()))
    .filter((source) => canManageSource(account, source) || listGrantees(source).some(isGranted))
    .map(({ key }) => key);
}

/** Whether a source with `key` exists, whoever may use it. */
export async function isSourceRegistered(key: string | undefined): Promise<boolean> {
  return key !== undefined && findSource(await fetchAllSources(), key) !== undefined;
}

export async function listIssuerSourceKeys(sources?: Source[]): Promise<string[]> {
  return (sources ?? (await fetchAllSources()))
    .filter((source) => listGrantees(source).includes(issuerGrantee))
    .map(({ key }) => key);
}
