import type { LanguageModelV4Message, LanguageModelV4Prompt } from "@ai-sdk/provider";

type AssistantPart = Extract<LanguageModelV4Message, { role: "assistant" }>["content"][number];

/** Replaces the parts of each assistant message, and removes a message that has none left. */
export function mapAssistantParts(
  prompt: LanguageModelV4Prompt,
  transform: (parts: AssistantPart[]) => AssistantPart[],
): LanguageModelV4Prompt {
  return prompt.flatMap((message): LanguageModelV4Prompt => {
    if (message.role !== "assistant") return [message];
    const content = transform(message.content);
    return content.length > 0 ? [{ ...message, content }] : [];
  });
}

export function filterAssistantParts(
  prompt: LanguageModelV4Prompt,
  predicate: (part: AssistantPart) => boolean,
): LanguageModelV4Prompt {
  return mapAssistantParts(prompt, (parts) => parts.filter(predicate));
}
