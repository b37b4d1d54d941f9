import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Field, Input, Select } from "@/components/ui/input";
import { OptionList } from "@/components/ui/option-list";

interface ModelFieldProps {
  value: string;
  /** The provider's models. Undefined or empty shows a text input. */
  modelIds?: string[];
  isListing: boolean;
  onChange(model: string): void;
  onList(): void;
  onCloseList(): void;
}

export function ModelField({
  value,
  modelIds = [],
  isListing,
  onChange,
  onList,
  onCloseList,
}: ModelFieldProps): ReactNode {
  const hasList = modelIds.length > 0;
  return (
    <div className="flex items-end gap-2">
      <Field label="Model" className="flex-1">
        {hasList ? (
          <Select value={value} onChange={({ target }) => onChange(target.value)}>
            <OptionList options={[...new Set([...modelIds, value])]} />
          </Select>
        ) : (
          <Input required value={value} onChange={({ target }) => onChange(target.value)} />
        )}
      </Field>
      <Button busy={isListing} onClick={hasList ? onCloseList : onList}>
        {hasList ? "Type a name" : "List models"}
      </Button>
    </div>
  );
}
