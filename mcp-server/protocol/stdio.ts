import {
  type JSONRPCMessage,
  ProtocolErrorCode,
  parseJSONRPCMessage,
  type RequestId,
  type Transport,
} from "@modelcontextprotocol/server";
import { serveStdio as serveMcpOverStdio } from "@modelcontextprotocol/server/stdio";
import { createLineSplitter } from "@/core/text/lines";
import { exitAfterCleanup } from "../runner-pool/shutdown";
import type { Services } from "../services";
import { createServer } from "./server";

/** Time allowed for in-flight requests after standard input closes. */
const shutdownTimeoutMs = 1_000;

export function serveStdio(services: Services, ready: Promise<void>): void {
  serveMcpOverStdio(() => createServer(services, ready), { transport: new StdioTransport(ready) });
}

/**
 * Frames messages for the SDK. The SDK's own stdio transport leaves a sender without a response in two cases that this
 * one answers: a malformed line, and a request that is in flight when standard input closes.
 */
class StdioTransport implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: () => void;

  private readonly pendingRequestIds = new Set<unknown>();
  private hasInputEnded = false;

  /** The shutdown timeout starts only after `ready`, so that a slow startup does not count against it. */
  constructor(private readonly ready: Promise<void>) {}

  async start(): Promise<void> {
    const receiveChunk = createLineSplitter((line) => this.receiveLine(line.toString()));
    process.stdout.on("error", exitAfterCleanup);
    process.stdin.on("data", receiveChunk).on("end", async () => {
      receiveChunk(Buffer.from("\n"));
      await this.ready;
      this.hasInputEnded = true;
      this.closeIfDrained();
      setTimeout(() => this.close(), shutdownTimeoutMs);
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    writeMessage(message);
    if (!("method" in message)) this.pendingRequestIds.delete(message.id);
    this.closeIfDrained();
  }

  /** Fails the pending requests, and exits once standard output is flushed. */
  async close(): Promise<void> {
    const message = "Standard input closed before this was answered. Keep it open until the reply comes.";
    for (const id of this.pendingRequestIds) writeError(id, ProtocolErrorCode.InternalError, message);
    this.pendingRequestIds.clear();
    this.onclose?.();
    process.stdout.write("", exitAfterCleanup);
  }

  private closeIfDrained(): void {
    if (this.hasInputEnded && this.pendingRequestIds.size === 0) this.close();
  }

  private receiveLine(line: string): void {
    const message = parseLine(line);
    if (!message) return;
    if ("method" in message) {
      if ("id" in message) this.pendingRequestIds.add(message.id);
      // The SDK selects the protocol revision from the first message, so a stale cancellation must not reach it.
      const isCancellation = message.method === "notifications/cancelled";
      if (isCancellation && !this.pendingRequestIds.delete(message.params?.requestId)) return;
    }
    this.onmessage?.(message);
  }
}

/** Returns undefined for a blank line, and for a malformed line after writing its error response. */
function parseLine(line: string): JSONRPCMessage | undefined {
  let json: { id?: RequestId } | null = null;
  try {
    json = JSON.parse(line);
    return parseJSONRPCMessage(json);
  } catch (error) {
    if (!(error instanceof SyntaxError)) {
      writeError(json?.id, ProtocolErrorCode.InvalidRequest, "Each line must be one JSON-RPC 2.0 message.");
    } else if (line.trim()) writeError(null, ProtocolErrorCode.ParseError, "Parse error");
    return undefined;
  }
}

function writeMessage(message: object): void {
  process.stdout.write(`${JSON.stringify(message)}\n`);
}

function writeError(id: unknown, code: ProtocolErrorCode, message: string): void {
  writeMessage({ jsonrpc: "2.0", id: id ?? null, error: { code, message } });
}
