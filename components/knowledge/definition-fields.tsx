import type { ReactNode } from "react";
import { useModelSlice } from "@/components/completion/use-model-slice";
import { Checkbox, Field, Input } from "@/components/ui/input";
import { ErrorNotice } from "@/components/ui/notice";
import { SelectField } from "@/components/ui/select-field";
import type { Definition, DefinitionOf } from "@/core/semantic/definitions/definition";
import type { ModelSlice } from "@/core/semantic/definitions/slice-model";
import type { Field as ModelField } from "@/core/semantic/semantic-model";
import { additivityLabels, roleLabels, timeFormatLabels } from "@/lib/knowledge/definition-labels";
import { FormulaField } from "./formula-field";
import { UnitFields } from "./unit-fields";

interface FieldsProps<Value = Definition> {
  database: string;
  value: Value;
  onChange: (value: Definition) => void;
}

type SliceFieldsProps<Type extends Definition["type"]> = FieldsProps<DefinitionOf<Type>> & { slice: ModelSlice };

const gridClassName = "grid gap-3 sm:grid-cols-2";

function listFields(slice: ModelSlice, table?: string): ModelField[] {
  return slice.entities.find(({ name }) => name === table)?.fields ?? [];
}

const listColumnNames = (slice: ModelSlice, table?: string): string[] =>
  listFields(slice, table).map(({ name }) => name);

function NameField({
  label,
  value,
  onChange,
}: { label: string } & Omit<FieldsProps<DefinitionOf<"metric" | "synonym">>, "database">): ReactNode {
  return (
    <Field label={label}>
      <Input
        required
        maxLength={100}
        value={value.name}
        onChange={({ target }) => onChange({ ...value, name: target.value })}
      />
    </Field>
  );
}

function ColumnFields({ slice, value, onChange }: SliceFieldsProps<"column">): ReactNode {
  const { type, table, column } = value;
  const field = listFields(slice, table).find(({ name }) => name === column);
  const isDefaultDate = slice.entities.some(({ name, timeField }) => name === table && timeField === column);
  const role = value.role ?? field?.role;
  const encoding = field?.encoding?.type === "time" ? field.encoding : undefined;
  const dateReading = {
    format: value.format ?? encoding?.formats[0],
    isInstant: value.isInstant ?? encoding?.isInstant,
  };
  return (
    <div className={gridClassName}>
      <SelectField
        label="Read as"
        emptyLabel="As inferred"
        options={roleLabels}
        value={value.role}
        onChange={(next) => onChange({ type, table, column, role: next, ...(next === "time" && dateReading) })}
      />
      {role === "time" && (
        <>
          <SelectField
            label="Stored as"
            required
            emptyLabel="Select a format"
            options={timeFormatLabels}
            value={dateReading.format}
            onChange={(format) => onChange({ ...value, ...dateReading, role, format })}
          />
          <Checkbox
            label="Convert from UTC to the asker's time zone"
            checked={dateReading.isInstant ?? false}
            onChange={({ target }) => onChange({ ...value, ...dateReading, role, isInstant: target.checked })}
          />
          <Checkbox
            label="Use as this table's default date"
            checked={value.isDefaultDate ?? isDefaultDate}
            disabled={isDefaultDate && !value.isDefaultDate}
            onChange={({ target }) => onChange({ ...value, isDefaultDate: target.checked || undefined })}
          />
        </>
      )}
      {role === "measure" && (
        <>
          <SelectField
            label="Additivity"
            emptyLabel="As inferred"
            options={additivityLabels}
            value={value.additivity}
            onChange={(additivity) => onChange({ ...value, additivity })}
          />
          <UnitFields
            unit={value.unit}
            columns={listColumnNames(slice, table)}
            onChange={(unit) => onChange({ ...value, unit })}
          />
        </>
      )}
    </div>
  );
}

function SynonymFields({ slice, value, onChange }: SliceFieldsProps<"synonym">): ReactNode {
  const { type, name, table, column, metric } = value;
  const targets = Object.fromEntries([
    ...slice.metrics.map((candidate) => [`metric:${candidate.name}`, `Metric: ${candidate.name}`]),
    ...slice.tableNames.map((candidate) => [`table:${candidate}`, `Table: ${candidate}`]),
  ]);
  const isNumeric = listFields(slice, table).some((field) => field.name === column && field.valueType === "number");
  function selectTarget(target = ""): void {
    const targetName = target.slice(target.indexOf(":") + 1);
    onChange({
      type,
      name,
      ...(target.startsWith("metric:") ? { metric: targetName } : { table: targetName || undefined }),
    });
  }
  return (
    <div className={gridClassName}>
      <NameField label="Word" value={value} onChange={onChange} />
      <SelectField
        label="Means"
        required
        emptyLabel="Select a table or metric"
        options={targets}
        value={metric ? `metric:${metric}` : table && `table:${table}`}
        onChange={selectTarget}
      />
      {table && (
        <SelectField
          label="Column"
          emptyLabel="Whole table"
          options={listColumnNames(slice, table)}
          value={column}
          onChange={(next) => onChange({ type, name, table, column: next })}
        />
      )}
      {column && (
        <Field label="Value (optional)">
          <Input
            key={column}
            type={isNumeric ? "number" : "text"}
            step={isNumeric ? "any" : undefined}
            defaultValue={String(value.value ?? "")}
            onChange={({ target }) =>
              onChange({
                ...value,
                value: isNumeric && target.value ? target.valueAsNumber : target.value || undefined,
              })
            }
          />
        </Field>
      )}
    </div>
  );
}

function JoinFields({ slice, value, onChange }: SliceFieldsProps<"join">): ReactNode {
  return (["from", "to"] as const).map((end) => {
    const { table, columns } = value[end];
    return (
      <div key={end} className={gridClassName}>
        <SelectField
          label={end === "from" ? "Table" : "Refers to table"}
          required
          emptyLabel="Select a table"
          options={slice.tableNames}
          value={table}
          onChange={(next = "") => onChange({ ...value, [end]: { table: next, columns: [] } })}
        />
        <SelectField
          label={end === "from" ? "Column" : "Refers to column"}
          required
          emptyLabel="Select a column"
          options={listColumnNames(slice, table)}
          value={columns[0]}
          onChange={(next = "") => onChange({ ...value, [end]: { table, columns: [next, ...columns.slice(1)] } })}
        />
      </div>
    );
  });
}

function SliceFields({ value, ...props }: FieldsProps<DefinitionOf<"column" | "synonym" | "join">>): ReactNode {
  const { slice, error } = useModelSlice(
    props.database,
    value.type === "join" ? [value.from.table, value.to.table] : [value.table],
  );
  if (!slice) return error ? <ErrorNotice error={error} /> : <p className="h-16 text-muted">Loading…</p>;
  if (value.type === "column") return <ColumnFields {...props} slice={slice} value={value} />;
  if (value.type === "synonym") return <SynonymFields {...props} slice={slice} value={value} />;
  return <JoinFields {...props} slice={slice} value={value} />;
}

/** The form controls of one definition. */
export function DefinitionFields({ database, value, onChange }: FieldsProps): ReactNode {
  if (value.type === "rejection") return null;
  if (value.type !== "metric" && value.type !== "filter")
    return <SliceFields database={database} value={value} onChange={onChange} />;
  return (
    <>
      {value.type === "metric" && (
        <div className={gridClassName}>
          <NameField label="Name" value={value} onChange={onChange} />
          <UnitFields unit={value.unit} onChange={(unit) => onChange({ ...value, unit: unit ?? undefined })} />
        </div>
      )}
      <FormulaField database={database} definition={value} onChange={(formula) => onChange({ ...value, formula })} />
    </>
  );
}
