import { useSearchParams } from "next/navigation";
import { startTransition, useCallback, useOptimistic } from "react";
import { type BoardFilters, formatFilters } from "@/lib/boards/filters/board-filters";

/** The query string that holds a board's filters, and a setter that adds a history entry without a page request. */
export function useBoardSearch(defaultSearch: string): [string, (filters: BoardFilters) => void] {
  const [urlSearch, setUrlSearch] = useOptimistic(useSearchParams().toString());
  const setFilters = useCallback(
    (filters: BoardFilters): void => {
      // An empty query string would select the default filters again.
      const search = formatFilters(filters) || (defaultSearch && "period=all");
      startTransition(() => {
        setUrlSearch(search);
        history.pushState(null, "", search ? `?${search}` : location.pathname);
      });
    },
    [defaultSearch, setUrlSearch],
  );
  return [urlSearch || defaultSearch, setFilters];
}
