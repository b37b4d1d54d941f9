import { usePathname } from "next/navigation";
import { useEffect, useEffectEvent } from "react";

/** Sets a new thread's URL without navigating, which would interrupt the answer stream and the draft. */
export function useThreadUrl(threadId: string, isStored: boolean): void {
  const pathname = usePathname();
  const expectedPath = isStored ? `/t/${threadId}` : "/";

  // Next still caches this page under `/`, so Back can restore it at another thread's URL.
  const reloadOnPathMismatch = useEffectEvent((actualPath: string) => {
    if (actualPath !== expectedPath) window.location.reload();
  });
  useEffect(() => reloadOnPathMismatch(pathname), [pathname]);

  useEffect(() => {
    if (isStored && window.location.pathname === "/") window.history.replaceState(null, "", expectedPath);
  }, [isStored, expectedPath]);
}
