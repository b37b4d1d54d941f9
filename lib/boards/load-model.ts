import { LRUCache } from "lru-cache";
import type { Source } from "@/core/contract/sources";
import type { SemanticModel } from "@/core/semantic/semantic-model";
import type { Actor } from "@/lib/auth/actor";
import { callTool } from "@/lib/mcp";

const modelsBySourceKey = new LRUCache<string, { version: string; model: SemanticModel }>({ max: 8 });

/** The server checks the actor's grant on every call, and sends the model only if it has changed. */
export async function loadModel(actor: Actor, source: Source, signal?: AbortSignal): Promise<SemanticModel> {
  const cached = modelsBySourceKey.get(source.key);
  const args = { database: source.id, knownVersion: cached?.version };
  const latest = await callTool(actor, "semantic_model", args, { signal });
  const model = (latest.model ?? cached?.model) as SemanticModel;
  modelsBySourceKey.set(source.key, { version: latest.version, model });
  return model;
}
