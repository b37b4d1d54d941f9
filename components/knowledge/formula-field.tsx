import type { ReactNode } from "react";
import { useCompletion } from "@/components/completion/use-completion";
import { Field, Textarea } from "@/components/ui/input";
import { Notice } from "@/components/ui/notice";
import { useJson } from "@/components/ui/use-json";
import type { DefinitionOf } from "@/core/semantic/definitions/definition";
import { formatNumber } from "@/core/text/format-text";
import type { ActionResult } from "@/lib/platform/action-result";

type FormulaDefinition = DefinitionOf<"metric" | "filter">;

interface Preview {
  definition: FormulaDefinition;
  rows: unknown[][];
}

interface FormulaFieldProps {
  database: string;
  definition: FormulaDefinition;
  onChange: (formula: string) => void;
}

const debounceMs = 350;

const hints = {
  metric: "Such as sum(quantity * unit_price) where status = 'paid'.",
  filter: "The rows to keep, such as status <> 'void'. It is skipped when a question filters on the same column.",
};

/** The result for the current formula; undefined while it is empty or loading. */
function usePreview(database: string, definition: FormulaDefinition): ActionResult<Preview> | undefined {
  const { type, table, formula } = definition;
  const name = type === "metric" ? definition.name.trim() || "new metric" : undefined;
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const body = { database, definition: { type, name, table, formula }, timeZone };
  const preview = useJson<Preview>(formula?.trim() ? "/api/definition-preview" : undefined, body, debounceMs);
  return preview?.isStale ? undefined : preview;
}

function describePreview({ definition, rows }: Preview): string {
  const texts = rows.map((row) =>
    row.map((cell) => (typeof cell === "number" ? formatNumber(cell) : String(cell ?? "none"))),
  );
  if (definition.type === "filter") return `Keeps ${texts[0]?.[0]} of ${texts[0]?.[1]} rows`;
  // Amounts in several currencies have one row each.
  return `Value: ${texts.map((row) => row.join(" ")).join("; ") || "none"}`;
}

/** A formula with completion, which is checked and evaluated as it is typed. */
export function FormulaField({ database, definition, onChange }: FormulaFieldProps): ReactNode {
  const { table, formula, type } = definition;
  const completion = useCompletion({ database, table, syntax: "formula", placement: "below", onAccept: onChange });
  const { data, error } = usePreview(database, definition) ?? {};
  const idleText = formula?.trim() ? "Checking…" : "The value appears here.";
  return (
    <div className="flex flex-col gap-2">
      <div className="relative">
        <Field label="Formula" hint={hints[type]}>
          <Textarea
            {...completion.inputProps}
            value={formula ?? ""}
            onChange={(event) => onChange(event.target.value)}
            onKeyDown={completion.handleKeyDown}
            aria-invalid={Boolean(error)}
            rows={2}
            required
            spellCheck={false}
            autoCapitalize="off"
            className="font-mono"
          />
        </Field>
        {completion.list}
      </div>
      <Notice tone={error ? "warning" : data ? "success" : "info"}>
        <p className="font-medium">{error?.message ?? (data ? describePreview(data) : idleText)}</p>
        {error?.hint && <p>{error.hint}</p>}
        {data && data.definition.formula !== formula?.trim() && (
          <p>
            Read as <code className="font-mono text-xs">{data.definition.formula}</code>
          </p>
        )}
      </Notice>
    </div>
  );
}
