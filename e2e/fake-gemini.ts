import type { IncomingMessage } from "node:http";
import { type Completion, type Failure, FakeProvider, fakeApiKey, type Outcome } from "./fake-provider";
import { createThoughtSignature, findValidationErrors, type GeminiPart, type GeminiRequest } from "./gemini-rules";

/** A recorded request, with the fields that tests assert on most often. */
export interface RecordedRequest {
  body: GeminiRequest;
  system: string;
  question: string;
  /** What the tools have returned since the question. */
  results: string[];
  toolNames: string[];
}

const models = ["gemini-3.8-flash", "gemini-3.5-flash-lite"];

export class FakeGemini extends FakeProvider<RecordedRequest> {
  protected readonly basePath = "/v1beta";

  static start(): Promise<FakeGemini> {
    return new FakeGemini().listen();
  }

  /** The settings that point Asklite here. */
  get env(): Record<string, string> {
    return {
      ASKLITE_MODEL: `google:${models[0]}`,
      ASKLITE_MODEL_URL: this.url,
      GOOGLE_GENERATIVE_AI_API_KEY: fakeApiKey,
    };
  }

  protected route({ url, headers }: IncomingMessage, body: GeminiRequest): Outcome<RecordedRequest> {
    if (headers["x-goog-api-key"] !== fakeApiKey)
      return { code: 400, message: "API key not valid. Please pass a valid API key." };
    if (url?.startsWith("/v1beta/models?")) {
      const chatModels = models.map((id) => ({
        name: `models/${id}`,
        supportedGenerationMethods: ["generateContent"],
      }));
      return {
        json: { models: [...chatModels, { name: "models/aqa", supportedGenerationMethods: ["generateAnswer"] }] },
      };
    }
    const model = url?.match(/^\/v1beta\/models\/(.+):streamGenerateContent\?alt=sse$/)?.[1] ?? "";
    if (!models.includes(model)) return { code: 404, message: `models/${model} is not found.` };
    return {
      validationErrors: findValidationErrors(body, model),
      recorded: summarizeRequest(body),
      stream: (reply) => streamEvents(reply, model),
    };
  }

  /** Gemini gives the retry delay only in the body. */
  protected override getErrorHeaders(): Record<string, string> {
    return {};
  }

  protected override formatError({ code, message, retryDelay }: Failure): object {
    const details = retryDelay ? [{ "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay }] : [];
    const status = { 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED", 503: "UNAVAILABLE" }[code] ?? "INVALID_ARGUMENT";
    return { error: { code, message, status, details } };
  }
}

/** Returns a promise that pauses a scripted response, and the function that resolves it. */
export function createLatch(): { opened: Promise<void>; open: () => void } {
  const { promise: opened, resolve: open } = Promise.withResolvers<void>();
  return { opened, open };
}

function summarizeRequest(body: GeminiRequest): RecordedRequest {
  const questionIndex = body.contents.findLastIndex(({ role, parts }) => role === "user" && parts[0]?.text);
  const currentTurnParts = body.contents.slice(questionIndex).flatMap(({ parts }) => parts);
  return {
    body,
    system: body.systemInstruction?.parts.map(({ text }) => text).join("\n") ?? "",
    question: currentTurnParts[0]?.text ?? "",
    results: currentTurnParts.flatMap(({ functionResponse }) =>
      functionResponse ? String(functionResponse.response.content) : [],
    ),
    toolNames: body.tools?.flatMap((tool) => tool.functionDeclarations.map(({ name }) => name)) ?? [],
  };
}

async function* streamEvents(reply: Completion, model: string): AsyncGenerator<object> {
  const { finishReason = "STOP", finishMessage, blockReason } = reply;
  const toEvent = (parts: GeminiPart[]): object => ({ candidates: [{ content: { role: "model", parts } }] });
  for await (const text of reply.textChunks ?? []) yield toEvent([{ text }]);
  const [first, ...others] = reply.calls.map((functionCall) => ({ functionCall }));
  // Of parallel calls, only the first is signed.
  if (first) yield toEvent([{ ...first, thoughtSignature: createThoughtSignature(model) }, ...others]);

  const usageMetadata = { promptTokenCount: reply.inputTokenCount, candidatesTokenCount: 20 };
  if (finishReason === "HANG_UP") throw new Error("The script drops the connection.");
  if (blockReason) yield { promptFeedback: { blockReason }, usageMetadata };
  else if (finishReason) yield { candidates: [{ finishReason, finishMessage }], usageMetadata };
}
