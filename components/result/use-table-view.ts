import { useEffect, useState } from "react";
import type { RowSort } from "@/lib/results/arrange-rows";

export interface TableView {
  /** `column` is a key from `listColumnKeys`. */
  sort?: { column: string; direction: RowSort["direction"] };
  /** Undefined while the filter box is closed. */
  filter?: string;
}

/** A result table's sort and filter. With a `storageKey` they are kept in `sessionStorage`, and survive a reload. */
export function useTableView(storageKey: string | undefined): [TableView, (changes: TableView) => void] {
  const [view, setView] = useState<TableView>({});
  useEffect(() => {
    const stored = storageKey && sessionStorage.getItem(`table:${storageKey}`);
    if (stored) setView(JSON.parse(stored));
  }, [storageKey]);

  function updateView(changes: TableView): void {
    setView({ ...view, ...changes });
    if (storageKey) sessionStorage.setItem(`table:${storageKey}`, JSON.stringify({ ...view, ...changes }));
  }
  return [view, updateView];
}
