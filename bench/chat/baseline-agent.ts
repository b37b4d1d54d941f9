import { createGoogle } from "@ai-sdk/google";
import { createMCPClient } from "@ai-sdk/mcp";
import { Experimental_StdioMCPTransport as StdioTransport } from "@ai-sdk/mcp/mcp-stdio";
import { isStepCount, streamText, type ToolSet } from "ai";
import { z } from "zod";
import type { FakeGemini } from "@/e2e/fake-gemini";
import { fakeApiKey } from "@/e2e/fake-provider";
import { cliPath } from "@/test/programs";
import type { BenchmarkContext } from "../harness/suite";

/**
 * The baseline agent: it discovers the schema through tool calls and shows nothing until it finishes. The returned
 * function resolves to the input token count.
 */
export async function createBaselineAgent(
  bench: BenchmarkContext,
  gemini: FakeGemini,
  path: string,
): Promise<(prompt: string) => Promise<number>> {
  const env = { ASKLITE_DATA_DIR: bench.createTempDirectory() };
  const transport = new StdioTransport({ command: process.execPath, args: [cliPath, "mcp", path], env });
  const client = await createMCPClient({ transport });
  bench.onEnd(() => client.close());
  const tools = await client.tools({
    schemas: {
      list_tables: { inputSchema: z.object({}) },
      describe_table: { inputSchema: z.object({ table: z.string() }) },
      run_select: { inputSchema: z.object({ sql: z.string() }) },
    },
  });
  const model = createGoogle({ baseURL: gemini.url, apiKey: fakeApiKey })("gemini-3.8-flash");
  const instructions =
    "Answer questions about a SQLite database. List its tables, describe those you need, then query.";

  return async (prompt: string): Promise<number> => {
    const { usage } = streamText({ model, instructions, prompt, tools: tools as ToolSet, stopWhen: isStepCount(10) });
    return (await usage).inputTokens ?? 0;
  };
}
