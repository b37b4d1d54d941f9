import { setImmediate } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import type { DatabaseSchema } from "@/core/contract/schema";
import type { Actor } from "@/lib/auth/actor";
import { callTool } from "@/lib/mcp";
import { getLookupText } from "./languages/detect-language";
import { Catalog, type PlannerSchema } from "./schema/catalog";

const schemaCache = new LRUCache<string, PlannerSchema & { version: string; modelVersion: string }>({ max: 16 });

function applyChangedTables<Schema extends DatabaseSchema & { version: string }>(
  cached: Schema,
  { version, tables }: Pick<Schema, "version" | "tables">,
): Schema {
  if (version === cached.version) return cached;
  const changed = new Map(tables.map((table) => [table.name, table]));
  return { ...cached, version, tables: cached.tables.map((table) => changed.get(table.name) ?? table) };
}

/**
 * Returns a database's schema and semantic model, with the stored values that match `question`. Both are cached by
 * version, so that they are transferred and indexed only once.
 */
export async function loadPlannerSchema(
  actor: Actor,
  database: string,
  question?: string,
  signal?: AbortSignal,
): Promise<PlannerSchema> {
  const cached = schemaCache.get(database);
  const [latest, semantic] = await Promise.all([
    callTool(
      actor,
      "full_schema",
      { database, question: question && getLookupText(question), knownVersion: cached?.version },
      { signal },
    ),
    callTool(actor, "semantic_model", { database, knownVersion: cached?.modelVersion }, { signal }),
  ]);
  const tables = cached && latest.isDelta ? applyChangedTables(cached, latest) : latest;
  const model = (semantic.model ?? cached?.model) as PlannerSchema["model"];
  const schema = { ...tables, matches: latest.matches, model, modelVersion: semantic.version };
  if (tables === cached && model === cached.model) return schema;
  schemaCache.set(database, schema);
  // Parsing a large schema, indexing it and planning are each synchronous, so other requests run between them.
  await setImmediate();
  Catalog.of(schema);
  await setImmediate();
  return schema;
}
