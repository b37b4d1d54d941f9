import type { z } from "zod";
import { errorBodySchema } from "@/core/contract/error-schema";
import { AskliteError, createCancelledError } from "@/core/contract/errors";
import type { Source } from "@/core/contract/sources";
import type { toolSpecs } from "@/core/contract/tools";
import type { definitionTools } from "@/core/semantic/definitions/tools";
import type { semanticTools } from "@/core/semantic/tools";
import { getSettings } from "@/lib/platform/settings";
import { getMcpConnection } from "./connection";

export interface Progress {
  progress: number;
  total?: number;
  message?: string;
}

type ToolSpecs = typeof toolSpecs & typeof semanticTools & typeof definitionTools;
type ToolName = keyof ToolSpecs;
type ToolInput<Name extends ToolName> = z.input<ToolSpecs[Name]["input"]>;
type ToolOutput<Name extends ToolName> = z.output<ToolSpecs[Name]["output"]>;

/** The fields of an authenticated actor that a tool call needs. */
interface ToolActor {
  id: string;
  /** The keys of the sources that this actor may use. Absent means all. */
  sources?: string[];
}

export interface ToolCallOptions {
  /** Aborting stops the work on the server too. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** The result goes to a remote client, so it must contain no file paths. */
  remote?: boolean;
  /** Skips generating the text content for a model. */
  dataOnly?: boolean;
}

export type RawToolResult = {
  content: { type: "text"; text: string }[];
  structuredContent?: Record<string, unknown>;
  isError?: boolean;
  _meta?: Record<string, unknown>;
};

/** Returns the server's result unchanged, including a tool error, for forwarding to another MCP client. */
export async function callToolRaw(
  actor: ToolActor,
  name: string,
  args: object,
  { signal, onProgress, remote, dataOnly }: ToolCallOptions = {},
): Promise<RawToolResult> {
  const { client, transport } = await getMcpConnection();
  // An actor with no `sources` list is the app itself, which uses the server-wide source ids.
  const hasOwnIds = getSettings().deployed && actor.sources !== undefined;
  const caller = { actor: actor.id, sources: actor.sources, hasOwnIds, remote, dataOnly };
  const options = {
    signal,
    onProgress: onProgress && (({ progress, total, message }: Progress) => onProgress({ progress, total, message })),
  };
  try {
    return (await client.callTool({ name, arguments: transport.attachCaller(args, caller), options })) as RawToolResult;
  } catch (error) {
    throw signal?.aborted ? createCancelledError() : toCallError(error);
  }
}

/** The client's error has a numeric `code` if the server sent a JSON-RPC error, and none if the connection closed. */
function toCallError(error: unknown): unknown {
  const { name, code } = error as { name?: string; code?: unknown };
  if (name !== "MCPClientError" || code !== undefined) return error;
  return new AskliteError("unavailable", "The MCP server stopped during this call.", "Try again: it restarts itself.");
}

/** Like `callTool`, and also gives the compact text that the server writes for a model. */
export async function callToolWithText<Name extends ToolName>(
  actor: ToolActor,
  name: Name,
  args: ToolInput<Name>,
  options?: ToolCallOptions,
): Promise<{ output: ToolOutput<Name>; text: string }> {
  const result = await callToolRaw(actor, name, args, options);
  const text = result.content[0]?.text ?? "";
  if (!result.isError) return { output: result.structuredContent as ToolOutput<Name>, text };
  const failure = errorBodySchema.safeParse(result.structuredContent?.error);
  throw failure.success ? AskliteError.from(failure.data) : new AskliteError("invalid_request", text);
}

/** Calls a tool on the sources that this actor may use. A failure is a thrown `AskliteError`. */
export async function callTool<Name extends ToolName>(
  actor: ToolActor,
  name: Name,
  args: ToolInput<Name>,
  options?: ToolCallOptions,
): Promise<ToolOutput<Name>> {
  return (await callToolWithText(actor, name, args, { ...options, dataOnly: true })).output;
}

export async function listSources(actor: ToolActor): Promise<Source[]> {
  const list = (): Promise<ToolOutput<"db_path">> => callTool(actor, "db_path", {});
  // Retry once: this is usually the first call, so it is the one that detects a server that has just exited.
  const { databases } = await list().catch((error: AskliteError) => {
    if (error.code !== "unavailable") throw error;
    return list();
  });
  return databases;
}
