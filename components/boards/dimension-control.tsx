import { ChevronDown, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/input";
import { ErrorNotice } from "@/components/ui/notice";
import { Spinner } from "@/components/ui/spinner";
import { useJson } from "@/components/ui/use-json";
import type { FilterValues } from "@/lib/boards/filter-options";
import type { DimensionFilter } from "@/lib/boards/filters/board-filters";
import { describeValue } from "@/lib/boards/filters/describe-filters";
import { OptionPicker } from "./option-picker";

interface DimensionControlProps {
  boardId: string;
  label: string;
  filter: DimensionFilter;
  isInitiallyOpen: boolean;
  onChange: (values: DimensionFilter["values"]) => void;
  /** Absent for a suggested filter that has no value. */
  onRemove?: () => void;
}

function ValueList({ boardId, filter, text, onChange }: DimensionControlProps & { text: string }): ReactNode {
  const result = useJson<FilterValues>(`/api/boards/${boardId}/filters`, { key: filter.key, text });
  const { values: selected } = filter;
  if (!result) return <Spinner />;
  const stored = result.data?.values ?? [];
  // A SQL parameter may take a value that no column holds, such as a threshold.
  const typed = text && stored.length === 0 ? [text] : [];
  const values = [...new Set([...typed, ...stored, ...selected])];
  return (
    <>
      {result.error && <ErrorNotice error={result.error} />}
      {values.map((value) => (
        <Checkbox
          key={JSON.stringify(value)}
          label={describeValue(value)}
          checked={selected.includes(value)}
          onChange={({ target }) =>
            onChange(target.checked ? [...selected, value] : selected.filter((other) => other !== value))
          }
        />
      ))}
      {values.length === 0 && <p className="text-muted text-xs">Type a value.</p>}
      {result.data?.hasMore && <p className="text-muted text-xs">More values exist. Search to find them.</p>}
    </>
  );
}

/** Joins a filter's control to the button that removes it. */
export function FilterChip(props: { label: string; onRemove?: () => void; children: ReactNode }): ReactNode {
  return (
    <div className="flex min-w-0 max-w-full items-center">
      {props.children}
      {props.onRemove && (
        <Button variant="ghost" size="sm" square aria-label={`Remove filter ${props.label}`} onClick={props.onRemove}>
          <X className="size-3.5" />
        </Button>
      )}
    </div>
  );
}

export function DimensionControl(props: DimensionControlProps): ReactNode {
  const { label, filter, onRemove } = props;
  const [isOpen, setOpen] = useState(props.isInitiallyOpen);
  const trigger = (
    <Button size="sm" className="min-w-0 max-w-80 shrink!">
      <span className="truncate">
        <span className="text-muted">{label}:</span>{" "}
        {filter.values.length > 0 ? (
          <span className="text-accent">{filter.values.map(describeValue).join(", ")}</span>
        ) : (
          "all"
        )}
      </span>
      <ChevronDown className="size-3.5 text-muted" />
    </Button>
  );
  return (
    <FilterChip label={label} onRemove={onRemove}>
      <OptionPicker
        label={label}
        trigger={trigger}
        isOpen={isOpen}
        onOpenChange={setOpen}
        renderOptions={(text) => <ValueList {...props} text={text} />}
      />
    </FilterChip>
  );
}
