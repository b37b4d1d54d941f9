import { once } from "node:events";
import type { Server } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { closeMcpConnection } from "@/lib/mcp/connection";
import { getHistoryDatabase } from "@/lib/platform/history/database";
import { getLogger } from "@/lib/platform/log";
import { finishRuns } from "@/lib/threads/runs";

/** Time allowed for running answers to finish. Docker waits 10 s after SIGTERM; SIGINT stops immediately. */
const gracePeriodMs = { SIGTERM: 8_000, SIGINT: 0 };
const drainTimeoutMs = 1_000;

/** Waits for a signal, lets running answers finish or stores them as stopped, and closes everything. */
export async function runUntilSignal(server: Server): Promise<void> {
  // Keep the listeners registered: npm forwards a signal that the terminal has already sent.
  const signal = await new Promise<keyof typeof gracePeriodMs>((resolve) => {
    process.on("SIGTERM", resolve).on("SIGINT", resolve);
  });
  getLogger().info({ signal }, "Shutting down");

  const closed = once(server, "close");
  server.close();
  await finishRuns(gracePeriodMs[signal]);
  server.closeIdleConnections();
  await Promise.race([closed, sleep(drainTimeoutMs)]);
  await closeMcpConnection();
  getHistoryDatabase().close();
}
