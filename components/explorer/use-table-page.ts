import { useEffect, useEffectEvent, useState } from "react";
import type { Rows } from "@/core/contract/rows";
import type { ActionResult } from "@/lib/platform/action-result";
import { requestJson } from "@/lib/platform/http/browser";
import { type BrowseSql, rowsPerPage } from "@/lib/sources/explorer/browse-sql";

export interface TablePage extends Rows {
  offset: number;
  hasMore: boolean;
}

export interface PageState {
  /** The last page to arrive, which stays on screen while the next loads. */
  result?: ActionResult<TablePage>;
  isLoading: boolean;
  /** Counted after the rows are shown, since it can take longer. */
  total?: number;
}

async function fetchPage(
  query: (sql: string) => Promise<ActionResult<Rows>>,
  sql: BrowseSql,
  offset: number,
  total?: number,
): Promise<ActionResult<TablePage>> {
  const page = sql.page(offset, total);
  const { data, error } = await query(page.sql);
  if (error) return { error };
  // A truncated result of a reversed query lacks the page's first rows, so refetch in forward order.
  if (page.isReversed && data.truncated) return fetchPage(query, sql, offset);
  const rows = page.isReversed ? data.rows.toReversed() : data.rows;
  return {
    data: { ...data, rows: rows.slice(0, rowsPerPage), offset, hasMore: data.truncated || rows.length > rowsPerPage },
  };
}

/** Loads a page whenever `sql` or `offset` changes, and aborts the previous queries. */
export function useTablePage(database: string, sql: BrowseSql | undefined, offset: number): PageState {
  const [loaded, setLoaded] = useState<{ sql: BrowseSql; offset: number; result: ActionResult<TablePage> }>();
  const [counted, setCounted] = useState<{ sql: string; total: number }>();
  const total = counted?.sql === sql?.count ? counted?.total : undefined;

  const loadPage = useEffectEvent(
    async (requestedSql: BrowseSql, requestedOffset: number, signal: AbortSignal): Promise<void> => {
      const query = (text: string): Promise<ActionResult<Rows>> =>
        requestJson("/api/query", { database, sql: text }, signal);
      const result = await fetchPage(query, requestedSql, requestedOffset, total);
      if (signal.aborted) return;
      setLoaded({ sql: requestedSql, offset: requestedOffset, result });
      if (!result.data) return;

      const { rows, hasMore } = result.data;
      const isEnd = !hasMore && (rows.length > 0 || requestedOffset === 0);
      const count = isEnd
        ? requestedOffset + rows.length
        : (total ?? (await query(requestedSql.count)).data?.rows[0]?.[0]);
      if (typeof count === "number") setCounted({ sql: requestedSql.count, total: count });
    },
  );

  useEffect(() => {
    const controller = new AbortController();
    if (sql) void loadPage(sql, offset, controller.signal);
    return () => controller.abort();
  }, [sql, offset]);

  return {
    result: loaded?.result,
    isLoading: sql !== undefined && (loaded?.sql !== sql || loaded.offset !== offset),
    total,
  };
}
