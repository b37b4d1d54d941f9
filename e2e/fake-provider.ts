import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

/** One scripted response. With no fields, it is an empty response that ends normally. */
export interface ScriptedResponse {
  /** Shorthand for one call of `run_select`. */
  sql?: string;
  calls?: { name: string; args?: object }[];
  /** An array is streamed one element at a time, awaiting each promise in it. */
  text?: string | (string | Promise<unknown>)[];
  /** In the provider's own terms. Gemini's fake omits it for null, and drops the connection for "HANG_UP". */
  finishReason?: string | null;
  /** Gemini only. */
  finishMessage?: string;
  /** Gemini only. */
  blockReason?: string;
  failure?: Failure;
}

export interface Failure {
  code: number;
  message?: string;
  /** Such as "60s". */
  retryDelay?: string;
}

export type Responder<Request> = (recorded: Request) => ScriptedResponse | Promise<ScriptedResponse>;

/** A scripted response as a provider's fake streams it. */
export interface Completion extends Omit<ScriptedResponse, "sql" | "text"> {
  calls: NonNullable<ScriptedResponse["calls"]>;
  textChunks?: AsyncIterable<string>;
  inputTokenCount: number;
}

/** What a fake does with a request: it fails, returns JSON, or validates a model call and streams its events. */
export type Outcome<Request> =
  | Failure
  | { json: object }
  | { validationErrors: Iterable<string>; recorded: Request; stream(completion: Completion): AsyncIterable<object> };

/** The release fixture has this key saved. */
export const fakeApiKey = "fake-gemini-key";

/** A model provider on loopback. It applies the provider's request validation, then returns the scripted responses. */
export abstract class FakeProvider<Request> {
  url = "";
  /** The requests that passed validation. */
  requests: Request[] = [];
  /** The validation errors of the other requests. */
  rejections: string[] = [];
  /** The fallback responder, used when the script queue is empty. */
  respond: Responder<Request> = () => ({ failure: { code: 400, message: "The fake model has no more replies." } });

  protected abstract readonly basePath: string;
  private queue: (ScriptedResponse | Responder<Request>)[] = [];
  private readonly server = createServer(async (request, response) => {
    try {
      const body = request.method === "POST" ? await json(request) : undefined;
      await this.sendOutcome(response, this.route(request, body), body);
    } catch (error) {
      response.destroy(error as Error);
    }
  });

  async listen(): Promise<this> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}${this.basePath}`;
    return this;
  }

  /** Replaces the queue of scripted responses, and clears `requests` and `rejections`. */
  setScript(...replies: (ScriptedResponse | Responder<Request>)[]): void {
    this.queue = replies;
    this.requests = [];
    this.rejections = [];
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  protected abstract route(request: IncomingMessage, body: unknown): Outcome<Request>;

  protected formatError({ message }: Failure): object {
    return { error: { message } };
  }

  protected getErrorHeaders({ retryDelay }: Failure): Record<string, string> {
    return retryDelay ? { "retry-after": String(Number.parseFloat(retryDelay)) } : {};
  }

  protected sendEvent(response: ServerResponse, event: object): unknown {
    return sendEvent(response, event);
  }

  private sendError(response: ServerResponse, { message = "Failed.", ...failure }: Failure): void {
    response.setHeaders(new Headers(this.getErrorHeaders(failure)));
    sendJson(response, this.formatError({ ...failure, message }), failure.code);
  }

  private async sendOutcome(response: ServerResponse, outcome: Outcome<Request>, body: unknown): Promise<void> {
    if ("code" in outcome) return this.sendError(response, outcome);
    if ("json" in outcome) return sendJson(response, outcome.json);
    const [validationError] = outcome.validationErrors;
    if (validationError) {
      this.rejections.push(validationError);
      return this.sendError(response, { code: 400, message: validationError });
    }
    this.requests.push(outcome.recorded);
    const next = this.queue.shift() ?? this.respond;
    const { sql, text, calls = [], ...reply } = typeof next === "function" ? await next(outcome.recorded) : next;
    if (reply.failure) return this.sendError(response, reply.failure);
    const events = outcome.stream({
      ...reply,
      calls: sql ? [{ name: "run_select", args: { sql } }] : calls,
      textChunks: text === undefined ? undefined : readTextChunks([text].flat()),
      inputTokenCount: Math.ceil(JSON.stringify(body).length / 4),
    });
    for await (const event of events) await this.sendEvent(response, event);
    response.end();
  }
}

export function sendJson(response: ServerResponse, value: object, status = 200): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
}

/** Writes one server-sent event, and resolves when it has been flushed. */
export function sendEvent(response: ServerResponse, event: object): Promise<unknown> {
  if (!response.headersSent) response.writeHead(200, { "content-type": "text/event-stream" });
  return new Promise((resolve) => response.write(`data: ${JSON.stringify(event)}\r\n\r\n`, resolve));
}

async function* readTextChunks(chunks: unknown[]): AsyncGenerator<string> {
  for (const chunk of chunks) {
    if (typeof chunk === "string") yield chunk;
    else await chunk;
  }
}
