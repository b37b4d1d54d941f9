import type { ReactNode } from "react";
import { Field, Input } from "@/components/ui/input";
import { SelectField } from "@/components/ui/select-field";
import type { DefinitionOf } from "@/core/semantic/definitions/definition";
import { durationUnits } from "@/core/text/time-units";

type UnitValue = DefinitionOf<"column">["unit"];

interface UnitFieldsProps {
  unit: UnitValue;
  /** The columns that can give a row's currency. Absent for a metric. */
  columns?: string[];
  onChange: (unit: UnitValue) => void;
}

const unitsByLabel: Record<string, UnitValue> = {
  "No unit": null,
  Currency: { type: "currency" },
  "Percentage, 0 to 100": { type: "percent", scale: 100 },
  "Percentage, 0 to 1": { type: "percent", scale: 1 },
  ...Object.fromEntries(durationUnits.map((unit) => [`Duration in ${unit}s`, { type: "duration", unit }])),
  Other: { type: "other", label: "" },
};

function getUnitKey(unit: UnitValue): string {
  return unit ? `${unit.type} ${"scale" in unit ? unit.scale : ""} ${"unit" in unit ? unit.unit : ""}` : String(unit);
}

export function UnitFields({ unit, columns, onChange }: UnitFieldsProps): ReactNode {
  const labels = Object.keys(unitsByLabel).filter((label) => columns || unitsByLabel[label]);
  return (
    <>
      <SelectField
        label="Unit"
        emptyLabel={columns ? "As inferred" : "From its columns"}
        options={labels}
        value={labels.find((label) => getUnitKey(unitsByLabel[label]) === getUnitKey(unit))}
        onChange={(label) => onChange(label === undefined ? undefined : unitsByLabel[label])}
      />
      {unit?.type === "currency" && !unit.field && (
        <Field label="Currency code">
          <Input
            placeholder="USD"
            maxLength={3}
            value={unit.code ?? ""}
            onChange={({ target }) => onChange({ type: "currency", code: target.value || undefined })}
          />
        </Field>
      )}
      {unit?.type === "currency" && columns && (
        <SelectField
          label="Currency column"
          emptyLabel="None: one currency"
          options={columns}
          value={unit.field}
          onChange={(field) => onChange({ type: "currency", field })}
        />
      )}
      {unit?.type === "other" && (
        <Field label="Unit name">
          <Input
            placeholder="kg"
            required
            value={unit.label}
            onChange={({ target }) => onChange({ type: "other", label: target.value })}
          />
        </Field>
      )}
    </>
  );
}
