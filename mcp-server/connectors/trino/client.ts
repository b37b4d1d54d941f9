import { once } from "node:events";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { setTimeout } from "node:timers/promises";
import { AskliteError, isAskliteError } from "@/core/contract/errors";
import { formatHostAndPort } from "@/core/contract/server-address";
import {
  connectTimeoutMs,
  createAuthenticationError,
  createConnectionLostError,
  describeServer,
  translateConnectError,
} from "../network/server-errors";
import type { SessionOptions } from "../network/session";
import { BatchSizer, getTlsOptions } from "../network/transport";
import { type TrinoFailure, translateTrinoFailure } from "./errors";
import { parseExactJson, type TypeSignature } from "./values";

export interface ResultPage {
  nextUri?: string;
  columns?: { name: string; type: string; typeSignature: TypeSignature }[];
  data?: unknown[][];
  error?: TrinoFailure;
}

/** The protocol requires a retry after these statuses, which a load balancer may send. */
const retry = { statuses: [429, 502, 503, 504], attemptCount: 20, delayMs: 100 };

/** For this long after a worker fails, the coordinator may still assign tasks to it, which fails their queries too. */
const nodeListRefreshMs = 10_000;
const nodeFailureTimesByOrigin = new Map<string, number>();

/** Trino's HTTP client protocol, for one statement at a time. */
export class TrinoClient {
  transactionId?: string;
  private nextUri?: string;
  private readonly agent: http.Agent;
  private readonly origin: string;
  private readonly sizer: BatchSizer;

  constructor(private readonly options: SessionOptions) {
    const tls = getTlsOptions(options.address);
    this.agent = tls ? new https.Agent({ ...tls, keepAlive: true }) : new http.Agent({ keepAlive: true });
    this.origin = `${tls ? "https" : "http"}://${formatHostAndPort(options.address)}`;
    this.sizer = new BatchSizer(options.limits);
  }

  /** Yields the pages of a statement's result, and cancels the statement if the caller stops early. */
  async *execute(sql: string, headers: Record<string, string> = {}): AsyncIterable<ResultPage> {
    const failedAt = nodeFailureTimesByOrigin.get(this.origin) ?? -Infinity;
    const delayMs = failedAt + nodeListRefreshMs - performance.now();
    // The failed query's own ROLLBACK must not delay its error.
    if (delayMs > 0 && sql !== "ROLLBACK") await setTimeout(delayMs);
    try {
      let page = await this.fetchPage("POST", "/v1/statement", headers, sql);
      for (;;) {
        this.nextUri = page.nextUri;
        if (page.error?.errorName.startsWith("REMOTE_")) nodeFailureTimesByOrigin.set(this.origin, performance.now());
        if (page.error) throw translateTrinoFailure(page.error, this.options.address);
        yield page;
        if (!page.nextUri) return;
        page = await this.fetchPage("GET", page.nextUri);
      }
    } finally {
      await this.cancel().catch(() => {});
    }
  }

  async cancel(): Promise<void> {
    const { nextUri } = this;
    this.nextUri = undefined;
    if (nextUri) await this.send("DELETE", nextUri);
  }

  close(): void {
    this.agent.destroy();
  }

  private async fetchPage(method: string, uri: string, headers = {}, body?: string): Promise<ResultPage> {
    const { address } = this.options;
    for (let attempt = 1; ; attempt++) {
      const { response, text } = await this.send(method, uri, headers, body).catch((error) => {
        if (isAskliteError(error)) throw error;
        throw method === "POST"
          ? translateConnectError(error, address)
          : createConnectionLostError(address, `${error.message}.`);
      });
      const status = response.statusCode ?? 0;
      if (status === 200 && response.headers["content-type"]?.includes("json")) {
        this.transactionId ??= response.headers["x-trino-started-transaction-id"] as string | undefined;
        return parseExactJson(text);
      }
      if (status === 401) throw createAuthenticationError(address);
      if (!retry.statuses.includes(status) || attempt === retry.attemptCount) {
        const hint = "Check the host and the port, and whether the server requires TLS (ssl=true).";
        throw new AskliteError(
          "unavailable",
          `${describeServer(address)} answered HTTP ${status} with no result.`,
          hint,
        );
      }
      await setTimeout(retry.delayMs);
    }
  }

  private async send(
    method: string,
    uri: string,
    headers = {},
    body?: string,
  ): Promise<{ response: IncomingMessage; text: string }> {
    const { user, password, database, schemas } = this.options.address;
    // Only the path of `nextUri` is used, so that credentials go to no other host.
    const { pathname, search } = new URL(uri, this.origin);
    const request = (this.origin.startsWith("https") ? https : http).request(this.origin + pathname + search, {
      method,
      agent: this.agent,
      auth: password && `${user}:${password}`,
      // The server answers each poll within seconds, with or without rows.
      timeout: 3 * connectTimeoutMs,
      headers: {
        "Content-Type": "text/plain; charset=utf-8",
        "X-Trino-User": user,
        "X-Trino-Source": "asklite",
        "X-Trino-Catalog": database,
        "X-Trino-Schema": schemas[0],
        "X-Trino-Time-Zone": "UTC",
        // Without this capability, times are cut to milliseconds.
        "X-Trino-Client-Capabilities": "PARAMETRIC_DATETIME",
        "X-Trino-Transaction-Id": this.transactionId ?? "NONE",
        ...headers,
      },
    });
    request.on("timeout", () => request.destroy(new Error("the request timed out"))).on("error", () => {});
    const [response] = (await once(request.end(body), "response")) as [IncomingMessage];
    this.sizer.startStatement();
    let text = "";
    for await (const chunk of response.setEncoding("utf8")) {
      const overflowError = this.sizer.addBytes(chunk.length);
      if (overflowError) throw overflowError;
      text += chunk;
    }
    return { response, text };
  }
}
