import { useState } from "react";
import { showErrorToast } from "@/components/ui/toast";
import type { Rows } from "@/core/contract/rows";
import { requestJson } from "@/lib/platform/http/browser";
import type { DatabaseQuery } from "./export-menu";

export interface MoreRows {
  result: Rows;
  isLoading: boolean;
  /** Absent if the result is complete or already at the row limit. */
  loadMore?: () => void;
}

/** Reruns a truncated result's query with the server's maximum row limit. */
export function useMoreRows(initialResult: Rows, query: DatabaseQuery | undefined): MoreRows {
  const [extended, setExtended] = useState<{ replaces: Rows["rows"]; result: Rows }>();
  const [isLoading, setLoading] = useState(false);
  if (extended?.replaces === initialResult.rows) return { result: extended.result, isLoading };

  async function loadMore(): Promise<void> {
    setLoading(true);
    const { data: result, error } = await requestJson<Rows>("/api/query", query);
    if (error) showErrorToast(error);
    else
      setExtended({ replaces: initialResult.rows, result: { ...initialResult, columnar_cache: undefined, ...result } });
    setLoading(false);
  }
  return { result: initialResult, isLoading, loadMore: initialResult.truncated && query ? loadMore : undefined };
}
