import { ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import { describeOversizedInput, formatValidationIssues } from "@/core/contract/error-schema";
import { AskliteError } from "@/core/contract/errors";
import type { Services } from "../services";
import { createWriteRefusal } from "../writes/writes-off";
import { type CallChannel, ToolContext } from "./context";
import { listEnabledTools, type RegisteredTool, registeredTools } from "./registry";
import { createErrorResult, type ToolResult } from "./tool-result";

export interface ToolCall {
  name: string;
  arguments?: unknown;
  _meta?: Record<string, unknown>;
}

/** A tool's failure is a result, so that a model can read it and retry. An unknown name is a JSON-RPC error. */
export async function callTool(call: ToolCall, services: Services, channel: CallChannel): Promise<ToolResult<unknown>> {
  const tool = listEnabledTools(services.launch).find(({ name }) => name === call.name);
  if (!tool) return rejectUnavailableTool(call, services, channel);
  try {
    const input = parseArguments(tool, call.arguments ?? {});
    const handler = await tool.loadHandler();
    return await handler(input, new ToolContext(services, call._meta, channel));
  } catch (error) {
    return createErrorResult(error);
  }
}

function parseArguments({ spec }: RegisteredTool, rawArguments: unknown): Record<string, unknown> {
  if (spec.checksOwnInput) return rawArguments as Record<string, unknown>;
  const input = spec.input.safeParse(rawArguments, { error: describeOversizedInput });
  if (!input.success) throw new AskliteError("invalid_request", `${formatValidationIssues(input.error).join(". ")}.`);
  return input.data;
}

async function rejectUnavailableTool(
  call: ToolCall,
  services: Services,
  channel: CallChannel,
): Promise<ToolResult<unknown>> {
  const isWriteTool = registeredTools.some(({ name, spec }) => name === call.name && spec.access === "mcp.write");
  if (!isWriteTool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `No tool named ${call.name}.`);
  const { database } = (call.arguments ?? {}) as { database?: string };
  try {
    throw await createWriteRefusal(database, new ToolContext(services, call._meta, channel));
  } catch (error) {
    return createErrorResult(error);
  }
}
