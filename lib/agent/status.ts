import type { ErrorBody } from "@/core/contract/errors";
import { localActor } from "@/lib/auth/actor";
import { callTool } from "@/lib/mcp";
import { getMcpConnection } from "@/lib/mcp/connection";
import { describeModel, type ModelDescription } from "@/lib/models/current";
import { reportError } from "@/lib/platform/log";

export interface Status {
  ok: boolean;
  /** Changes when the app restarts, as `mcp.startedAt` does when its MCP server does. */
  startedAt: number;
  mcp: { up: boolean; startedAt?: number };
  model?: ModelDescription;
  error?: ErrorBody;
}

const pingTimeoutMs = 5_000;

/** Also starts the MCP server again if it has died. */
export async function readStatus(): Promise<Status> {
  const status: Status = { ok: false, startedAt: Math.round(performance.timeOrigin), mcp: { up: false } };
  try {
    const { startedAt } = await getMcpConnection();
    await callTool({ ...localActor, sources: [] }, "ping", {}, { signal: AbortSignal.timeout(pingTimeoutMs) });
    status.mcp = { up: true, startedAt };
    return { ...status, ok: true, model: describeModel() };
  } catch (error) {
    return { ...status, error: reportError(error) };
  }
}
