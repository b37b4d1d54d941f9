import type { ReactNode } from "react";

interface OptionListProps {
  /** Names that are their own labels, or labels by value. */
  options: readonly string[] | Record<string, string>;
  /** The label of a first option whose value is empty. */
  emptyLabel?: string;
}

export function OptionList({ options, emptyLabel }: OptionListProps): ReactNode {
  const entries = Array.isArray(options) ? options.map((name) => [name, name]) : Object.entries(options);
  return [...(emptyLabel === undefined ? [] : [["", emptyLabel]]), ...entries].map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));
}
