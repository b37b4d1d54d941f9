"use client";

import { type ReactNode, useState } from "react";
import { useModelSlice } from "@/components/completion/use-model-slice";
import { Select } from "@/components/ui/input";
import { ErrorNotice } from "@/components/ui/notice";
import { OptionList } from "@/components/ui/option-list";
import type { SemanticQuery } from "@/core/semantic/semantic-query";
import { BuilderSection, type FieldOption } from "./builder-controls";
import { emptyQuery, listQueryEntities, setOutput } from "./edit-query";
import { FilterSections } from "./filter-sections";
import { createRowCount, DimensionSection, MeasureSection } from "./output-sections";
import { StageSections } from "./stage-sections";

interface QueryBuilderProps {
  database: string;
  value: SemanticQuery;
  onChange: (value: SemanticQuery) => void;
}

/** Edits a `SemanticQuery`, keeping the parts that it has no control for. In a form, an unfinished value blocks submission. */
export function QueryBuilder({ database, value, onChange }: QueryBuilderProps): ReactNode {
  const [tables, setTables] = useState(() => listQueryEntities(value));
  const [metricNames, setMetricNames] = useState(() =>
    value.measures.flatMap(({ expression }) => (expression.type === "metric" ? [expression.name] : [])),
  );
  const { slice, error } = useModelSlice(database, tables, metricNames);
  if (!slice) return error ? <ErrorNotice error={error} /> : <p className="h-56 text-muted text-xs">Loading…</p>;
  const [mainEntity] = slice.entities;
  const table = mainEntity?.name ?? "";

  // A grain's columns are also columns of its table.
  const entities = slice.entities.filter(
    (entity) => entity.source.type !== "grouped" || entity === mainEntity || tables.includes(entity.name),
  );
  const fields = entities.flatMap((entity) =>
    entity.fields.map(
      (field): FieldOption => ({ ...field, reference: { type: "field", entity: entity.name, name: field.name } }),
    ),
  );
  const timeFields = fields.filter(({ role }) => role === "time");
  const metrics = slice.metrics.filter(
    (metric) => !metric.table || slice.entities.some(({ name }) => name === metric.table),
  );
  const props = { database, table, fields, query: value, onChange };

  function selectTable(name: string): void {
    setTables([name]);
    setMetricNames([]);
    onChange(setOutput(emptyQuery, "measures", 0, createRowCount(name)));
  }

  return (
    <div className="flex flex-col gap-2 [&_select]:field-sizing-content">
      {error && <ErrorNotice error={error} />}
      {(slice.tableNames.length > 1 || !mainEntity) && (
        <BuilderSection title="From">
          <Select
            size="sm"
            aria-label="Table"
            className="ml-0.5 max-w-72"
            value={table}
            onChange={({ target }) => selectTable(target.value)}
          >
            <OptionList options={[...new Set([table, ...slice.tableNames])].sort()} />
          </Select>
        </BuilderSection>
      )}
      <MeasureSection {...props} metrics={metrics.map(({ name }) => name)} />
      <DimensionSection {...props} />
      <FilterSections
        {...props}
        timeField={timeFields.find(({ name }) => name === mainEntity?.timeField) ?? timeFields[0]}
      />
      <StageSections {...props} />
    </div>
  );
}
