import { randomBytes } from "node:crypto";
import { AskliteError } from "@/core/contract/errors";
import type { Source } from "@/core/contract/sources";
import { prepareStatement } from "@/lib/platform/history/database";
import { type Actor, hasScope, type TokenScope } from "./actor";
import { generateSecret, hashSecret } from "./secrets";

export interface ApiToken {
  id: string;
  owner: string;
  name: string;
  scopes: TokenScope[];
  /** Null means every source that the owner can access. */
  sources: Pick<Source, "id" | "key">[] | null;
  createdAt: number;
}

type TokenRow = Omit<ApiToken, "scopes" | "sources"> & { scopes: string; sources: string | null };

export const tokenPrefix = "asklite_";

const selectTokensSql = "SELECT id, owner, name, scopes, sources, created_at AS createdAt FROM api_tokens";
const managedByActorSql = "(owner = @id OR @role = 'admin')";

/** Returns the plaintext token. Only its hash is stored, so it cannot be displayed again. */
export function createToken(
  actor: Actor,
  { name, scopes, sources }: Pick<ApiToken, "name" | "scopes" | "sources">,
): string {
  if (!scopes.every((scope) => hasScope(actor, scope))) {
    throw new AskliteError("forbidden", "Only an administrator's token can write.");
  }
  const secret = tokenPrefix + generateSecret();
  prepareStatement("INSERT INTO api_tokens VALUES (@id, @hash, @owner, @name, @scopes, @sources, @now)").run({
    id: randomBytes(4).toString("hex"),
    hash: hashSecret(secret),
    owner: actor.id,
    name,
    scopes: JSON.stringify([...new Set(scopes)]),
    sources: sources && JSON.stringify(sources.map(({ id, key }) => ({ id, key }))),
    now: Date.now(),
  });
  return secret;
}

export function findToken(secret: string): ApiToken | undefined {
  const row = prepareStatement<TokenRow>(`${selectTokensSql} WHERE hash = ?`).get(hashSecret(secret));
  return row && toToken(row);
}

export function hasToken(tokenId: string): boolean {
  return prepareStatement("SELECT 1 FROM api_tokens WHERE id = ?").get(tokenId) !== undefined;
}

/** The actor's own tokens or, for an administrator, everyone's. */
export function listTokens({ id, role }: Actor): ApiToken[] {
  const rows = prepareStatement<TokenRow>(`${selectTokensSql} WHERE ${managedByActorSql} ORDER BY created_at DESC`).all(
    { id, role },
  );
  return rows.map(toToken);
}

export function revokeToken({ id, role }: Actor, tokenId: string): void {
  const sql = `DELETE FROM api_tokens WHERE id = @tokenId AND ${managedByActorSql}`;
  if (prepareStatement(sql).run({ id, role, tokenId }).changes > 0) return;
  throw new AskliteError("not_found", `There is no token with the id ${tokenId}.`);
}

function toToken(row: TokenRow): ApiToken {
  return { ...row, scopes: JSON.parse(row.scopes), sources: row.sources === null ? null : JSON.parse(row.sources) };
}
