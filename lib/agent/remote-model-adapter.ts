import { type LanguageModelMiddleware, type SystemModelMessage, wrapLanguageModel } from "ai";
import type { Knowledge } from "@/lib/knowledge/retrieve-knowledge";
import { createRemoteModel } from "@/lib/models/create";
import { translateProviderError } from "@/lib/models/errors";
import { findFinishError } from "@/lib/models/finish-errors";
import { getModelId, type RemoteModel } from "@/lib/models/providers";
import { getSettings } from "@/lib/platform/settings";
import type { MessageMetadata } from "@/lib/threads/chat-message";
import { finalCallInstruction } from "./instructions";
import type { ModelAdapter, ModelCallOptions } from "./model-adapter";
import { buildPrompt, type SystemPrompt } from "./prompt";
import { buildPromptHistory } from "./prompt-history";
import { canProposeWrite } from "./thread-source";
import type { AccessMode } from "./tools/tool-executor";
import type { Turn } from "./turn";

const finalMessageMiddleware: LanguageModelMiddleware = {
  transformParams: async ({ params }) => ({
    ...params,
    prompt: [...params.prompt, { role: "user", content: [{ type: "text", text: finalCallInstruction }] }],
  }),
};

export async function createRemoteModelAdapter(
  turn: Turn,
  choice: RemoteModel,
  knowledge?: Knowledge,
): Promise<ModelAdapter> {
  const model = createRemoteModel(choice);
  const access = getAccessMode(turn);
  const [prompt, history] = await Promise.all([
    buildPrompt(turn, access, knowledge),
    buildPromptHistory(turn, getModelId(choice)),
  ]);
  return {
    model,
    access,
    isRemote: true,
    contextText: prompt.contextText,
    messages: [...history, { role: "user", content: turn.question }],
    prepareCall({ isLast }): ModelCallOptions {
      const instructions = buildSystemMessages(prompt, choice);
      if (!isLast) return { instructions };
      // Claude rejects its signed thinking blocks if the system prompt changes. Some other servers reject a user message
      // that follows a tool result.
      if (choice.provider === "anthropic") {
        return {
          instructions,
          model: wrapLanguageModel({ model, middleware: finalMessageMiddleware }),
          toolChoice: "none",
        };
      }
      const finalPrompt = { ...prompt, varying: `${prompt.varying}\n\n${finalCallInstruction}` };
      return { instructions: buildSystemMessages(finalPrompt, choice), toolChoice: "none" };
    },
    getFinalMetadata(finish): MessageMetadata {
      const failure = findFinishError(finish);
      if (failure) throw failure;
      return { status: "answered" };
    },
    translateError: (error) => translateProviderError(error, choice),
  };
}

function getAccessMode({ actor, source }: Turn): AccessMode {
  if (source?.kind !== "database") return "search";
  if (getSettings().chatQueries === "structured") return "forms";
  return canProposeWrite(actor, source) ? "sql_and_writes" : "sql";
}

/**
 * Anthropic needs an explicit cache breakpoint. Other providers cache a repeated prefix automatically, and some accept
 * only one system message.
 */
function buildSystemMessages({ stable, varying }: SystemPrompt, { provider }: RemoteModel): SystemModelMessage[] {
  if (provider !== "anthropic") return [{ role: "system", content: `${stable}\n\n${varying}` }];
  return [
    { role: "system", content: stable, providerOptions: { anthropic: { cacheControl: { type: "ephemeral" } } } },
    { role: "system", content: varying },
  ];
}
