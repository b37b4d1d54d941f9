import type { ReactNode } from "react";
import type { BoardSnapshot } from "@/lib/shares/boards";
import { TileFrame, TileGrid } from "./tile-frame";

/** Renders the stored results of a board snapshot without running any query. */
export function SharedBoard({ filterDescription, tiles }: BoardSnapshot): ReactNode {
  const periodColumns = new Set(tiles.flatMap(({ outcome }) => outcome?.data?.filterEffect?.periodColumn ?? []));
  return (
    <>
      {filterDescription && <p className="wrap-anywhere font-medium">{filterDescription}</p>}
      <TileGrid>
        {tiles.map(({ id, outcome, ...tile }) => (
          <TileFrame key={id} tile={tile} outcome={outcome} showsPeriodColumn={periodColumns.size > 1} />
        ))}
      </TileGrid>
    </>
  );
}
