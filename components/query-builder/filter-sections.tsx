import type { ReactNode } from "react";
import { useCompletion } from "@/components/completion/use-completion";
import { Button } from "@/components/ui/button";
import { Input, Select } from "@/components/ui/input";
import { OptionList } from "@/components/ui/option-list";
import type { Field } from "@/core/semantic/semantic-model";
import type { Predicate } from "@/core/semantic/semantic-query";
import { combinePredicates, listConjuncts } from "@/core/semantic/traverse-query";
import type { SqlValue } from "@/core/sql/select-query";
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
import { describePredicate } from "./describe-query";
import { type FieldFilter, type FilterOperator, operatorLabels, toFieldFilter, toPredicate } from "./field-filter";
import { PeriodEditor } from "./period-editor";

interface ConditionProps extends Pick<SectionProps, "database" | "fields"> {
  predicate: Predicate;
  onChange: (predicate: Predicate) => void;
}

const operatorsByType: Partial<Record<Field["valueType"], FilterOperator[]>> = {
  number: ["in", "notIn", ">", ">=", "<", "<="],
  text: ["in", "notIn", "contains"],
  boolean: ["in"],
};

function listOperators({ valueType }: Field): FilterOperator[] {
  return [...(operatorsByType[valueType] ?? []), "present", "missing"];
}

function createFilter(field: FieldOption): Predicate {
  const [operator = "in"] = listOperators(field);
  return toPredicate({ field: field.reference, operator, values: field.valueType === "boolean" ? [true] : [] });
}

interface ValueInputProps {
  database: string;
  field: FieldOption;
  value: SqlValue;
  onChange: (value: SqlValue) => void;
}

function ValueInput({ database, field, value, onChange }: ValueInputProps): ReactNode {
  const { entity: table, name: column } = field.reference;
  const completion = useCompletion({
    database,
    table,
    column,
    syntax: "value",
    placement: "below",
    onAccept: onChange,
  });
  const commonProps = { size: "sm", "aria-label": "Filter value", required: true, value: String(value ?? "") } as const;
  if (typeof value === "boolean") {
    return (
      <Select {...commonProps} onChange={({ target }) => onChange(target.value === "true")}>
        <OptionList options={{ true: "yes", false: "no" }} />
      </Select>
    );
  }
  if (field.valueType === "number" && !Number.isNaN(Number(value))) {
    // An integer that a double cannot hold stays text.
    const parseValue = (text: string): SqlValue => (text === "" || /^-?\d{16,}$/.test(text) ? text : Number(text));
    return (
      <Input
        {...commonProps}
        type="number"
        step="any"
        className="w-28!"
        value={value ?? ""}
        onChange={({ target }) => onChange(parseValue(target.value))}
      />
    );
  }
  return (
    <span className="relative">
      <Input
        {...commonProps}
        {...completion.inputProps}
        autoComplete="off"
        className="w-36!"
        onChange={({ target }) => onChange(target.value)}
        onKeyDown={completion.handleKeyDown}
      />
      {completion.list}
    </span>
  );
}

function FilterEditor({ database, fields, predicate, onChange }: ConditionProps): ReactNode {
  const filter = toFieldFilter(predicate);
  const field = filter && findField(fields, filter.field);
  if (!filter || !field) return <ReadOnlyText>{describePredicate(predicate)}</ReadOnlyText>;
  const { operator, values } = filter;
  const updateFilter = (changes: Partial<FieldFilter>): void => onChange(toPredicate({ ...filter, ...changes }));
  const operators = Object.fromEntries([...listOperators(field), operator].map((key) => [key, operatorLabels[key]]));
  return (
    <>
      <FieldSelect
        label="Filter column"
        fields={fields}
        value={filter.field}
        onChange={(next) => onChange(createFilter(next))}
      />
      <Select
        size="sm"
        aria-label="Filter operator"
        value={operator}
        onChange={({ target }) =>
          updateFilter({
            operator: target.value as FilterOperator,
            ...(values.length === 0 && field.valueType === "boolean" && { values: [true] }),
          })
        }
      >
        <OptionList options={operators} />
      </Select>
      {values.map((value, index) => (
        <ValueInput
          key={index}
          database={database}
          field={field}
          value={value}
          onChange={(next) =>
            updateFilter({
              values: next === "" && values.length > 1 ? values.toSpliced(index, 1) : values.with(index, next),
            })
          }
        />
      ))}
      {(operator === "in" || operator === "notIn") && field.valueType !== "boolean" && (
        <Button
          variant="ghost"
          size="sm"
          aria-label="Or another value"
          onClick={() => updateFilter({ values: [...values, ""] })}
        >
          or…
        </Button>
      )}
    </>
  );
}

function PeriodConditionEditor({ fields, predicate, onChange }: ConditionProps): ReactNode {
  if (predicate.type !== "inPeriod" || predicate.args[0].type !== "field")
    return <ReadOnlyText>{describePredicate(predicate)}</ReadOnlyText>;
  const timeFields = fields.filter(({ role }) => role === "time");
  return (
    <>
      <FieldSelect
        label="Period column"
        fields={timeFields}
        value={predicate.args[0]}
        onChange={({ reference }) => onChange({ ...predicate, args: [reference] })}
      />
      <PeriodEditor period={predicate.period} onChange={(period) => onChange({ ...predicate, period })} />
    </>
  );
}

/** The conjuncts of the query's filter, in two sections. `timeField` is the default for a new period. */
export function FilterSections({
  query,
  timeField,
  onChange,
  ...props
}: SectionProps & { timeField?: FieldOption }): ReactNode {
  const conjuncts = listConjuncts(query.filter);
  const setConjuncts = (predicates: Predicate[]): void => onChange({ ...query, filter: combinePredicates(predicates) });
  const filterField = props.fields.find(({ role }) => role === "dimension") ?? props.fields[0];
  const hasPeriod = conjuncts.some(({ type }) => type === "inPeriod");
  const renderRows = (noun: "filter" | "period", Editor: typeof FilterEditor): ReactNode =>
    conjuncts.map(
      (predicate, index) =>
        (predicate.type === "inPeriod") === (noun === "period") && (
          <BuilderRow
            key={`${index} of ${conjuncts.length}`}
            noun={noun}
            onRemove={() => setConjuncts(conjuncts.toSpliced(index, 1))}
          >
            <Editor {...props} predicate={predicate} onChange={(next) => setConjuncts(conjuncts.with(index, next))} />
          </BuilderRow>
        ),
    );
  return (
    <>
      <BuilderSection title="Filters">
        {renderRows("filter", FilterEditor)}
        {filterField && (
          <AddButton noun="filter" onClick={() => setConjuncts([...conjuncts, createFilter(filterField)])} />
        )}
      </BuilderSection>
      {(timeField || hasPeriod) && (
        <BuilderSection title="Dates">
          {renderRows("period", PeriodConditionEditor)}
          {timeField && !hasPeriod && (
            <AddButton
              noun="period"
              onClick={() =>
                setConjuncts([
                  ...conjuncts,
                  {
                    type: "inPeriod",
                    period: { type: "calendar", unit: "year", offset: 0 },
                    args: [timeField.reference],
                  },
                ])
              }
            />
          )}
        </BuilderSection>
      )}
    </>
  );
}
