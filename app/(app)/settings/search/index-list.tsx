"use client";

import { type ReactNode, useEffect, useState } from "react";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/page";
import { ItemList } from "@/components/ui/rows";
import { showErrorToast, showToast } from "@/components/ui/toast";
import type { IndexCommand, IndexStatus } from "@/core/contract/tools/search-admin";
import { catchNetworkError } from "@/lib/platform/http/browser";
import { streamIndexStatuses, submitIndexCommand } from "./actions";
import { IndexRow } from "./index-row";

const initialVisibleCount = 12;

/** Calls `onUpdate` with the index statuses until no index is building. */
async function watchIndexProgress(onUpdate: (indexes: IndexStatus[]) => void, signal: AbortSignal): Promise<void> {
  for (let isBuilding = true; isBuilding;) {
    const { data: updates, error } = await streamIndexStatuses();
    if (error) throw new Error(error.message);
    for await (const indexes of updates) {
      if (signal.aborted) return;
      onUpdate(indexes);
      isBuilding = indexes.some(({ state }) => state === "building");
    }
  }
}

export function IndexList({ initial, managed }: { initial: IndexStatus[]; managed: string[] }): ReactNode {
  const [indexes, setIndexes] = useState(initial);
  const [showsAll, setShowsAll] = useState(false);
  // Each new object identity restarts the status subscription.
  const [watchTrigger, setWatchTrigger] = useState<object | undefined>(
    initial.find(({ state }) => state === "building"),
  );

  useEffect(() => {
    if (!watchTrigger) return;
    const controller = new AbortController();
    watchIndexProgress(setIndexes, controller.signal).catch(() => {
      if (!controller.signal.aborted) showToast("Progress cannot be shown. Reload the page.", { tone: "danger" });
    });
    return () => controller.abort();
  }, [watchTrigger]);

  async function runCommand(request: IndexCommand): Promise<void> {
    const { error } = await catchNetworkError(submitIndexCommand(request));
    if (error) showErrorToast(error);
    setWatchTrigger(request);
  }

  if (indexes.length === 0) return <EmptyState title="Nothing with text to search" />;
  const visibleIndexes = indexes.filter(
    ({ state }, position) => showsAll || position < initialVisibleCount || state !== "none",
  );
  return (
    <>
      <ItemList>
        {visibleIndexes.map((index) => (
          <IndexRow
            key={`${index.database}/${index.table}`}
            index={index}
            onCommand={managed.includes(index.database) ? runCommand : undefined}
          />
        ))}
      </ItemList>
      {visibleIndexes.length < indexes.length && (
        <Button size="sm" className="self-start" onClick={() => setShowsAll(true)}>
          Show {indexes.length - visibleIndexes.length} more that are not built
        </Button>
      )}
    </>
  );
}
