import { hasPassedRequestFilter } from "@/lib/platform/http/request-filter";
import { getSettings } from "@/lib/platform/settings";
import { type Actor, localActor } from "./actor";
import { listAccountSourceKeys } from "./grants";
import { findToken, tokenPrefix } from "./tokens";
import { findUser } from "./users";

/**
 * Returns the request's actor, or undefined if unauthenticated. A bearer token takes precedence, even in local mode.
 */
export async function authenticateRequest(headers: Pick<Headers, "get">): Promise<Actor | undefined> {
  if (!hasPassedRequestFilter(headers)) return undefined;
  const { deployed, jwt } = getSettings();

  // The JWT and session libraries are imported lazily, since local mode does not need them.
  const bearer = /^Bearer\b\s*(.*)$/i.exec(headers.get("authorization") ?? "")?.[1];
  if (bearer?.startsWith(tokenPrefix)) return authenticateToken(bearer);
  if (bearer !== undefined) return jwt && (await import("./jwt")).authenticateJwt(bearer, jwt);
  if (!deployed) return localActor;

  const cookie = headers.get("cookie");
  if (!cookie) return undefined;
  const { findSessionUser } = await import("@/lib/auth/accounts/sessions");
  const user = await findSessionUser(new Headers({ cookie }));
  return user && { id: user.id, role: user.role, sources: await listAccountSourceKeys(user) };
}

async function authenticateToken(secret: string): Promise<Actor | undefined> {
  const token = findToken(secret);
  if (!token) return undefined;
  // `asklite token create` makes tokens for the first administrator, even before that account exists.
  const owner = token.owner === localActor.id ? localActor : findUser(token.owner);
  if (!owner) return undefined;

  const tokenSourceKeys = token.sources?.map(({ key }) => key);
  const hasFullAccess = owner === localActor && !getSettings().deployed;
  const sources = hasFullAccess
    ? tokenSourceKeys
    : (await listAccountSourceKeys(owner)).filter((key) => tokenSourceKeys?.includes(key) ?? true);
  return {
    id: owner.id,
    role: owner.role,
    sources,
    scopes: token.scopes,
    tokenId: token.id,
    hasSourceRestriction: tokenSourceKeys !== undefined,
  };
}
