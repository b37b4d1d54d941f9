"use client";

import { useRouter } from "next/navigation";
import { useEffect, useRef } from "react";

const displayedRenderIds = new Set<string>();

/**
 * Back and Forward restore a page from Next's client cache. This fetches it again when that happens. `renderId` must
 * differ on every server render.
 */
export function RefreshOnRestore({ renderId }: { renderId: string }): null {
  const router = useRouter();
  const currentRenderId = useRef<string>(undefined);
  useEffect(() => {
    // In development, React runs an effect twice.
    if (currentRenderId.current === renderId) return;
    currentRenderId.current = renderId;
    if (displayedRenderIds.has(renderId)) router.refresh();
    displayedRenderIds.add(renderId);
  }, [renderId, router]);
  return null;
}
