import { isConnectionArgument } from "@/core/contract/server-address";
import { Runner } from "@/mcp-server/runner-pool/runner";
import { resolveSourceArguments } from "./source-arguments";

interface McpOptions {
  allowWrites?: boolean;
  encoding?: string;
}

export async function runMcpCommand(files: string[], { allowWrites = false, encoding }: McpOptions): Promise<void> {
  const sources = resolveSourceArguments(files);
  // Start the runner first, so that it loads in parallel with this process. A database server's queries need none.
  const runner = files.every(isConnectionArgument) ? undefined : new Runner();
  const [{ startServer }, { readSettings }] = await Promise.all([
    import("@/mcp-server/start"),
    import("@/lib/platform/settings"),
  ]);
  // This command listens on no port, and PORT may be set for the project that the MCP host has open.
  const { dataDir, limits } = readSettings({ ...process.env, PORT: undefined });
  const launch = { dataDir, files: sources, allowWrites, encoding, forApp: false };
  await startServer(launch, limits, runner);
}
