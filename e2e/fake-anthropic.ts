import { createHash, randomUUID } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { type Completion, type Failure, FakeProvider, fakeApiKey, type Outcome } from "./fake-provider";

interface Block {
  type: string;
  text?: string;
  id?: string;
  tool_use_id?: string;
  signature?: string;
}

export interface AnthropicRequest {
  model: string;
  max_tokens?: number;
  system?: Block[];
  tools?: { name: string; input_schema: { type?: string } }[];
  tool_choice?: { type: string };
  messages: { role: string; content: Block[] }[];
}

const model = "claude-sonnet-5-5";

/** Anthropic's Messages API, with a model that always thinks. */
export class FakeAnthropic extends FakeProvider<AnthropicRequest> {
  protected readonly basePath = "/v1";

  protected route({ url, headers }: IncomingMessage, body: AnthropicRequest): Outcome<AnthropicRequest> {
    if (headers["x-api-key"] !== fakeApiKey) return { code: 401, message: "invalid x-api-key" };
    if (!headers["anthropic-version"]) return { code: 400, message: "anthropic-version: header is required" };
    if (url?.startsWith("/v1/models")) return { json: { data: [{ id: model }] } };
    if (url !== "/v1/messages" || body.model !== model) return { code: 404, message: `model: ${body.model}` };
    return {
      validationErrors: findValidationErrors(body),
      recorded: body,
      stream: (reply) => streamEvents(reply, body),
    };
  }

  protected override formatError({ message }: Failure): object {
    return { type: "error", error: { type: "invalid_request_error", message } };
  }
}

/** A thinking block's signature is bound to the system prompt, the tools and the `messageCount` messages before it. */
function createSignature({ system, tools, messages }: AnthropicRequest, messageCount: number): string {
  return createHash("sha256")
    .update(JSON.stringify([system, tools, messages.slice(0, messageCount)]))
    .digest("base64");
}

function* findValidationErrors(request: AnthropicRequest): Generator<string> {
  const { max_tokens, tools = [], tool_choice, messages } = request;
  if (!max_tokens) yield "max_tokens: Field required";
  if (tools.some((tool) => tool.input_schema.type !== "object")) yield "input_schema.type: Input should be 'object'";
  if (["any", "tool"].includes(tool_choice?.type ?? "")) yield "tool_choice: forced tool use is not supported";
  if (messages[0]?.role !== "user" || messages.at(-1)?.role !== "user")
    yield "A user message must come first and last.";
  for (const [index, { content }] of messages.entries()) {
    if (content.length === 0 || content.some(({ text }) => text?.trim() === "")) {
      yield `messages.${index}: text content blocks must contain non-whitespace text`;
    }
    const callIds = content.flatMap(({ id }) => id ?? []);
    if (callIds.some((id) => !/^[\w-]+$/.test(id)))
      yield `messages.${index}: tool_use.id should match ^[a-zA-Z0-9_-]+$`;
    const resultIds = messages[index + 1]?.content.slice(0, callIds.length).map((block) => block.tool_use_id) ?? [];
    if (callIds.some((id) => !resultIds.includes(id))) {
      yield `messages.${index}: tool_use ids were found without tool_result blocks immediately after`;
    }
    if (content.some(({ type, signature }) => type === "thinking" && signature !== createSignature(request, index))) {
      yield `messages.${index}: Invalid \`signature\` in \`thinking\` block. The block is bound to a different conversation.`;
    }
  }
}

async function* streamEvents(reply: Completion, body: AnthropicRequest): AsyncGenerator<object> {
  let index = 0;
  function* streamBlock(block: object, ...deltas: object[]): Generator<object> {
    yield { type: "content_block_start", index, content_block: block };
    for (const delta of deltas) yield { type: "content_block_delta", index, delta };
    yield { type: "content_block_stop", index: index++ };
  }
  yield { type: "message_start", message: { usage: { input_tokens: reply.inputTokenCount } } };
  yield { type: "ping" };
  yield* streamBlock(
    { type: "thinking", thinking: "" },
    { type: "thinking_delta", thinking: "Thinking." },
    { type: "signature_delta", signature: createSignature(body, body.messages.length) },
  );
  for await (const text of reply.textChunks ?? [])
    yield* streamBlock({ type: "text", text: "" }, { type: "text_delta", text });
  for (const { name, args = {} } of reply.calls) {
    const block = { type: "tool_use", id: `toolu_${randomUUID()}`, name, input: {} };
    yield* streamBlock(block, { type: "input_json_delta", partial_json: JSON.stringify(args) });
  }
  const stop_reason = reply.finishReason ?? (reply.calls.length > 0 ? "tool_use" : "end_turn");
  yield { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 20 } };
  yield { type: "message_stop" };
}
