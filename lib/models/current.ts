import { prepareStatement } from "@/lib/platform/history/database";
import type { ProviderName } from "@/lib/platform/provider-names";
import { getSettings } from "@/lib/platform/settings";
import { getOllamaRootUrl } from "./ollama-api";
import { getModelId, type ModelChoice, providers, type RemoteModel } from "./providers";

/** The JSON in the `model_choice` table. */
export type SavedChoice = RemoteModel | { provider: "builtin"; inactiveModel?: RemoteModel };

export interface ModelDescription {
  id: string;
  label: string;
  /** The host that questions go to. The built-in planner has none. */
  destination?: string;
}

/** Precedence: ASKLITE_MODEL, the model saved in settings, Gemini if it has a key, then the built-in planner. */
export function getCurrentModel(): ModelChoice {
  const { model, modelKeys } = getSettings();
  if (model === "builtin") return { provider: "builtin" };
  if (model) {
    const [provider, ...name] = model.split(":");
    return createEnvironmentModel(provider as ProviderName, name.join(":"));
  }
  const saved = readSavedChoice();
  if (saved) return saved.provider === "builtin" ? { provider: "builtin" } : applyEnvironment(saved);
  return modelKeys.google ? createEnvironmentModel("google", providers.google.suggestedModel) : { provider: "builtin" };
}

export function describeModel(choice = getCurrentModel()): ModelDescription {
  if (choice.provider === "builtin") return { id: "builtin", label: "Built-in planner" };
  return { id: getModelId(choice), label: choice.model, destination: new URL(choice.url).host };
}

/** Returns the last language model that was saved, even if the planner has been chosen since. */
export function readSavedModel(): RemoteModel | undefined {
  const saved = readSavedChoice();
  return saved?.provider === "builtin" ? saved.inactiveModel : saved;
}

function readSavedChoice(): SavedChoice | undefined {
  const row = prepareStatement<{ choice: string }>("SELECT choice FROM model_choice").get();
  return row && JSON.parse(row.choice);
}

export function getDefaultProviderUrl(provider: ProviderName): string {
  return getSettings().modelUrl?.replace(/\/+$/, "") ?? providers[provider].url;
}

export function isSameServer(provider: ProviderName, url: string, otherUrl: string): boolean {
  return provider === "ollama" ? getOllamaRootUrl(url) === getOllamaRootUrl(otherUrl) : url === otherUrl;
}

/** Completes `choice` from the environment. The environment's key goes only to the environment's URL. */
export function applyEnvironment(choice: RemoteModel): RemoteModel {
  const { modelKeys, reasoningEffort, openAiApi } = getSettings();
  const { provider, url } = choice;
  return {
    ...choice,
    key: choice.key || (isSameServer(provider, url, getDefaultProviderUrl(provider)) ? modelKeys[provider] : undefined),
    reasoningEffort: reasoningEffort ?? choice.reasoningEffort ?? "low",
    api: openAiApi ?? choice.api,
  };
}

function createEnvironmentModel(provider: ProviderName, model: string): RemoteModel {
  return applyEnvironment({ provider, model, url: getDefaultProviderUrl(provider) });
}
