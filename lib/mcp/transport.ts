import { type ChildProcessByStdio, spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import type { JSONRPCMessage, MCPTransport } from "@ai-sdk/mcp";
import { type Caller, callMetaKey } from "@/core/contract/call-meta";
import { subscribeToLines, writeLine } from "@/core/text/lines";

/**
 * The stdio transport of the AI SDK's MCP client. It replaces that package's own for two reasons: `callTool` takes no
 * `_meta` for the caller, and the package's transport rejects a result that has a key named `__proto__`.
 */
export class CallerTransport implements MCPTransport {
  readonly sendsCancellationNotification = true;
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;

  // Private at run time: in development React serializes each object that a page awaits, including the child process.
  readonly #server: ChildProcessByStdio<Writable, Readable, null>;
  readonly #started: Promise<unknown>;
  readonly #callersByArguments = new WeakMap<object, Caller>();

  constructor(script: string, environment: Record<string, string>, onExit: () => void) {
    const env = environment as NodeJS.ProcessEnv;
    this.#server = spawn(process.execPath, [script], { env, stdio: ["pipe", "pipe", "inherit"], windowsHide: true });
    this.#started = once(this.#server, "spawn");
    subscribeToLines(this.#server.stdout, (line) => this.onmessage?.(JSON.parse(line.toString())));
    this.#server.stdin.on("error", (error) => this.onerror?.(error));
    this.#server.on("close", () => {
      onExit();
      this.onclose?.();
    });
  }

  async start(): Promise<void> {
    await this.#started;
  }

  /** Waits for the server to exit, since it writes to the data directory during shutdown. */
  async close(): Promise<void> {
    if (this.#server.kill()) await once(this.#server, "exit");
  }

  /** Returns a copy of `args`. The tool call that has this copy as its arguments is sent with `caller` in `_meta`. */
  attachCaller(args: object, caller: Caller): Record<string, unknown> {
    const copy = { ...args };
    this.#callersByArguments.set(copy, caller);
    return copy;
  }

  async send(message: JSONRPCMessage): Promise<void> {
    writeLine(this.#server.stdin, JSON.stringify(this.#addCallerMeta(message)));
  }

  #addCallerMeta(message: JSONRPCMessage): JSONRPCMessage {
    if (!("method" in message) || message.method !== "tools/call") return message;
    const { params } = message;
    const caller = this.#callersByArguments.get(params?.arguments as object);
    return { ...message, params: { ...params, _meta: { ...params?._meta, [callMetaKey]: caller } } };
  }
}
