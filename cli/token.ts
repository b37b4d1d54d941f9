import { z } from "zod";
import { AskliteError } from "@/core/contract/errors";
import { localActor, tokenScopes } from "@/lib/auth/actor";
import { createToken, findToken, listTokens, revokeToken } from "@/lib/auth/tokens";
import { parseInput } from "@/lib/platform/http/input";
import { getSettings } from "@/lib/platform/settings";
import { type SourceRecord, SourceRegistry } from "@/mcp-server/sources/registry";

interface CreateOptions {
  scope: string[];
  database?: string[];
  name: string;
}

const scopeSchema = z.enum(tokenScopes, `A scope is one of ${tokenScopes.join(", ")}.`);

export function runTokenCreateCommand({ scope, database, name }: CreateOptions): void {
  const requestedScopes = scope.flatMap((list) => list.split(","));
  const granted = requestedScopes.map((scopeName) => parseInput(scopeSchema, scopeName));
  console.log(createToken(localActor, { name, scopes: granted, sources: database?.map(findSourceRecord) ?? null }));
}

export function runTokenListCommand(): void {
  for (const { id, name, scopes, sources, createdAt } of listTokens(localActor)) {
    const databases = sources?.map((source) => source.id).join(",") ?? "all databases";
    console.log([id, name, scopes.join(","), databases, new Date(createdAt).toISOString()].join("\t"));
  }
}

export function runTokenRevokeCommand(idOrToken: string): void {
  revokeToken(localActor, findToken(idOrToken)?.id ?? idOrToken);
}

function findSourceRecord(id: string): SourceRecord {
  const registry = new SourceRegistry(getSettings().dataDir);
  const isNamed = (record: SourceRecord): boolean => record.id.toLowerCase() === id.toLowerCase();
  // On a deployed server, the ids are those that the token's owner sees.
  const visibleSources = registry.listForAccount(localActor.id);
  const candidates = visibleSources.some(isNamed) ? visibleSources : registry.listAll();
  const [source, ...others] = candidates.filter(isNamed);
  if (!source) {
    const hint = `Serve it once first. Known here: ${candidates.map((record) => record.id).join(", ") || "none"}.`;
    throw new AskliteError("unknown_database", `There is no database ${id}.`, hint);
  }
  if (others.length > 0) {
    const hint = "Create the token in the app, under Settings.";
    throw new AskliteError("conflict", `More than one file has been served as ${id}.`, hint);
  }
  return source;
}
