"use client";

import clsx from "clsx";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useMemo } from "react";
import { ExportMenu } from "@/components/result/export-menu";
import { ResultGrid } from "@/components/result/result-grid";
import { ErrorNotice } from "@/components/ui/notice";
import { Spinner } from "@/components/ui/spinner";
import { toErrorBody } from "@/core/contract/errors";
import type { TableProfile } from "@/core/contract/schema";
import type { DialectName } from "@/core/sql/dialect";
import { getDialectByName } from "@/core/sql/dialect-registry";
import type { ActionResult } from "@/lib/platform/action-result";
import type { RowSort } from "@/lib/results/arrange-rows";
import { type BrowseSql, buildBrowseSql } from "@/lib/sources/explorer/browse-sql";
import { type BrowseState, parseBrowseState, serializeBrowseState } from "@/lib/sources/explorer/view";
import { FilterBar } from "./filter-bar";
import { Pager } from "./pager";
import { useTablePage } from "./use-table-page";

function planQueries(table: TableProfile, view: BrowseState, dialect: DialectName): ActionResult<BrowseSql> {
  try {
    return { data: buildBrowseSql(table, view, getDialectByName(dialect)) };
  } catch (error) {
    return { error: toErrorBody(error) };
  }
}

/** A table, a page at a time. The database filters and sorts all of it. */
export function TableBrowser({
  database,
  table,
  dialect = "sqlite",
}: {
  database: string;
  table: TableProfile;
  dialect?: DialectName;
}): ReactNode {
  const params = useSearchParams();
  const view = useMemo(() => parseBrowseState(params), [params]);
  const plan = useMemo(() => planQueries(table, view, dialect), [table, view, dialect]);
  const { result, isLoading, total } = useTablePage(database, plan.data, view.offset);
  const error = plan.error ?? (isLoading ? undefined : result?.error);
  const page = error ? undefined : result?.data;

  function updateView(change: Partial<BrowseState>): void {
    history.pushState(null, "", `?${serializeBrowseState(table.name, { ...view, offset: 0, ...change })}`);
  }

  function sortBy(sort: RowSort | undefined): void {
    updateView({ sort: sort && { ...sort, column: table.columns[sort.column]?.name ?? "" } });
  }

  const sort = view.sort && { ...view.sort, column: table.columns.findIndex(({ name }) => name === view.sort?.column) };
  return (
    <div className="flex min-h-0 flex-1 flex-col gap-3">
      <FilterBar columns={table.columns} filters={view.filters} onChange={(filters) => updateView({ filters })} />
      {error && <ErrorNotice error={error} />}
      <div aria-busy={isLoading} className="card flex min-h-64 flex-1 flex-col overflow-hidden">
        {page && (
          <ResultGrid
            // Remount for each page to reset the scroll position.
            key={page.offset}
            table={page}
            label={table.name}
            sort={sort}
            onSort={sortBy}
            className={clsx("min-h-0 flex-1", isLoading && "cursor-progress")}
          />
        )}
        <div className="mt-auto flex min-h-10 flex-wrap items-center gap-2 border-t px-3 py-1">
          {page && <Pager page={page} total={total} onMove={(offset) => updateView({ offset })} />}
          {isLoading && <Spinner />}
          {page && plan.data && (
            <div className="ml-auto">
              <ExportMenu visibleTable={page} query={{ database, sql: plan.data.all }} name={table.name} />
            </div>
          )}
        </div>
      </div>
    </div>
  );
}
