import type { ComponentProps, ReactNode } from "react";
import { Field, Select } from "./input";
import { OptionList } from "./option-list";

interface SelectFieldProps<Value> extends ComponentProps<typeof OptionList> {
  label: string;
  value?: Value;
  required?: boolean;
  /** Receives undefined for the empty option. */
  onChange: (value: Value | undefined) => void;
}

export function SelectField<Value extends string>({
  label,
  value,
  required,
  onChange,
  ...options
}: SelectFieldProps<Value>): ReactNode {
  return (
    <Field label={label}>
      <Select
        value={value ?? ""}
        required={required}
        onChange={({ target }) => onChange((target.value || undefined) as Value | undefined)}
      >
        <OptionList {...options} />
      </Select>
    </Field>
  );
}
