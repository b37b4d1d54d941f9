export const providerNames = ["google", "anthropic", "openai", "ollama"] as const;
export type ProviderName = (typeof providerNames)[number];

/** With "default", no effort is sent, and the provider's default applies. */
export const reasoningEfforts = ["none", "low", "medium", "high", "default"] as const;
export type ReasoningEffort = (typeof reasoningEfforts)[number];

export const openAiApis = ["responses", "chat"] as const;
export type OpenAiApi = (typeof openAiApis)[number];
