import { randomUUID } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { type Completion, FakeProvider, fakeApiKey, type Outcome } from "./fake-provider";

export interface ChatCompletionsRequest {
  model: string;
  reasoning_effort?: string;
  messages: { role: string; reasoning_content?: string; tool_call_id?: string; tool_calls?: { id: string }[] }[];
}

/** Each model has the rules of one kind of server. `reasoningField` is the delta field that holds its reasoning. */
const models: Record<string, { reasoningField?: "reasoning" | "reasoning_content" }> = {
  /** Rejects `reasoning_effort`. */
  plain: {},
  /** Rejects `reasoning_content` in a request, as Cerebras does too. */
  groq: { reasoningField: "reasoning" },
  /** Requires `reasoning_content` on every assistant message that has tool calls. */
  deepseek: { reasoningField: "reasoning_content" },
};
const requestFields = ["model", "messages", "tools", "tool_choice", "stream", "stream_options", "reasoning_effort"];

/** A server that is compatible with OpenAI's Chat Completions API. */
export class FakeChatCompletions extends FakeProvider<ChatCompletionsRequest> {
  protected readonly basePath = "/v1";

  protected route({ url, headers }: IncomingMessage, body: ChatCompletionsRequest): Outcome<ChatCompletionsRequest> {
    if (headers.authorization !== `Bearer ${fakeApiKey}`) return { code: 401, message: "Invalid API Key" };
    if (url === "/v1/models") return { json: { data: Object.keys(models).map((id) => ({ id })) } };
    if (url !== "/v1/chat/completions" || !models[body.model]) return { code: 404, message: "Not found." };
    return {
      validationErrors: findValidationErrors(body),
      recorded: body,
      stream: (reply) => streamEvents(reply, body),
    };
  }
}

function* findValidationErrors(request: ChatCompletionsRequest): Generator<string> {
  const { model, messages, reasoning_effort } = request;
  for (const field of Object.keys(request))
    if (!requestFields.includes(field)) yield `property '${field}' is unsupported`;
  if (reasoning_effort && !models[model]?.reasoningField) yield "`reasoning_effort` is not supported with this model";
  for (const [index, { role, reasoning_content, tool_calls = [] }] of messages.entries()) {
    if (role === "system" && index > 0) yield "The system message must be the first message.";
    if (role === "user" && messages[index - 1]?.role === "tool") yield "Unexpected role 'user' after role 'tool'.";
    if (model !== "deepseek" && reasoning_content !== undefined) yield "property 'reasoning_content' is unsupported";
    if (model === "deepseek" && tool_calls.length > 0 && reasoning_content === undefined) {
      yield "The `reasoning_content` in the thinking mode must be passed back to the API.";
    }
    if (tool_calls.some((call) => "extra_content" in call)) yield "property 'extra_content' is unsupported";
    if (tool_calls.some(({ id }) => id.length > 40)) yield "Invalid tool call id: string too long.";
    const resultIds = messages.slice(index + 1, index + 1 + tool_calls.length).map((message) => message.tool_call_id);
    if (tool_calls.some(({ id }) => !resultIds.includes(id)))
      yield "Each tool call must be followed by a tool message.";
  }
}

async function* streamEvents(reply: Completion, body: ChatCompletionsRequest): AsyncGenerator<object> {
  const toEvent = (delta: object): object => ({ choices: [{ delta }] });
  const reasoningField = models[body.model]?.reasoningField;
  if (reasoningField) yield toEvent({ [reasoningField]: "Thinking." });
  for await (const content of reply.textChunks ?? []) yield toEvent({ content });
  for (const [index, { name, args = {} }] of reply.calls.entries()) {
    // Some servers use characters in an id that other providers reject.
    const id = `functions.${randomUUID().slice(0, 8)}:${index}`;
    yield toEvent({ tool_calls: [{ index, id, function: { name, arguments: JSON.stringify(args) } }] });
  }
  yield {
    choices: [{ finish_reason: reply.finishReason ?? (reply.calls.length > 0 ? "tool_calls" : "stop") }],
    usage: { prompt_tokens: reply.inputTokenCount, completion_tokens: 20 },
  };
}
