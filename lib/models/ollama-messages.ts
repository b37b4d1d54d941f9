import type { LanguageModelV4FinishReason, LanguageModelV4Message, LanguageModelV4StreamPart } from "@ai-sdk/provider";
import { generateId } from "ai";
import { z } from "zod";

const toolCallSchema = z.object({
  id: z.string().optional(),
  function: z.object({ name: z.string(), arguments: z.unknown() }),
});

export const ollamaChunkSchema = z.object({
  error: z.string().optional(),
  message: z
    .object({
      content: z.string().nullish(),
      thinking: z.string().nullish(),
      tool_calls: z.array(toolCallSchema).nullish(),
    })
    .optional(),
  done: z.boolean().optional(),
  done_reason: z.string().optional(),
  prompt_eval_count: z.number().optional(),
  eval_count: z.number().optional(),
});

export type OllamaChunk = z.infer<typeof ollamaChunkSchema>;

export function toOllamaMessages(message: LanguageModelV4Message): object[] {
  if (message.role === "system") return [{ role: "system", content: message.content }];
  if (message.role === "tool") {
    return message.content.flatMap((part) => {
      if (part.type !== "tool-result") return [];
      const value = "value" in part.output ? part.output.value : part.output;
      const content = typeof value === "string" ? value : JSON.stringify(value);
      return { role: "tool", tool_name: part.toolName, tool_call_id: part.toolCallId, content };
    });
  }
  const joinText = (type: "text" | "reasoning"): string =>
    message.content.map((part) => (part.type === type && "text" in part ? part.text : "")).join("");
  const toolCalls = message.content.flatMap((part) =>
    part.type === "tool-call" ? { id: part.toolCallId, function: { name: part.toolName, arguments: part.input } } : [],
  );
  return [
    {
      role: message.role,
      content: joinText("text"),
      thinking: joinText("reasoning") || undefined,
      tool_calls: toolCalls.length > 0 ? toolCalls : undefined,
    },
  ];
}

export async function* toStreamParts(chunks: AsyncIterable<OllamaChunk>): AsyncGenerator<LanguageModelV4StreamPart> {
  yield { type: "stream-start", warnings: [] };
  const openBlocks = new Set<"reasoning" | "text">();
  let hasToolCalls = false;
  let lastChunk: OllamaChunk = {};
  for await (const chunk of chunks) {
    if (chunk.error) {
      yield { type: "error", error: new Error(chunk.error) };
      return;
    }
    lastChunk = chunk;
    for (const [id, delta] of [
      ["reasoning", chunk.message?.thinking],
      ["text", chunk.message?.content],
    ] as const) {
      if (!delta) continue;
      if (!openBlocks.has(id)) yield { type: `${id}-start`, id };
      openBlocks.add(id);
      yield { type: `${id}-delta`, id, delta };
    }
    for (const { id = generateId(), function: call } of chunk.message?.tool_calls ?? []) {
      hasToolCalls = true;
      yield { type: "tool-call", toolCallId: id, toolName: call.name, input: JSON.stringify(call.arguments ?? {}) };
    }
  }
  for (const id of openBlocks) yield { type: `${id}-end`, id };
  yield {
    type: "finish",
    finishReason: getFinishReason(lastChunk, hasToolCalls),
    usage: {
      inputTokens: {
        total: lastChunk.prompt_eval_count,
        noCache: undefined,
        cacheRead: undefined,
        cacheWrite: undefined,
      },
      outputTokens: { total: lastChunk.eval_count, text: undefined, reasoning: undefined },
    },
  };
}

function getFinishReason(
  { done, done_reason: raw = "stop" }: OllamaChunk,
  hasToolCalls: boolean,
): LanguageModelV4FinishReason {
  if (!done) return { unified: "other", raw: undefined };
  if (raw === "stop") return { unified: hasToolCalls ? "tool-calls" : "stop", raw };
  return { unified: raw === "length" ? "length" : "other", raw };
}
