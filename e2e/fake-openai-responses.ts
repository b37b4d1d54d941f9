import { randomUUID } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { type Completion, type Failure, FakeProvider, fakeApiKey, type Outcome } from "./fake-provider";

export interface ResponsesRequest {
  model: string;
  store?: boolean;
  include?: string[];
  temperature?: number;
  reasoning?: { effort?: string; summary?: string };
  tools?: { name: string; strict?: boolean }[];
  input: { type?: string; id?: string; call_id?: string; encrypted_content?: string }[];
}

const model = "gpt-5.6";

/** OpenAI's own service, with a reasoning model that accepts tools only in the Responses API. */
export class FakeOpenAiResponses extends FakeProvider<ResponsesRequest> {
  /** Reasoning summaries require a verified organisation. */
  isVerified = true;
  protected readonly basePath = "/v1";

  protected route({ url, headers }: IncomingMessage, body: ResponsesRequest): Outcome<ResponsesRequest> {
    if (headers.authorization !== `Bearer ${fakeApiKey}`) return { code: 401, message: "Incorrect API key provided." };
    if (url === "/v1/models") return { json: { data: [{ id: model }] } };
    if (body.model !== model) return { code: 404, message: `The model ${body.model} does not exist.` };
    const validationErrors =
      url === "/v1/responses"
        ? findValidationErrors(body, this.isVerified)
        : [`Function tools are not supported for ${model} in /v1/chat/completions. Please use /v1/responses instead.`];
    return { validationErrors, recorded: body, stream: (reply) => streamEvents(reply, body) };
  }

  protected override formatError({ message }: Failure): object {
    return { error: { message, type: "invalid_request_error" } };
  }
}

function* findValidationErrors(
  { input, tools = [], reasoning, temperature }: ResponsesRequest,
  isVerified: boolean,
): Generator<string> {
  if (reasoning?.summary && !isVerified) yield "Your organization must be verified to generate reasoning summaries.";
  if (temperature !== undefined) yield "Unsupported parameter: 'temperature' is not supported with this model.";
  // `strict` defaults to true, and Asklite's tools have optional arguments.
  if (tools.some(({ strict }) => strict !== false))
    yield "Invalid schema: 'required' must include every key in properties.";
  for (const { type, id, call_id, encrypted_content } of input) {
    if (type === "item_reference" || (type === "reasoning" && !encrypted_content)) {
      yield `Item with id '${id}' not found. Items are not persisted when store is set to false.`;
    }
    // Each id that this server generates ends with the id of its response.
    if (id && !input.some((item) => item.id === `rs_${id.split("_").at(-1)}`)) {
      yield `Item '${id}' was provided without its required 'reasoning' item.`;
    }
    if (call_id && call_id.length > 64) yield "Invalid 'call_id': string too long.";
    if (call_id && input.filter((item) => item.call_id === call_id).length !== 2) {
      yield `No tool output found for function call ${call_id}.`;
    }
  }
}

async function* streamEvents(reply: Completion, body: ResponsesRequest): AsyncGenerator<object> {
  const responseId = randomUUID();
  let output_index = 0;
  async function* streamItem(item: Record<string, unknown>, deltas?: AsyncIterable<string>): AsyncGenerator<object> {
    yield { type: "response.output_item.added", output_index, item };
    for await (const delta of deltas ?? [])
      yield { type: "response.output_text.delta", output_index, item_id: item.id, delta };
    yield { type: "response.output_item.done", output_index: output_index++, item: { ...item, status: "completed" } };
  }
  yield { type: "response.created", response: { id: responseId, created_at: 0, model } };
  const encrypted_content = body.include?.includes("reasoning.encrypted_content") ? "encrypted" : null;
  yield* streamItem({ type: "reasoning", id: `rs_${responseId}`, encrypted_content });
  if (reply.textChunks) yield* streamItem({ type: "message", id: `msg_${responseId}` }, reply.textChunks);
  for (const [index, { name, args = {} }] of reply.calls.entries()) {
    const ids = { id: `fc_${index}_${responseId}`, call_id: `call_${randomUUID()}` };
    yield* streamItem({ type: "function_call", ...ids, name, arguments: JSON.stringify(args) });
  }
  yield {
    type: reply.finishReason ? "response.incomplete" : "response.completed",
    response: {
      incomplete_details: reply.finishReason ? { reason: reply.finishReason } : null,
      usage: { input_tokens: reply.inputTokenCount, output_tokens: 20 },
    },
  };
}
