import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { copyText } from "@/components/ui/copy-button";
import { Dialog } from "@/components/ui/dialog";
import type { Cell } from "@/core/contract/rows";
import { formatCell } from "@/lib/results/format-cell";
import { indentJson } from "@/lib/results/indent-json";

export interface OpenCell {
  name: string;
  cell: Cell;
}

function formatFullCell(cell: Cell): string {
  if (cell === null || typeof cell !== "object") return indentJson(formatCell(cell));
  const isTruncated = cell.hex.length / 2 < cell.bytes;
  return `${formatCell(cell)}${isTruncated ? `; the first ${cell.hex.length / 2}` : ""}:\n${cell.hex.replace(/../g, "$& ")}`;
}

export function CellDialog({ name, cell, onClose }: OpenCell & { onClose: () => void }): ReactNode {
  return (
    <Dialog title={name || "Cell"} size="lg" open onOpenChange={onClose}>
      <textarea
        readOnly
        aria-label="Value"
        value={formatFullCell(cell)}
        className="field-sizing-content max-h-[55dvh] min-h-24 resize-none rounded-lg bg-sunken p-3 font-mono text-[13px] leading-relaxed"
      />
      <Button className="self-end" onClick={() => copyText(formatCell(cell))}>
        Copy value
      </Button>
    </Dialog>
  );
}
