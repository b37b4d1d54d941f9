import { ListFilter, Rows3, Table2 } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { createPortal } from "react-dom";
import { Menu, MenuItem, MenuLabel, MenuSeparator } from "@/components/ui/menu";
import { showErrorToast } from "@/components/ui/toast";
import type { DrillDownPlan } from "@/core/semantic/drill-down";
import { formatCount } from "@/core/text/format-text";
import { requestJson } from "@/lib/platform/http/browser";
import { formatColumnTitle } from "@/lib/results/column-roles";
import { formatLabel } from "@/lib/results/format-cell";
import type { CheckedRows } from "@/lib/threads/chat-message";
import type { DrillDownHost, SelectedPoint } from "./drill-down-host";

interface DrillDownMenuProps {
  result: CheckedRows;
  sql?: string;
  point: SelectedPoint;
  host: DrillDownHost;
  /** Shows the point's result rows in the full-screen table. */
  onShowInTable: () => void;
  onClose: () => void;
}

const emptyPlan: DrillDownPlan = { filters: [], breakdowns: [] };

export default function DrillDownMenu({
  result,
  sql,
  point,
  host,
  onShowInTable,
  onClose,
}: DrillDownMenuProps): ReactNode {
  const [plan, setPlan] = useState<DrillDownPlan>();
  const [opener] = useState(() => document.activeElement);
  const { rows, column, label, value, position } = point;
  const names = result.columns.map(({ name }) => name);

  const loadPlan = useEffectEvent(async (signal: AbortSignal) => {
    const query = result.semantic ? { semantic: result.semantic.query } : sql !== undefined && host.onSql && { sql };
    if (!query) return setPlan(emptyPlan);
    const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
    const today = new Date(result.readAt ?? Date.now()).toLocaleDateString("sv");
    const request = { database: host.database, query, names, rows, column, timeZone, today };
    const { data, error } = await requestJson<DrillDownPlan>("/api/drill-downs", request, signal);
    if (signal.aborted) return;
    if (error) showErrorToast(error);
    setPlan(data ?? emptyPlan);
  });
  useEffect(() => {
    const controller = new AbortController();
    void loadPlan(controller.signal);
    return () => controller.abort();
  }, []);
  if (!plan) return null;

  const { rows: rowsQuery, rowsSql, filters, breakdowns } = plan;
  const measure = formatColumnTitle(result, column);
  const subject = label ? `${measure} for ${label}` : measure;
  const showRows = rowsQuery
    ? () => host.onQuery(rowsQuery, `Rows behind ${subject}`)
    : rowsSql && (() => host.onSql?.(rowsSql, `Rows behind ${subject}`));

  function restoreFocus(event: Event): void {
    event.preventDefault();
    // A selected item or a click elsewhere may have moved the focus on purpose.
    if (document.activeElement === document.body && opener instanceof HTMLElement)
      opener.focus({ preventScroll: true });
  }

  // An ancestor with container queries would be the containing block of the fixed anchor.
  return createPortal(
    <Menu
      open
      onOpenChange={onClose}
      onCloseAutoFocus={restoreFocus}
      align="center"
      aria-label={`Drill down: ${subject}`}
      aria-labelledby={undefined}
      trigger={<span aria-hidden className="fixed" style={{ left: position.x, top: position.y }} />}
    >
      <MenuLabel>
        {label || measure}: <span className="text-ink tabular-nums">{value}</span>
      </MenuLabel>
      {showRows && (
        <MenuItem onSelect={showRows}>
          <Rows3 /> See the rows behind it
        </MenuItem>
      )}
      {(!showRows || rows.length > 1) && (
        <MenuItem onSelect={onShowInTable}>
          <Table2 /> Show {formatCount(rows.length, "result row")}
        </MenuItem>
      )}
      {filters.map(({ dimension, predicate, query }) => {
        const values = new Set(rows.map((row) => row[names.indexOf(dimension)]));
        const text = values.size > 1 ? label : formatLabel([...values][0]);
        const filter = (): void =>
          host.onFilter ? host.onFilter(predicate, text) : host.onQuery(query, `Only where ${dimension} is ${text}`);
        return (
          <MenuItem key={dimension} onSelect={filter}>
            <ListFilter /> <span className="truncate">Filter to {text}</span>
          </MenuItem>
        );
      })}
      {breakdowns.length > 0 && (
        <>
          <MenuSeparator />
          <MenuLabel>Break down by</MenuLabel>
        </>
      )}
      {breakdowns.map(({ label: dimension, query }) => (
        <MenuItem key={dimension} onSelect={() => host.onQuery(query, `Break down ${subject} by ${dimension}`)}>
          {dimension}
        </MenuItem>
      ))}
    </Menu>,
    document.body,
  );
}
