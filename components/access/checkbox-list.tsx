import type { ComponentProps, ReactNode } from "react";
import { Checkbox } from "@/components/ui/input";

export type CheckboxOption = { value: string; label: string };

interface CheckboxListProps extends Pick<ComponentProps<"input">, "name" | "defaultChecked"> {
  legend: string;
  hint?: string;
  choices: CheckboxOption[];
}

export function CheckboxList({ legend, hint, choices, ...input }: CheckboxListProps): ReactNode {
  if (choices.length === 0) return null;
  return (
    <fieldset className="space-y-1">
      <legend className="font-medium">{legend}</legend>
      {choices.map((choice) => (
        <Checkbox key={choice.value} {...choice} {...input} />
      ))}
      {hint && <p className="text-muted text-xs">{hint}</p>}
    </fieldset>
  );
}
