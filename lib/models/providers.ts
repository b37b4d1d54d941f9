import type { OpenAiApi, ProviderName, ReasoningEffort } from "@/lib/platform/provider-names";

export interface Provider {
  label: string;
  url: string;
  keyVariable: string;
  /** The default value of the model field in settings. */
  suggestedModel: string;
}

export const providers: Record<ProviderName, Provider> = {
  google: {
    label: "Google Gemini",
    url: "https://generativelanguage.googleapis.com/v1beta",
    keyVariable: "GOOGLE_GENERATIVE_AI_API_KEY",
    suggestedModel: "gemini-3.8-flash",
  },
  anthropic: {
    label: "Anthropic",
    url: "https://api.anthropic.com/v1",
    keyVariable: "ANTHROPIC_API_KEY",
    suggestedModel: "claude-sonnet-5-6",
  },
  openai: {
    label: "OpenAI or compatible",
    url: "https://api.openai.com/v1",
    keyVariable: "OPENAI_API_KEY",
    suggestedModel: "gpt-5.4-mini",
  },
  ollama: { label: "Ollama", url: "http://127.0.0.1:11434", keyVariable: "OLLAMA_API_KEY", suggestedModel: "qwen3" },
};

/** Everything needed to call a language model. */
export interface RemoteModel {
  provider: ProviderName;
  model: string;
  url: string;
  key?: string;
  reasoningEffort?: ReasoningEffort;
  /** Applies to the `openai` provider. Undefined selects the API by `url`. */
  api?: OpenAiApi;
}

/** The options that every AI SDK provider accepts. */
export interface ClientOptions {
  baseURL: string;
  apiKey: string;
  fetch: typeof fetch;
}

export type ModelChoice = RemoteModel | { provider: "builtin" };

export function getModelId(choice: ModelChoice): string {
  return choice.provider === "builtin" ? "builtin" : `${choice.provider}:${choice.model}`;
}

/** OpenAI's current models accept tools only in the Responses API. Most other servers have only Chat Completions. */
export function getOpenAiApi({ api, url }: Pick<RemoteModel, "api" | "url">): OpenAiApi {
  return api ?? (url === providers.openai.url ? "responses" : "chat");
}
