import { X } from "lucide-react";
import { type ReactNode, type SubmitEvent, useState } from "react";
import { Button } from "@/components/ui/button";
import { Input, Select } from "@/components/ui/input";
import { OptionList } from "@/components/ui/option-list";
import type { ColumnProfile } from "@/core/contract/schema";
import {
  type BrowseOperator,
  type ColumnFilter,
  describeFilter,
  operatorLabels,
  requiresValue,
} from "@/lib/sources/explorer/view";

interface FilterBarProps {
  columns: ColumnProfile[];
  filters: ColumnFilter[];
  onChange: (filters: ColumnFilter[]) => void;
}

function createEmptyFilter(column: ColumnProfile | undefined): ColumnFilter {
  return { column: column?.name ?? "", op: column?.kind === "text" ? "contains" : "eq", value: "" };
}

export function FilterBar({ columns, filters, onChange }: FilterBarProps): ReactNode {
  const [draft, setDraft] = useState(() =>
    createEmptyFilter(columns.find(({ kind }) => kind === "text") ?? columns[0]),
  );
  const excludeFilter = (filter: ColumnFilter): ColumnFilter[] =>
    filters.filter((other) => describeFilter(other) !== describeFilter(filter));

  function addFilter(event: SubmitEvent): void {
    event.preventDefault();
    onChange([...excludeFilter(draft), draft]);
    setDraft({ ...draft, value: "" });
  }

  return (
    <form aria-label="Filters" onSubmit={addFilter} className="flex flex-wrap items-center gap-1.5">
      <Select
        size="sm"
        aria-label="Column"
        className="w-40"
        value={draft.column}
        onChange={(event) =>
          setDraft({ ...createEmptyFilter(columns[event.target.selectedIndex]), value: draft.value })
        }
      >
        <OptionList options={columns.map(({ name }) => name)} />
      </Select>
      <Select
        size="sm"
        aria-label="Condition"
        value={draft.op}
        onChange={(event) => setDraft({ ...draft, op: event.target.value as BrowseOperator })}
      >
        <OptionList options={operatorLabels} />
      </Select>
      {requiresValue(draft.op) && (
        <div className="w-40">
          <Input
            size="sm"
            aria-label="Value"
            placeholder="Value"
            value={draft.value}
            onChange={(event) => setDraft({ ...draft, value: event.target.value })}
          />
        </div>
      )}
      <Button type="submit" size="sm">
        Filter
      </Button>
      {filters.map((filter) => (
        <Button
          key={describeFilter(filter)}
          size="sm"
          variant="ghost"
          aria-label={`Remove the filter ${describeFilter(filter)}`}
          className="bg-accent-soft text-accent!"
          onClick={() => onChange(excludeFilter(filter))}
        >
          <span className="max-w-80 truncate">{describeFilter(filter)}</span>
          <X className="size-3" />
        </Button>
      ))}
    </form>
  );
}
