import type { ReactNode } from "react";
import { Field, Select } from "@/components/ui/input";
import { Notice } from "@/components/ui/notice";
import { OptionList } from "@/components/ui/option-list";
import type { ImportMode, SheetChoice } from "@/core/contract/import";
import { describeRowChanges, isAppendMode, listChangeWarnings } from "@/core/contract/import-changes";
import type { SheetPreview } from "@/core/contract/import-preview";
import { formatCount } from "@/core/text/format-text";

const modeLabels: Record<ImportMode, string> = {
  replace: "Replace",
  upsert: "Update changed rows, append new",
  "append-new": "Append only new rows",
  append: "Append all",
  new: "Create a new table",
};

interface SheetUpdateProps {
  sheet: SheetPreview;
  choice: SheetChoice & { mode: ImportMode };
  tableNames: string[];
  onChange: (change: Omit<SheetChoice, "sheetIndex">) => void;
}

/** The table and mode of one sheet, with the changes that they would make. */
export function SheetUpdate({ sheet, choice: { mode, units }, tableNames, onChange }: SheetUpdateProps): ReactNode {
  const { report, changes, dependentTables } = sheet;
  // An ambiguous column has its own question, whose answer changes the comparison.
  const isAmbiguous = report.columns.some(({ needs }) => needs);
  const warnings = changes && mode !== "new" && !isAmbiguous ? listChangeWarnings(changes, mode) : [];

  return (
    <fieldset aria-label={report.name} className="min-w-0 space-y-2">
      <div className="grid gap-x-3 gap-y-2 text-xs sm:grid-cols-2">
        <Field label={report.part ? `Table for ${report.part}` : "Table"}>
          <Select
            size="sm"
            value={changes ? report.name : ""}
            onChange={({ target }) => onChange({ table: target.value })}
          >
            {!changes && <option value="">{report.name} (new)</option>}
            <OptionList options={tableNames} />
          </Select>
        </Field>
        <Field label="Action">
          <Select
            size="sm"
            value={mode}
            disabled={!changes}
            onChange={({ target }) => onChange({ mode: target.value as ImportMode })}
          >
            <OptionList options={modeLabels} />
          </Select>
        </Field>
      </div>
      <p className="tabular-nums">
        {changes && mode !== "new"
          ? describeRowChanges(changes.rows, mode)
          : `A new table of ${formatCount(report.rows, "row")}.`}
        {dependentTables.length > 0 && ` The action also applies to ${dependentTables.join(", ")}.`}
      </p>
      {warnings.length > 0 && (
        <Notice tone="warning">
          {warnings.map((text) => (
            <p key={text}>{text}</p>
          ))}
          {changes && isAppendMode(mode) && changes.unitChanges.length > 0 && (
            <Field label="Units" className="mt-2">
              <Select
                size="sm"
                value={units ?? ""}
                onChange={({ target }) => onChange({ units: target.value as SheetChoice["units"] })}
              >
                <option value="" disabled>
                  Choose, or create a new table
                </option>
                {changes.unitChanges.some(({ factor }) => factor) && (
                  <option value="convert">Convert percentages, and append other values unconverted</option>
                )}
                <option value="keep">Append all values unconverted</option>
              </Select>
            </Field>
          )}
        </Notice>
      )}
    </fieldset>
  );
}
