import type { ReactNode } from "react";
import type { DrillDownHost } from "@/components/result/drill-down-host";
import { ResultCard } from "@/components/result/result-card";
import { Dialog } from "@/components/ui/dialog";
import { ErrorNotice } from "@/components/ui/notice";
import { Spinner } from "@/components/ui/spinner";
import { useJson } from "@/components/ui/use-json";
import type { TileRows } from "@/lib/boards/run-tile";
import type { TileQuery } from "@/lib/boards/tile-query";
import { createBoardRequest } from "./create-board-request";

export interface DrillDown {
  database: string;
  title: string;
  query: TileQuery;
}

interface DrillDownDialogProps extends DrillDown {
  host: DrillDownHost;
  onClose: () => void;
}

function DrillDownResult({ database, title, query, host }: DrillDownDialogProps): ReactNode {
  const outcome = useJson<TileRows>("/api/boards/drill-downs", { ...createBoardRequest(""), database, query });
  if (!outcome) {
    return (
      <p role="status" className="flex h-64 items-center justify-center gap-2 text-muted">
        <Spinner /> Running
      </p>
    );
  }
  const { data, error } = outcome;
  if (error) return <ErrorNotice error={error} />;
  return (
    <div>
      <ResultCard
        isSqlFolded
        result={data}
        sql={data.sql}
        database={database}
        title={title}
        drillDown={host}
        pinnable={{ database, query }}
      />
    </div>
  );
}

/** The rows or the breakdown behind a point of a tile. A drill-down inside it replaces it. */
export function DrillDownDialog(props: DrillDownDialogProps): ReactNode {
  return (
    <Dialog title={props.title} size="lg" open onOpenChange={props.onClose}>
      <DrillDownResult key={JSON.stringify(props.query)} {...props} />
    </Dialog>
  );
}
