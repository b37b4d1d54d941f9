import type { ReactNode } from "react";
import { Select } from "@/components/ui/input";
import { OptionList } from "@/components/ui/option-list";
import type { AggregateExpression, Expression, FieldReference } from "@/core/semantic/semantic-query";
import { type TimePart, type TimeUnit, timeUnits } from "@/core/sql/functions";
import {
  AddButton,
  BuilderRow,
  BuilderSection,
  type FieldOption,
  FieldSelect,
  findField,
  ReadOnlyText,
  type SectionProps,
} from "./builder-controls";
import { aggregateLabels, describeExpression } from "./describe-query";
import { removeOutput, setOutput, splitStages, updateStages } from "./edit-query";

interface EditorProps extends Pick<SectionProps, "table" | "fields"> {
  expression: Expression;
  onChange: (expression: Expression) => void;
}

const timeGroupingLabels = {
  ...Object.fromEntries(timeUnits.map((unit) => [`timeBucket:${unit}`, unit])),
  "timePart:weekday": "day of the week",
  "timePart:hour": "hour of the day",
  "timePart:day": "day of the month",
  "timePart:month": "month of the year",
  "timePart:quarter": "quarter of the year",
};

export const createRowCount = (entity: string): Expression => ({ type: "aggregate", name: "count", args: [], entity });

function listAggregatableFields(fields: FieldOption[], name: string): FieldOption[] {
  if (name === "countDistinct") return fields;
  if (name === "closing") return fields.filter(({ additivity }) => additivity === "semi-additive");
  return fields.filter(({ role }) => role === "measure" || (role === "time" && (name === "min" || name === "max")));
}

function MeasureEditor({
  table,
  fields,
  metrics,
  expression,
  onChange,
}: EditorProps & { metrics: string[] }): ReactNode {
  const aggregate = expression.type === "aggregate" && !expression.filter ? expression : undefined;
  const argument =
    aggregate?.args[0]?.type === "field" && aggregate.name in aggregateLabels ? aggregate.args[0] : undefined;
  const expressions = [
    expression,
    createRowCount(table),
    ...metrics.map((name): Expression => ({ type: "metric", name })),
  ].slice(argument ? 1 : 0);
  const aggregates = Object.entries(aggregateLabels).filter(
    ([name]) => name === aggregate?.name || listAggregatableFields(fields, name).length > 0,
  );
  const options = Object.fromEntries([
    ...expressions.map((item) => [`=${describeExpression(item)}`, describeExpression(item)]),
    ...aggregates,
  ]);
  const createAggregate = (name: string, field: FieldReference): Expression => ({
    type: "aggregate",
    name: name as AggregateExpression["name"],
    args: [field],
  });

  function selectMeasure(key: string): void {
    const candidates = listAggregatableFields(fields, key);
    const field = (argument && findField(candidates, argument)) ?? candidates[0];
    const selected = expressions.find((item) => `=${describeExpression(item)}` === key);
    onChange(selected ?? (field ? createAggregate(key, field.reference) : expression));
  }

  return (
    <>
      <Select
        size="sm"
        aria-label="Measure"
        className="max-w-72"
        value={aggregate && argument ? aggregate.name : `=${describeExpression(expression)}`}
        onChange={({ target }) => selectMeasure(target.value)}
      >
        <OptionList options={options} />
      </Select>
      {aggregate && argument && (
        <FieldSelect
          label="Measure column"
          fields={listAggregatableFields(fields, aggregate.name)}
          value={argument}
          onChange={({ reference }) => onChange(createAggregate(aggregate.name, reference))}
        />
      )}
    </>
  );
}

export function MeasureSection({
  metrics,
  query,
  onChange,
  ...props
}: SectionProps & { metrics: string[] }): ReactNode {
  const { measures } = query;
  return (
    <BuilderSection title="Measures">
      {measures.map(({ expression }, index) => (
        <BuilderRow key={index} noun="measure" onRemove={() => onChange(removeOutput(query, "measures", index))}>
          <MeasureEditor
            {...props}
            metrics={metrics}
            expression={expression}
            onChange={(next) => onChange(setOutput(query, "measures", index, next))}
          />
        </BuilderRow>
      ))}
      <AddButton
        noun="measure"
        onClick={() => onChange(setOutput(query, "measures", measures.length, createRowCount(props.table)))}
      />
    </BuilderSection>
  );
}

/** In a summary, a date is grouped by month unless it holds only years. */
function toDimension({ role, encoding, reference }: FieldOption, isSummary: boolean): Expression {
  const isYear = encoding?.type === "time" && encoding.formats[0] === "year";
  return isSummary && role === "time" && !isYear ? { type: "timeBucket", unit: "month", args: [reference] } : reference;
}

function DimensionEditor({ fields, expression, isSummary, onChange }: EditorProps & { isSummary: boolean }): ReactNode {
  const field = expression.type === "timeBucket" || expression.type === "timePart" ? expression.args[0] : expression;
  if (field.type !== "field") return <ReadOnlyText>{describeExpression(expression)}</ReadOnlyText>;
  const grouping =
    "unit" in expression ? `timeBucket:${expression.unit}` : "part" in expression ? `timePart:${expression.part}` : "";

  function selectGrouping(key: string): void {
    const [type, unit] = key.split(":");
    if (type === "timeBucket") onChange({ type, unit: unit as TimeUnit, args: [field] });
    else onChange(type === "timePart" ? { type, part: unit as TimePart, args: [field] } : field);
  }

  return (
    <>
      <FieldSelect
        label="Grouping column"
        fields={fields}
        value={field}
        onChange={(next) => onChange(toDimension(next, isSummary))}
      />
      {findField(fields, field)?.role === "time" && (
        <Select
          size="sm"
          aria-label="Time unit"
          value={grouping}
          onChange={({ target }) => selectGrouping(target.value)}
        >
          <OptionList emptyLabel="exact value" options={timeGroupingLabels} />
        </Select>
      )}
    </>
  );
}

export function DimensionSection({ query, onChange, ...props }: SectionProps): ReactNode {
  const { dimensions } = query;
  const isSummary = query.measures.length > 0;
  const unused = props.fields.filter(
    ({ name }) => !dimensions.some(({ expression }) => expression.type === "field" && expression.name === name),
  );
  const suggested = unused.find(({ role }) => role === "dimension") ?? unused[0];

  function setDimension(index: number, expression: Expression): void {
    const next = setOutput(query, "dimensions", index, expression);
    const name = next.dimensions[index]?.name ?? "";
    // Periods read best in order.
    const needsSort = expression.type === "timeBucket" && splitStages(next.stages).sortKeys.length === 0;
    onChange(needsSort ? updateStages(next, { sortKeys: [{ name }] }) : next);
  }

  return (
    <BuilderSection title={isSummary ? "Group by" : "Columns"}>
      {dimensions.map(({ expression }, index) => (
        <BuilderRow key={index} noun="grouping" onRemove={() => onChange(removeOutput(query, "dimensions", index))}>
          <DimensionEditor
            {...props}
            isSummary={isSummary}
            expression={expression}
            onChange={(next) => setDimension(index, next)}
          />
        </BuilderRow>
      ))}
      {suggested && (
        <AddButton noun="grouping" onClick={() => setDimension(dimensions.length, toDimension(suggested, isSummary))} />
      )}
    </BuilderSection>
  );
}
