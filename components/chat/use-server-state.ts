import { useEffect, useState } from "react";
import type { Status } from "@/lib/agent/status";
import type { ModelDescription } from "@/lib/models/current";
import { requestJson } from "@/lib/platform/http/browser";

export type ServerState = "connecting" | "ready" | "restarted" | "down";

interface ServerSnapshot {
  state: ServerState;
  model?: ModelDescription;
}

const pollMs = { up: 5_000, down: 1_000 };
const restartNoticeMs = 10_000;

/** Polls `/api/status` while the page is visible, and immediately when it regains focus. */
export function useServerState(): ServerSnapshot {
  const [snapshot, setSnapshot] = useState<ServerSnapshot>({ state: "connecting" });

  useEffect(() => {
    const controller = new AbortController();
    let previousStart: string | undefined;
    let restartDetectedAt = 0;
    let timer: number | undefined;

    async function pollStatus(): Promise<void> {
      if (document.hidden) return;
      const { data } = await requestJson<Status>("/api/status", undefined, controller.signal);
      if (controller.signal.aborted) return;
      clearTimeout(timer);
      timer = window.setTimeout(pollStatus, data ? pollMs.up : pollMs.down);
      if (!data) return setSnapshot((last) => ({ ...last, state: "down" }));
      const start = `${data.startedAt} ${data.mcp?.startedAt}`;
      if (previousStart && previousStart !== start) restartDetectedAt = Date.now();
      previousStart = start;
      setSnapshot({
        state: Date.now() - restartDetectedAt < restartNoticeMs ? "restarted" : "ready",
        model: data.model,
      });
    }

    void pollStatus();
    window.addEventListener("focus", pollStatus, { signal: controller.signal });
    document.addEventListener("visibilitychange", pollStatus, { signal: controller.signal });
    return () => {
      controller.abort();
      clearTimeout(timer);
    };
  }, []);

  return snapshot;
}
