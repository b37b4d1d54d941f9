import { Client, type VersionNegotiationMode } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterAll } from "vitest";
import { type Caller, callMetaKey } from "@/core/contract/call-meta";
import { launchEnvVariable } from "@/core/contract/launch";
import { appServerPath, cliPath } from "./programs";
import { createTempDirectory } from "./temp-files";

interface ServerOptions {
  files?: string[];
  allowWrites?: boolean;
  /** Start it as the app does, with uploads, samples and internal tools, instead of as `asklite mcp`. */
  forApp?: boolean;
  dataDir?: string;
  env?: Record<string, string>;
  /** By default the client sends `initialize`, as most hosts do. */
  mode?: VersionNegotiationMode;
}

interface CallOptions {
  caller?: Caller;
  signal?: AbortSignal;
  onprogress?: (progress) => void;
}

const clients: Client[] = [];
afterAll(() => Promise.all(clients.map((client) => client.close())));

/** The real server behind the official client, which checks each result against the tool's output schema. */
export async function startTestServer(options: ServerOptions = {}) {
  const { files = [], allowWrites = false, forApp = false, dataDir = createTempDirectory(), env, mode } = options;
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: forApp ? [appServerPath] : [cliPath, "mcp", ...files, ...(allowWrites ? ["--allow-writes"] : [])],
    env: {
      ASKLITE_DATA_DIR: dataDir,
      [launchEnvVariable]: JSON.stringify({ dataDir, files, allowWrites, forApp }),
      ...env,
    },
    cwd: dataDir,
  });
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  clients.push(client);
  await client.connect(transport);
  const { tools } = await client.listTools();

  async function callAndCheckTool(name: string, args: object, options: CallOptions, shouldFail: boolean) {
    const { caller = forApp ? { actor: "local" } : undefined, ...requestOptions } = options;
    const params = { name, arguments: { ...args }, _meta: caller && { [callMetaKey]: caller } };
    const result = await client.callTool(params, requestOptions);
    const text: string = result.content[0].text;
    if (Boolean(result.isError) !== shouldFail)
      throw new Error(`${name} ${shouldFail ? "succeeded" : "failed"}: ${text}`);
    return { data: result.structuredContent, text };
  }

  return {
    client,
    tools,
    dataDir,
    pid: transport.pid as number,
    /** A tool's structured result. Throws if the tool fails. */
    call: async (name: string, args = {}, options: CallOptions = {}) =>
      (await callAndCheckTool(name, args, options, false)).data,
    /** The text that a model would read. */
    text: async (name: string, args = {}, options: CallOptions = {}) =>
      (await callAndCheckTool(name, args, options, false)).text,
    /** A failure's `{code, message, hint}`. Throws if the tool succeeds. */
    fail: async (name: string, args = {}, options: CallOptions = {}) =>
      (await callAndCheckTool(name, args, options, true)).data.error,
    close: () => client.close(),
  };
}

export type TestServer = Awaited<ReturnType<typeof startTestServer>>;
