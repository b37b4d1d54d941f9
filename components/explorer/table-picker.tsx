"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useOptimistic, useTransition } from "react";
import { Select } from "@/components/ui/input";
import { buildBrowseUrl } from "@/lib/sources/explorer/urls";

interface TablePickerProps {
  database: string;
  tables: { name: string; size: string }[];
  selectedName: string;
}

export function TablePicker({ database, tables, selectedName }: TablePickerProps): ReactNode {
  const router = useRouter();
  const [optimisticTable, setOptimisticTable] = useOptimistic(selectedName);
  const [, startTransition] = useTransition();

  function selectTable(table: string): void {
    startTransition(() => {
      setOptimisticTable(table);
      router.push(buildBrowseUrl(database, table));
    });
  }

  return (
    <Select
      aria-label="Table"
      className="max-w-72"
      value={optimisticTable}
      onChange={(event) => selectTable(event.target.value)}
    >
      {tables.map(({ name, size }) => (
        <option key={name} value={name}>
          {size ? `${name} (${size})` : name}
        </option>
      ))}
    </Select>
  );
}
