import { useEffect, useEffectEvent } from "react";

/** Calls `onRefresh` every `minutes`. A call that is due while the tab is hidden is made when it is shown again. */
export function useRefreshTimer(minutes: number | undefined, onRefresh: () => void): void {
  const emitRefresh = useEffectEvent(onRefresh);
  useEffect(() => {
    if (!minutes) return;
    let isDue = false;
    function refreshIfDue(): void {
      if (!isDue || document.hidden) return;
      isDue = false;
      emitRefresh();
    }
    const timer = setInterval(() => {
      isDue = true;
      refreshIfDue();
    }, minutes * 60_000);
    document.addEventListener("visibilitychange", refreshIfDue);
    return () => {
      clearInterval(timer);
      document.removeEventListener("visibilitychange", refreshIfDue);
    };
  }, [minutes]);
}
