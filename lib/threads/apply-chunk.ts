import type { ChatChunk, ChatMessage, TextPart, ToolPart } from "./chat-message";

type Parts = ChatMessage["parts"];

function updateTextPart(parts: Parts, index: number, change: (part: TextPart) => Partial<TextPart>): Parts {
  const part = parts.at(index);
  return part?.type === "text" ? parts.with(index, { ...part, ...change(part) }) : parts;
}

function applyChunkToParts(parts: Parts, chunk: ChatChunk): Parts {
  switch (chunk.type) {
    case "start-step":
      return [...parts, { type: "step-start" }];
    case "reset-step":
      return parts.slice(0, parts.findLastIndex(({ type }) => type === "step-start") + 1);
    case "text-start":
      return [...parts, { type: "text", text: "" }];
    case "text-delta":
      return updateTextPart(parts, -1, ({ text, providerMetadata = chunk.providerMetadata }) => ({
        text: text + chunk.delta,
        providerMetadata,
      }));
    case "data-html":
      return updateTextPart(parts, chunk.data.index ?? -1, ({ html = "" }) => ({
        html: html.slice(0, chunk.data.keep) + chunk.data.add,
      }));
    case "tool-input-available": {
      const { toolName, toolCallId, input, providerMetadata: callProviderMetadata } = chunk;
      // The stream does not tie a tool's name to the types of its input and output. The server's tools do.
      const call = { type: `tool-${toolName}`, toolCallId, state: "input-available", input, callProviderMetadata };
      return [...parts, call as ToolPart];
    }
    case "tool-output-available":
      return parts.map((part) =>
        "toolCallId" in part && part.toolCallId === chunk.toolCallId
          ? ({ ...part, state: "output-available", output: chunk.output } as ToolPart)
          : part,
      );
    default:
      return parts;
  }
}

/**
 * Returns `answer` with `chunk` applied; used by both server and client. Unchanged parts keep their identity, so tables
 * and charts do not re-render on each delta. The AI SDK's reader clones every row for each chunk and adds zod to the
 * client bundle.
 */
export function applyChunk(answer: ChatMessage, chunk: ChatChunk): ChatMessage {
  return {
    ...answer,
    id: (chunk.type === "start" && chunk.messageId) || answer.id,
    metadata: "messageMetadata" in chunk ? { ...answer.metadata, ...chunk.messageMetadata } : answer.metadata,
    parts: applyChunkToParts(answer.parts, chunk),
  };
}

export function createEmptyAnswer(): ChatMessage {
  return { id: "pending", role: "assistant", parts: [], metadata: { status: "running" } };
}
