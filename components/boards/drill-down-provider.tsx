import { createContext, type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import type { DrillDownHost } from "@/components/result/drill-down-host";
import { addCondition } from "@/lib/boards/filters/add-condition";
import type { BoardFilters } from "@/lib/boards/filters/board-filters";
import { type DrillDown, DrillDownDialog } from "./drill-down-dialog";

/** Gives the host for a tile's source. Absent in a snapshot, where nothing may run. */
export const DrillDownContext = createContext<((database: string) => DrillDownHost) | undefined>(undefined);

interface DrillDownProviderProps {
  filters: BoardFilters;
  onFilter: (filters: BoardFilters) => void;
  children: ReactNode;
}

/** "Filter to" sets the board's filter. Rows and breakdowns open in a dialog. */
export function DrillDownProvider({ filters, onFilter, children }: DrillDownProviderProps): ReactNode {
  const [drillDown, setDrillDown] = useState<DrillDown>();
  // If the context changed with the filters, every tile's previous result would render again.
  const latestProps = useRef({ filters, onFilter });
  useEffect(() => {
    latestProps.current = { filters, onFilter };
  });
  const createHost = useMemo(
    () =>
      (database: string): DrillDownHost => ({
        database,
        onQuery: (semantic, title) => setDrillDown({ database, title, query: { semantic } }),
        onSql: (sql, title) => setDrillDown({ database, title, query: { sql } }),
        onFilter: (predicate) => latestProps.current.onFilter(addCondition(latestProps.current.filters, predicate)),
      }),
    [],
  );
  return (
    <DrillDownContext value={createHost}>
      {children}
      {drillDown && (
        <DrillDownDialog
          {...drillDown}
          host={{ ...createHost(drillDown.database), onFilter: undefined }}
          onClose={() => setDrillDown(undefined)}
        />
      )}
    </DrillDownContext>
  );
}
