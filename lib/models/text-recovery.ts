import type {
  LanguageModelV4CallOptions,
  LanguageModelV4Prompt,
  LanguageModelV4StreamResult,
  LanguageModelV4StreamPart as StreamPart,
} from "@ai-sdk/provider";
import { generateId, type LanguageModelMiddleware, type ProviderMetadata } from "ai";
import type { ModelTraits } from "./compatibility";
import { malformedCallReason } from "./finish-errors";
import { filterAssistantParts } from "./prompt-parts";
import { parseTextToolCalls, type TextToolCall, toolCallTagPattern } from "./text-tool-calls";

const closingTag = "</think>";
/** The start of a tag, a JSON value or a code fence, or an incomplete one at the end of the text. */
const markupStartPattern = /<(?:[a-z|/]|$)|\{|\[\s*(?:\{|$)|\[T(?:O|$)|```|`+$/;
const retractionMetadata = { asklite: { isRetracted: true } };

/** Whether a `text-end` part with `metadata` ends text that was reasoning, and must be removed from the answer. */
export function isRetractedText(metadata?: ProviderMetadata): boolean {
  return metadata?.asklite?.isRetracted === true;
}

/** Handles what a server's parser left in the text: tool calls, and reasoning that has only its closing tag. */
export function createTextRecoveryMiddleware(traits: ModelTraits): LanguageModelMiddleware {
  return {
    transformParams: async ({ params }) => ({
      ...params,
      prompt: filterAssistantParts(params.prompt, (part) => !isRetractedText(part.providerOptions)),
    }),
    async wrapStream({ doStream, params }): Promise<LanguageModelV4StreamResult> {
      const { stream, ...result } = await doStream();
      const recovery = new TextRecovery(params, traits);
      const transform = new TransformStream<StreamPart, StreamPart>({
        transform(part, controller) {
          for (const outputPart of recovery.transformPart(part)) controller.enqueue(outputPart);
        },
      });
      return { ...result, stream: stream.pipeThrough(transform) };
    },
  };
}

/** Streams text up to the first markup, and buffers the rest until it can be classified. */
class TextRecovery {
  private buffer = "";
  private textId?: string;
  private textMetadata?: ProviderMetadata;
  private hasReasoning = false;
  private hasNativeCalls = false;

  constructor(
    private readonly params: LanguageModelV4CallOptions,
    private readonly traits: ModelTraits,
  ) {}

  *transformPart(part: StreamPart): Generator<StreamPart> {
    switch (part.type) {
      case "text-start":
      case "text-end":
      case "text-delta":
        this.textMetadata = part.providerMetadata ?? this.textMetadata;
        if (part.type === "text-delta") yield* this.appendText(part.delta);
        return;
      case "reasoning-start":
        this.hasReasoning = true;
        break;
      case "tool-input-start":
      case "tool-call":
        this.hasNativeCalls = true;
        yield* this.endText();
        break;
      case "finish":
        return yield* this.finishResponse(part);
    }
    yield part;
  }

  private *appendText(delta: string): Generator<StreamPart> {
    this.buffer += delta;
    const tagIndex = this.hasReasoning || this.hasNativeCalls ? -1 : this.buffer.indexOf(closingTag);
    if (tagIndex >= 0 && !getInputText(this.params.prompt).includes(closingTag)) {
      this.hasReasoning = this.traits.startsWithReasoning = true;
      this.buffer = this.buffer.slice(tagIndex + closingTag.length);
      if (this.textId) yield { type: "text-end", id: this.textId, providerMetadata: retractionMetadata };
      this.textId = undefined;
    }
    if (this.traits.startsWithReasoning && !this.hasReasoning) return;
    const markupIndex = this.buffer.search(markupStartPattern);
    yield* this.flushText(markupIndex < 0 ? this.buffer.length : markupIndex);
  }

  private *flushText(length: number): Generator<StreamPart> {
    const text = this.buffer.slice(0, length);
    this.buffer = this.buffer.slice(length);
    const delta = this.textId ? text : text.trimStart();
    if (!delta) return;
    if (!this.textId) {
      this.textId = generateId();
      yield { type: "text-start", id: this.textId };
    }
    yield { type: "text-delta", id: this.textId, delta, providerMetadata: this.textMetadata };
  }

  private *endText(): Generator<StreamPart> {
    yield* this.flushText(this.buffer.length);
    if (this.textId) yield { type: "text-end", id: this.textId, providerMetadata: this.textMetadata };
    this.textId = this.textMetadata = undefined;
  }

  private *finishResponse(finish: Extract<StreamPart, { type: "finish" }>): Generator<StreamPart> {
    let { finishReason } = finish;
    const isComplete = finishReason.unified !== "length";
    if (isComplete && !this.hasReasoning) this.traits.startsWithReasoning = false;
    const { tools = [], toolChoice, prompt } = this.params;
    const isToolName = (toolName?: string): boolean => tools.some(({ name }) => name === toolName);
    const isTagged = toolCallTagPattern.test(this.buffer);
    const calls = parseTextToolCalls(this.buffer).filter(({ toolName }) => isTagged || isToolName(toolName));
    // Ollama removes the tag from a call that it cannot parse.
    const leadingName = this.textId ? undefined : /^\s*\{\s*"name":\s*"([\w-]+)"/.exec(this.buffer)?.[1];
    const isCall =
      (isTagged || calls.length > 0 || isToolName(leadingName)) &&
      !this.hasNativeCalls &&
      !quotesData(this.buffer, calls, prompt);
    if (isCall) {
      // Text after a call is the model's guess at the result.
      this.buffer = "";
      if (calls.length > 0) finishReason = { ...finishReason, unified: "tool-calls" };
      else if (isComplete) finishReason = { unified: "error", raw: malformedCallReason };
    }
    yield* this.endText();
    if (isCall && toolChoice?.type !== "none") {
      for (const call of calls) yield { type: "tool-call", toolCallId: generateId(), ...call };
    }
    yield { ...finish, finishReason };
  }
}

/** Whether `text` repeats a call that a tool result or the schema contains. Stored values must never run. */
function quotesData(text: string, calls: TextToolCall[], prompt: LanguageModelV4Prompt): boolean {
  // Results escape their cells, so only letters and digits are compared.
  const normalize = (value: string): string => value.replace(/\\+[nrt]|[^\p{L}\p{N}]/gu, "");
  const data = normalize(getInputText(prompt.filter(({ role }) => role !== "user")));
  if (calls.length === 0) {
    const tag = toolCallTagPattern.exec(text)?.[0];
    return tag !== undefined && getInputText(prompt).includes(tag);
  }
  return calls.some(({ toolName, input }) =>
    ["", "arguments", "parameters", "ARGS"].some(
      (key) => input !== "{}" && data.includes(normalize(toolName + key + input)),
    ),
  );
}

function getInputText(prompt: LanguageModelV4Prompt): string {
  return JSON.stringify(prompt.filter(({ role }) => role !== "assistant"));
}
