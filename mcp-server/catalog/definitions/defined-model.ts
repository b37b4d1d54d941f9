import type { AppliedDefinitions } from "@/core/semantic/definitions/apply-definitions";
import type { SemanticModel } from "@/core/semantic/semantic-model";
import { readDefinitions, type StoredDefinitions } from "./store";

export type DefinedModel = AppliedDefinitions & StoredDefinitions;

const definedModels = new WeakMap<SemanticModel, DefinedModel>();

/** Applies a source's stored definitions to its inferred model. `version` is that of the definitions. */
export async function loadDefinedModel(source: { directory: string }, inferred: SemanticModel): Promise<DefinedModel> {
  const stored = await readDefinitions(source);
  if (stored.entries.length === 0) return { ...stored, model: inferred, problems: new Map() };
  const { applyDefinitions } = await import("@/core/semantic/definitions/apply-definitions");
  const cached = definedModels.get(inferred);
  if (cached?.version === stored.version) return cached;
  const defined = {
    ...stored,
    ...applyDefinitions(
      inferred,
      stored.entries.map(({ definition }) => definition),
    ),
  };
  definedModels.set(inferred, defined);
  return defined;
}
