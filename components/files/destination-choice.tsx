import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { DialogActions } from "@/components/ui/dialog";
import { Field, Select } from "@/components/ui/input";
import { OptionList } from "@/components/ui/option-list";
import type { ImportDestination } from "@/lib/sources/files/sources";

interface DestinationChoiceProps {
  destinations: ImportDestination[];
  preferExisting: boolean;
  /** With no key, the files become a source of their own. */
  onChoose: (key: string | undefined) => void;
}

export function DestinationChoice({ destinations, preferExisting, onChoose }: DestinationChoiceProps): ReactNode {
  const [key, setKey] = useState(preferExisting ? destinations[0]?.key : undefined);
  return (
    <>
      <DestinationField
        hint="A collection keeps its threads."
        destinations={destinations}
        value={key}
        onChange={setKey}
      />
      <DialogActions>
        <Button variant="primary" onClick={() => onChoose(key)}>
          Import
        </Button>
      </DialogActions>
    </>
  );
}

interface DestinationFieldProps {
  hint: string;
  destinations: ImportDestination[];
  /** The key of a destination, or undefined for a new source. */
  value?: string;
  onChange: (key: string | undefined) => void;
}

export function DestinationField({ hint, destinations, value = "", onChange }: DestinationFieldProps): ReactNode {
  return (
    <Field label="Add to" hint={hint}>
      <Select value={value} onChange={({ target }) => onChange(target.value || undefined)}>
        <OptionList
          emptyLabel="A new source"
          options={Object.fromEntries(destinations.map(({ key, name }) => [key, name]))}
        />
      </Select>
    </Field>
  );
}
