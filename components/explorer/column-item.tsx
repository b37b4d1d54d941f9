import { ArrowRight, KeyRound, TextCursorInput } from "lucide-react";
import { type ReactNode, useState } from "react";
import { IconButton } from "@/components/ui/icon-button";
import type { ColumnProfile, Join } from "@/core/contract/schema";
import { ColumnStatistics } from "./column-statistics";

interface ColumnItemProps {
  column: ColumnProfile;
  estimated: boolean;
  /** The joins that start from this column. */
  joins: Join[];
  onInsert: () => void;
  onGoTo: (table: string) => void;
}

export function ColumnItem({ column, estimated, joins, onInsert, onGoTo }: ColumnItemProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <li>
      <div className="group flex items-center rounded-md hover:bg-hover">
        <button
          type="button"
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
          className="flex h-7 min-w-0 flex-1 items-center gap-1.5 rounded-md px-2 text-left -outline-offset-2"
        >
          <span className="truncate">{column.name}</span>
          {column.primaryKey && <KeyRound role="img" aria-label="Primary key" className="size-3 text-warning" />}
          <span className="ml-auto max-w-24 shrink-0 truncate text-muted lowercase">{column.type}</span>
        </button>
        <IconButton
          label={`Insert ${column.name}`}
          className="opacity-0 pointer-coarse:opacity-100 focus-visible:opacity-100 group-hover:opacity-100"
          onClick={onInsert}
        >
          <TextCursorInput />
        </IconButton>
      </div>
      {joins.map(({ to, inferred }) => (
        <p key={to.table} className="flex min-h-6 items-center gap-1 pl-4 text-muted">
          <ArrowRight className="size-3" />
          <button type="button" className="link min-h-6 truncate" onClick={() => onGoTo(to.table)}>
            {to.table}.{to.columns.join(", ")}
          </button>
          {inferred && "inferred"}
        </p>
      ))}
      {isOpen && (
        <div className="my-1 mr-1 ml-2 rounded-md bg-sunken p-2">
          <ColumnStatistics column={column} estimated={estimated} />
        </div>
      )}
    </li>
  );
}
