import { type ReactNode, useState } from "react";
import { Field, Select } from "@/components/ui/input";
import { OptionList } from "@/components/ui/option-list";
import type { ValueFormat } from "@/core/contract/value-format";
import { listColumnKeys } from "@/lib/results/chart/column-keys";
import type { ChartSpec } from "@/lib/results/chart/spec";
import { getColumnRoles, type ResultTable } from "@/lib/results/column-roles";

const formatsByLabel: Record<string, ValueFormat> = {
  Number: { type: "number" },
  Money: { type: "currency" },
  "Percent (0.25 is 25%)": { type: "percent", scale: 1 },
  "Percent (25 is 25%)": { type: "percent", scale: 100 },
  Milliseconds: { type: "duration", unit: "millisecond" },
  Seconds: { type: "duration", unit: "second" },
  Minutes: { type: "duration", unit: "minute" },
  Hours: { type: "duration", unit: "hour" },
  Days: { type: "duration", unit: "day" },
};

interface FormatControlsProps {
  table: ResultTable;
  formats: ChartSpec["formats"];
  onChange: (formats: ChartSpec["formats"]) => void;
}

/** Overrides the format of one numeric column at a time. Amounts in several currencies keep each row's own. */
export function FormatControls({ table, formats = {}, onChange }: FormatControlsProps): ReactNode {
  const keys = listColumnKeys(table).filter((_, column) => {
    const format = table.columnInfo?.[column]?.format;
    return (
      getColumnRoles(table)[column] === "measure" && !(format?.type === "currency" && format.codeColumn !== undefined)
    );
  });
  const [selectedKey, setSelectedKey] = useState<string>();
  const key = keys.find((candidate) => candidate === selectedKey) ?? keys[0];
  if (key === undefined) return null;
  const format = Object.hasOwn(formats, key) ? formats[key] : undefined;
  const label =
    format?.type === "currency"
      ? "Money"
      : Object.keys(formatsByLabel).find((name) => JSON.stringify(formatsByLabel[name]) === JSON.stringify(format));

  function setFormat(next: ValueFormat | undefined): void {
    const others = Object.entries(formats).filter(([name]) => name !== key);
    onChange(Object.fromEntries(next ? [...others, [key, next]] : others));
  }

  return (
    <div className="flex basis-full flex-wrap gap-x-4 gap-y-3">
      {keys.length > 1 && (
        <Field label="Number column">
          <Select size="sm" value={key} onChange={({ target }) => setSelectedKey(target.value)}>
            <OptionList options={keys} />
          </Select>
        </Field>
      )}
      <Field label="Format">
        <Select
          size="sm"
          value={label ?? "Automatic"}
          onChange={({ target }) => setFormat(formatsByLabel[target.value])}
        >
          <OptionList options={["Automatic", ...Object.keys(formatsByLabel)]} />
        </Select>
      </Field>
      {format?.type === "currency" && (
        <Field label="Currency">
          <Select
            size="sm"
            value={format.code ?? ""}
            onChange={({ target }) => setFormat({ type: "currency", code: target.value || undefined })}
          >
            <option value="">No symbol</option>
            <OptionList options={Intl.supportedValuesOf("currency")} />
          </Select>
        </Field>
      )}
    </div>
  );
}
