import { useEffect, useState } from "react";
import { findThreads } from "@/app/(app)/actions";
import { catchNetworkError } from "@/lib/platform/http/browser";
import { threadsPerPage } from "@/lib/threads/page-sizes";
import type { Thread } from "@/lib/threads/threads";
import { subscribeToThreadChanges } from "./thread-changes";

const debounceMs = 120;

export interface ThreadSearch {
  threads: Thread[];
  query: string;
  search: (query: string) => void;
  /** Absent when every thread is shown. */
  showMore?: () => void;
}

export function useThreads(initialThreads: Thread[]): ThreadSearch {
  const [threads, setThreads] = useState(initialThreads);
  const [searchRequest, setSearchRequest] = useState<{ query: string; limit: number }>();
  const { query, limit } = searchRequest ?? { query: "", limit: threadsPerPage };

  useEffect(() => subscribeToThreadChanges(() => setSearchRequest({ query, limit })), [query, limit]);

  useEffect(() => {
    if (!searchRequest) return setThreads(initialThreads);
    let isCurrent = true;
    const timer = setTimeout(async () => {
      const { data } = await catchNetworkError(findThreads(searchRequest));
      if (data && isCurrent) setThreads(data);
    }, debounceMs);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [searchRequest, initialThreads]);

  return {
    threads,
    query,
    search: (words) => setSearchRequest({ query: words, limit: threadsPerPage }),
    showMore: threads.length >= limit ? () => setSearchRequest({ query, limit: limit + threadsPerPage }) : undefined,
  };
}
