import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Checkbox, Field, Select } from "@/components/ui/input";
import { Notice } from "@/components/ui/notice";
import { OptionList } from "@/components/ui/option-list";
import type { ReadOptions, TableReport } from "@/core/contract/import";
import { encodings } from "./encoding-choice";

const headerRows = Array.from({ length: 30 }, (_, index) => [index + 1, `Row ${index + 1}`]);

const fields: Record<Exclude<keyof ReadOptions, "keepRows">, { label: string; choices: Record<string, string> }> = {
  encoding: { label: "Encoding", choices: { "utf-8": "UTF-8", ...encodings } },
  dates: { label: "Date order", choices: { "day-first": "Day first", "month-first": "Month first" } },
  decimal: { label: "Decimal mark", choices: { point: "Point (1.5)", comma: "Comma (1,5)" } },
  headerRow: { label: "Header row", choices: { 0: "None", ...Object.fromEntries(headerRows) } },
};

const questions = { dates: "Which comes first in the dates under", decimal: "Which is the decimal mark under" };

interface FileOptionsProps {
  fileName: string;
  /** Called with the changed option only. */
  onChange: (options: ReadOptions) => void;
}

/** Asks for the date order or decimal mark of the columns in `tables` that can be read two ways. */
export function ReadOptionQuestions({
  fileName,
  tables,
  onChange,
}: FileOptionsProps & { tables: TableReport[] }): ReactNode {
  const columns = tables.flatMap((table) => table.columns);
  return (["dates", "decimal"] as const).map((key) => {
    const names = columns.filter(({ needs }) => needs === key).map(({ name }) => `"${name}"`);
    if (names.length === 0) return null;
    return (
      <Notice key={key} tone="warning">
        {questions[key]} {names.join(", ")} in {fileName}? Until you say, they stay text.
        <div className="mt-2 flex gap-2">
          {Object.entries(fields[key].choices).map(([value, label]) => (
            <Button key={value} size="sm" onClick={() => onChange({ [key]: value })}>
              {label}
            </Button>
          ))}
        </div>
      </Notice>
    );
  });
}

/** Lets the user set how one file is read. */
export function ReadOptionsFields({
  fileName,
  options = {},
  rememberedOptions = {},
  onChange,
}: FileOptionsProps & { options?: ReadOptions; rememberedOptions?: ReadOptions }): ReactNode {
  return (
    <details className="text-xs">
      <summary className="cursor-pointer py-1 text-muted">How {fileName} is read</summary>
      <div className="my-2 grid grid-cols-2 gap-3 sm:grid-cols-4">
        {(["encoding", "dates", "decimal", "headerRow"] as const).map((key) => {
          const { label, choices } = fields[key];
          const remembered = rememberedOptions[key];
          const parseValue = (value: string): string | number => (key === "headerRow" ? Number(value) : value);
          return (
            <Field key={key} label={label}>
              <Select
                size="sm"
                value={options[key] ?? ""}
                onChange={({ target }) => onChange({ [key]: target.value ? parseValue(target.value) : undefined })}
              >
                <option value="">
                  {remembered === undefined ? "Automatic" : `${choices[remembered] ?? remembered} (last time)`}
                </option>
                <OptionList options={choices} />
              </Select>
            </Field>
          );
        })}
      </div>
      <Checkbox
        label="Keep each sheet whole, with its totals and notes"
        checked={options.keepRows ?? rememberedOptions.keepRows ?? false}
        onChange={({ target }) => onChange({ keepRows: target.checked })}
      />
    </details>
  );
}
