import type { IncomingMessage, ServerResponse } from "node:http";
import { type Completion, type Failure, FakeProvider, type Outcome } from "./fake-provider";

export interface OllamaRequest {
  model: string;
  think?: boolean | string;
  truncate?: boolean;
  tools?: object[];
  options?: { num_ctx?: number };
  messages: { role: string; content: unknown; tool_calls?: { function: { arguments: unknown } }[] }[];
}

interface OllamaModel {
  capabilities: string[];
  contextLength: number;
  charactersPerToken?: number;
}

const models: Record<string, OllamaModel> = {
  "qwen3:latest": { capabilities: ["completion", "tools", "thinking"], contextLength: 40_960 },
  "llama3.2:3b": { capabilities: ["completion", "tools"], contextLength: 131_072 },
  "short-context:latest": { capabilities: ["completion", "tools"], contextLength: 512 },
  "dense-tokens:latest": { capabilities: ["completion", "tools"], contextLength: 131_072, charactersPerToken: 1 },
  "no-tools:latest": { capabilities: ["completion"], contextLength: 8_192 },
};
const defaultContextLength = 4_096;

/** Ollama's native API. */
export class FakeOllama extends FakeProvider<OllamaRequest> {
  protected readonly basePath = "";

  protected route({ url }: IncomingMessage, body: OllamaRequest): Outcome<OllamaRequest> {
    if (url === "/api/tags") return { json: { models: Object.keys(models).map((name) => ({ name })) } };
    if (url !== "/api/show" && url !== "/api/chat") return { code: 404, message: "404 page not found" };
    const model = models[body.model] ?? models[`${body.model}:latest`];
    if (!model) return { code: 404, message: `model '${body.model}' not found` };
    if (url === "/api/show") {
      return {
        json: { capabilities: model.capabilities, model_info: { "llama.context_length": model.contextLength } },
      };
    }
    return {
      validationErrors: findValidationErrors(body, model),
      recorded: body,
      stream: (reply) => streamEvents(reply, body, model),
    };
  }

  protected override sendEvent(response: ServerResponse, event: object): void {
    if (!response.headersSent) response.writeHead(200, { "content-type": "application/x-ndjson" });
    response.write(`${JSON.stringify(event)}\n`);
  }

  protected override formatError({ message }: Failure): object {
    return { error: message };
  }
}

function countTokens({ messages, tools }: OllamaRequest, { charactersPerToken = 4 }: OllamaModel): number {
  return Math.ceil(JSON.stringify([messages, tools]).length / charactersPerToken);
}

function* findValidationErrors(request: OllamaRequest, model: OllamaModel): Generator<string> {
  const { messages, tools, think, truncate, options } = request;
  if (tools && !model.capabilities.includes("tools")) yield `${request.model} does not support tools`;
  if (think && !model.capabilities.includes("thinking")) yield `"${request.model}" does not support thinking`;
  for (const { content, tool_calls = [] } of messages) {
    if (typeof content !== "string")
      yield "json: cannot unmarshal into Go struct field messages.content of type string";
    if (tool_calls.some((call) => typeof call.function.arguments !== "object"))
      yield "json: arguments must be an object";
  }
  if (countTokens(request, model) > Math.min(options?.num_ctx ?? defaultContextLength, model.contextLength)) {
    // Without `truncate: false`, the real server returns 200 for the shortened prompt.
    yield truncate === false ? "the input length exceeds the context length" : "The prompt was silently truncated.";
  }
}

async function* streamEvents(reply: Completion, body: OllamaRequest, model: OllamaModel): AsyncGenerator<object> {
  const toEvent = (message: object): object => ({
    message: { role: "assistant", content: "", ...message },
    done: false,
  });
  if (model.capabilities.includes("thinking") && body.think !== false) yield toEvent({ thinking: "Thinking." });
  for await (const content of reply.textChunks ?? []) yield toEvent({ content });
  for (const { name, args = {} } of reply.calls)
    yield toEvent({ tool_calls: [{ function: { name, arguments: args } }] });
  const usage = { prompt_eval_count: countTokens(body, model), eval_count: 20 };
  yield { ...toEvent({}), done: true, done_reason: reply.finishReason ?? "stop", ...usage };
}
