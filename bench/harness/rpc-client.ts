import { type ChildProcessByStdio, spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { callMetaKey } from "@/core/contract/call-meta";
import { subscribeToLines } from "@/core/text/lines";
import { cliPath } from "@/test/programs";

export interface RpcToolResult {
  content: { text: string }[];
  structuredContent?: Record<string, unknown>;
  isError?: boolean;
}

/**
 * A minimal MCP client: it parses responses without validation, so that client overhead is the same for every server.
 */
export class RpcClient {
  private readonly child: ChildProcessByStdio<Writable, Readable, null>;
  private readonly pendingRequests = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  /** The id of the request sent last. */
  lastId = 0;

  private constructor([command = "", ...args]: string[], env: Record<string, string>, uid?: number) {
    this.child = spawn(command, args, {
      env: { ...process.env, ...env },
      uid,
      gid: uid,
      stdio: ["pipe", "pipe", "ignore"],
    });
    this.child.on("exit", () => {
      for (const { reject } of this.pendingRequests.values()) reject(new Error(`${args[0]} ended before it answered.`));
    });
    // A write to a killed server fails with EPIPE, and the exit handler rejects its request.
    this.child.stdin.on("error", () => {});
    subscribeToLines(this.child.stdout, (line) => {
      const { id, result, error } = JSON.parse(line.toString());
      const request = this.pendingRequests.get(id);
      this.pendingRequests.delete(id);
      if (error) request?.reject(new Error(error.message));
      else request?.resolve(result);
    });
  }

  static async start(command: string[], env: Record<string, string> = {}, uid?: number): Promise<RpcClient> {
    const client = new RpcClient(command, env, uid);
    const clientInfo = { name: "bench", version: "1" };
    await client.request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
    client.send({ method: "notifications/initialized" });
    return client;
  }

  /** `asklite mcp` with these arguments. */
  static startAsklite(
    args: string[],
    dataDir: string,
    env: Record<string, string> = {},
    commandPath = cliPath,
  ): Promise<RpcClient> {
    return RpcClient.start([process.execPath, commandPath, "mcp", ...args], { ASKLITE_DATA_DIR: dataDir, ...env });
  }

  get pid(): number {
    return this.child.pid ?? 0;
  }

  request<Result>(method: string, params: object): Promise<Result> {
    this.lastId += 1;
    const id = this.lastId;
    this.send({ id, method, params });
    return new Promise((resolve, reject) => this.pendingRequests.set(id, { resolve: resolve as () => void, reject }));
  }

  /** Throws if the tool fails, so that an error is never timed as an answer. */
  async call(name: string, args: object): Promise<RpcToolResult> {
    const result = await this.request<RpcToolResult>("tools/call", {
      name,
      arguments: args,
      _meta: { [callMetaKey]: { actor: "local" } },
    });
    if (result.isError) throw new Error(result.content[0]?.text);
    return result;
  }

  /** A cancelled request gets no reply, so it is rejected here. */
  cancel(requestId: number): void {
    this.send({ method: "notifications/cancelled", params: { requestId } });
    this.pendingRequests.get(requestId)?.reject(new Error("cancelled: by the client"));
    this.pendingRequests.delete(requestId);
  }

  async close(): Promise<void> {
    if (this.child.kill("SIGKILL")) await once(this.child, "exit");
  }

  private send(message: object): void {
    this.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }
}
