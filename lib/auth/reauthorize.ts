import { AskliteError } from "@/core/contract/errors";
import type { Source } from "@/core/contract/sources";
import { getSettings } from "@/lib/platform/settings";
import { type Actor, jwtPrefix, localActor } from "./actor";
import { listAccountSourceKeys, listIssuerSourceKeys } from "./grants";
import { getSourcesContaining } from "./source-list";
import { hasToken } from "./tokens";
import { findUser } from "./users";

/** For work that outlives its request: throws if the actor's account, token or access to a source has been revoked. */
export async function reauthorizeActor(actor: Actor): Promise<void> {
  if (await isStillAllowed(actor)) return;
  throw new AskliteError("forbidden", "Your access changed while this was running.");
}

async function isStillAllowed({ id, tokenId, sources = [] }: Actor): Promise<boolean> {
  if (tokenId && !hasToken(tokenId)) return false;
  if (!getSettings().deployed) return true;
  const keys = await listCurrentSourceKeys(id, await getSourcesContaining(sources));
  return keys !== undefined && sources.every((key) => keys.includes(key));
}

async function listCurrentSourceKeys(id: string, sources: Source[]): Promise<string[] | undefined> {
  if (id.startsWith(jwtPrefix)) return listIssuerSourceKeys(sources);
  const account = id === localActor.id ? localActor : findUser(id);
  return account && listAccountSourceKeys(account, sources);
}
