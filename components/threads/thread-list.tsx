import { Search } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { ThreadRow } from "./thread-row";
import type { ThreadSearch } from "./use-threads";

export function ThreadList({
  threads,
  query,
  search,
  showMore,
  openId,
}: ThreadSearch & { openId?: string }): ReactNode {
  return (
    <nav aria-label="Threads" className="flex min-h-0 flex-1 flex-col">
      <div className="relative mx-2 flex items-center border-t pt-3">
        <Search className="pointer-events-none absolute left-2.5 text-muted" />
        <input
          type="search"
          aria-label="Search threads"
          placeholder="Search threads"
          value={query}
          onChange={(event) => search(event.target.value)}
          className="h-8 w-full rounded-lg pr-2 pl-9 -outline-offset-2 hover:bg-hover focus:bg-surface max-sm:text-base"
        />
      </div>
      <div className="relative min-h-0 flex-1 overflow-y-auto px-2 pt-1 pb-2">
        <ul className="flex flex-col gap-px">
          {threads.map((thread) => (
            <ThreadRow key={thread.id} thread={thread} isOpen={thread.id === openId} />
          ))}
        </ul>
        <p role="status" className="px-2.5 py-2 text-muted text-xs empty:p-0">
          {threads.length === 0 && (query ? "No thread has those words." : "Your threads will be kept here.")}
        </p>
        {showMore && (
          <Button variant="ghost" size="sm" onClick={showMore}>
            Show more
          </Button>
        )}
      </div>
    </nav>
  );
}
