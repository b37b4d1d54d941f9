import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Select } from "@/components/ui/input";
import type { Field } from "@/core/semantic/semantic-model";
import type { FieldReference, SemanticQuery } from "@/core/semantic/semantic-query";

export interface FieldOption extends Field {
  reference: FieldReference;
}

/** What every section of the builder receives. */
export interface SectionProps {
  database: string;
  /** The entity whose rows are counted. */
  table: string;
  /** The fields of `table`, and then those of the entities joined to it. */
  fields: FieldOption[];
  query: SemanticQuery;
  onChange: (query: SemanticQuery) => void;
}

export function findField(fields: FieldOption[], { entity, name }: FieldReference): FieldOption | undefined {
  return fields.find(({ reference }) => reference.entity === entity && reference.name === name);
}

export function BuilderSection({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <fieldset aria-label={title} className="grid min-w-0 grid-cols-[3.75rem_1fr] gap-x-1.5 sm:grid-cols-[5rem_1fr]">
      <span className="font-medium text-muted text-xs leading-7">{title}</span>
      <div className="flex min-w-0 flex-wrap items-center gap-1.5">{children}</div>
    </fieldset>
  );
}

export function BuilderRow({
  noun,
  onRemove,
  children,
}: {
  noun: string;
  onRemove: () => void;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="flex min-w-0 max-w-full items-start rounded-xl bg-sunken p-0.5">
      <div className="flex min-w-0 flex-wrap items-center gap-1">{children}</div>
      <Button variant="ghost" size="sm" square aria-label={`Remove ${noun}`} onClick={onRemove}>
        <X className="size-3.5" />
      </Button>
    </div>
  );
}

/** A part of the query that the builder keeps but cannot edit. */
export function ReadOnlyText({ children }: { children: string }): ReactNode {
  return <span className="wrap-anywhere py-1.5 pl-2 text-xs">{children}</span>;
}

export function AddButton({ noun, onClick }: { noun: string; onClick: () => void }): ReactNode {
  return (
    <Button variant="ghost" size="sm" aria-label={`Add ${noun}`} onClick={onClick}>
      <Plus className="size-3.5" />
      Add
    </Button>
  );
}

interface FieldSelectProps {
  label: string;
  fields: FieldOption[];
  value: FieldReference;
  onChange: (field: FieldOption) => void;
}

export function FieldSelect({ label, fields, value, onChange }: FieldSelectProps): ReactNode {
  const selectedIndex = fields.indexOf(findField(fields, value) as FieldOption);
  const entities = [...new Set(fields.map(({ reference }) => reference.entity))];
  const getLabel = ({ entity, name }: FieldReference): string =>
    entity === entities[0] ? name : `${name} (${entity})`;
  return (
    <Select
      size="sm"
      aria-label={label}
      className="max-w-52"
      value={selectedIndex}
      onChange={({ target }) => onChange(fields[Number(target.value)] as FieldOption)}
    >
      {selectedIndex === -1 && (
        <option value={-1} disabled>
          {getLabel(value)}
        </option>
      )}
      {entities.map((entity) => (
        <optgroup key={entity} label={entity}>
          {fields.map(
            ({ reference }, index) =>
              reference.entity === entity && (
                <option key={reference.name} value={index}>
                  {getLabel(reference)}
                </option>
              ),
          )}
        </optgroup>
      ))}
    </Select>
  );
}
