export const tokenScopes = ["mcp.search", "mcp.sql", "mcp.write", "ask"] as const;
export type TokenScope = (typeof tokenScopes)[number];

/** The authenticated caller. Every entry point in `lib/` takes one, and stored records use its id as their owner. */
export interface Actor {
  id: string;
  role: "admin" | "member";
  /** The keys of the sources that this actor may use. Absent means all. */
  sources?: string[];
  /** The token's scopes. Undefined for a browser session. */
  scopes?: TokenScope[];
  /** The API token in use, which has a rate limit of its own. */
  tokenId?: string;
  /** The token is restricted to specific databases, a subset of its owner's. */
  hasSourceRestriction?: boolean;
}

/** Prefix of the id of an actor authenticated by a JWT. */
export const jwtPrefix = "jwt:";

export const localActor: Actor = { id: "local", role: "admin" };

/** Grantees other than a single account: all accounts, and JWTs of the external issuer. */
export const everyoneGrantee = "everyone";
export const issuerGrantee = "issuer";

/** A browser session has every scope, except that `mcp.write` always requires the admin role. */
export function hasScope(actor: Actor, scope: TokenScope): boolean {
  if (scope === "mcp.write" && actor.role !== "admin") return false;
  return actor.scopes?.includes(scope) ?? true;
}
