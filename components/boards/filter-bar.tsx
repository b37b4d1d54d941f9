import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { describePredicate } from "@/components/query-builder/describe-query";
import { PeriodEditor } from "@/components/query-builder/period-editor";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { ErrorNotice } from "@/components/ui/notice";
import { Spinner } from "@/components/ui/spinner";
import { useJson } from "@/components/ui/use-json";
import type { TimePeriod } from "@/core/semantic/time-period";
import {
  type BoardFilters,
  type DimensionFilter,
  formatPeriod,
  getColumnName,
  parsePeriod,
  setsParameter,
} from "@/lib/boards/filters/board-filters";
import { DimensionControl, FilterChip } from "./dimension-control";
import { OptionPicker } from "./option-picker";

interface FilterBarProps {
  boardId: string;
  filters: BoardFilters;
  suggestedKeys: string[];
  onChange: (filters: BoardFilters) => void;
  /** More controls, at the end. */
  children: ReactNode;
}

const maxListedKeyCount = 200;

function PeriodControl({ filters, onChange }: FilterBarProps): ReactNode {
  const periodText = filters.period ? formatPeriod(filters.period) : "all";
  // An unfinished period, such as a range that ends before it starts, stays in its inputs and is not applied.
  const [draft, setDraft] = useState<{ periodText: string; period?: TimePeriod }>();

  function changePeriod(period?: TimePeriod): void {
    try {
      const parsed = period && parsePeriod(formatPeriod(period));
      setDraft({ periodText: parsed ? formatPeriod(parsed) : "all", period });
      if (parsed || filters.period) onChange({ ...filters, period: parsed });
    } catch {
      setDraft({ periodText, period });
    }
  }

  const period = draft?.periodText === periodText ? draft.period : filters.period;
  return <PeriodEditor period={period} onChange={changePeriod} onClear={changePeriod} />;
}

function KeyList(props: { boardId: string; text: string; onSelect: (key: string) => void }): ReactNode {
  const result = useJson<string[]>(`/api/boards/${props.boardId}/filters`);
  if (!result) return <Spinner />;
  if (result.error) return <ErrorNotice error={result.error} />;
  const keys = result.data.filter((key) => key.toLowerCase().includes(props.text.toLowerCase()));
  if (keys.length === 0)
    return <p className="text-muted text-xs">No column. A SQL tile takes filters as :parameters.</p>;
  return keys.slice(0, maxListedKeyCount).map((key) => (
    <Button key={key} variant="ghost" size="sm" className="justify-between!" onClick={() => props.onSelect(key)}>
      <span className="truncate text-ink">{getColumnName(key)}</span>{" "}
      <span className="shrink-2 truncate font-normal">{key.slice(0, -getColumnName(key).length - 1)}</span>
    </Button>
  ));
}

/** A suggestion that is a bare parameter name is left out if another filter sets that parameter. */
function listControlKeys({ filters, suggestedKeys }: FilterBarProps): string[] {
  const activeKeys = filters.dimensions.map(({ key }) => key);
  const keys = [...new Set([...suggestedKeys, ...activeKeys])];
  const isCovered = (key: string): boolean =>
    keys.some(
      (other) =>
        other !== key &&
        (setsParameter(other, key)
          ? !activeKeys.includes(key)
          : activeKeys.includes(other) && setsParameter(key, other)),
    );
  return keys.filter((key) => activeKeys.includes(key) || !isCovered(key));
}

export function FilterBar(props: FilterBarProps): ReactNode {
  const { boardId, filters, suggestedKeys, onChange, children } = props;
  const [isAdding, setAdding] = useState(false);
  const [addedKey, setAddedKey] = useState<string>();
  const keys = listControlKeys(props);
  const findFilter = (key: string): DimensionFilter | undefined => filters.dimensions.find((item) => item.key === key);

  /** Without `values`, removes the filter. */
  function setValues(key: string, values?: DimensionFilter["values"]): void {
    const dimensions = findFilter(key) ? filters.dimensions : [...filters.dimensions, { key, values: [] }];
    const changed = dimensions.flatMap((item) => (item.key !== key ? item : values ? { key, values } : []));
    onChange({ ...filters, dimensions: changed });
  }

  function addFilter(key: string): void {
    setAdding(false);
    setAddedKey(key);
    if (!findFilter(key)) setValues(key, []);
  }

  const addButton = (
    <Button size="sm" variant="ghost">
      <Plus className="size-3.5" /> Add filter
    </Button>
  );
  return (
    <section
      aria-label="Filters"
      className="touch-targets max-sm:[&_input]:min-h-11 flex flex-wrap items-center gap-2 print:hidden [&_select]:field-sizing-content"
    >
      <PeriodControl {...props} />
      {keys.map((key) => {
        const filter = findFilter(key) ?? { key, values: [] };
        const isUnique = keys.every((other) => other === key || getColumnName(other) !== getColumnName(key));
        const isRemovable = filter.values.length > 0 || !suggestedKeys.includes(key);
        return (
          <DimensionControl
            key={key}
            boardId={boardId}
            label={isUnique ? getColumnName(key) : key}
            filter={filter}
            isInitiallyOpen={key === addedKey}
            onChange={(values) => setValues(key, values)}
            onRemove={isRemovable ? () => setValues(key) : undefined}
          />
        );
      })}
      {filters.conditions.map((condition, index) => (
        <FilterChip
          key={JSON.stringify(condition)}
          label={describePredicate(condition)}
          onRemove={() => onChange({ ...filters, conditions: filters.conditions.toSpliced(index, 1) })}
        >
          <Badge tone="accent">{describePredicate(condition)}</Badge>
        </FilterChip>
      ))}
      <OptionPicker
        label="columns"
        trigger={addButton}
        isOpen={isAdding}
        onOpenChange={setAdding}
        renderOptions={(text) => <KeyList boardId={boardId} text={text} onSelect={addFilter} />}
      />
      {children}
    </section>
  );
}
