import { launchEnvVariable } from "@/core/contract/launch";
import { appServerPath } from "@/test/programs";
import { RpcClient } from "../harness/rpc-client";
import type { BenchmarkContext } from "../harness/suite";

/** Returns the schema section of the first prompt for `question`, excluding the question itself. */
export type BuildContext = (database: string, question: string) => Promise<string>;

/** Starts the MCP server as the app does, since only the app may ask for a prompt. */
export async function startAppServer(bench: BenchmarkContext, files: string[]): Promise<RpcClient> {
  const launch = { dataDir: bench.createTempDirectory(), files, allowWrites: false, forApp: true };
  const client = await RpcClient.start([process.execPath, appServerPath], {
    [launchEnvVariable]: JSON.stringify(launch),
  });
  bench.onEnd(() => client.close());
  return client;
}

export async function startContextServer(bench: BenchmarkContext, files: string[]): Promise<BuildContext> {
  const client = await startAppServer(bench, files);
  return async (database, question) => {
    const { structuredContent } = await client.call("schema_prompt", { database, question, tokens: 8_000 });
    return `${structuredContent?.stable}\n${structuredContent?.relevant}`;
  };
}
