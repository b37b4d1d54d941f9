import { type ReactNode, useMemo, useState } from "react";
import { flushSync } from "react-dom";
import { Input } from "@/components/ui/input";
import type { DatabaseSchema } from "@/core/contract/schema";
import { type SchemaHit, searchSchema } from "@/lib/sources/explorer/search-schema";
import { getTableElementId, type SchemaActions, TableItem } from "./table-item";

/** Tables are expanded by default when there are at most this many. */
const maxExpandedTables = 3;
const maxExpandedHits = 20;

export function SchemaTree({ schema, ...actions }: SchemaActions & { schema: DatabaseSchema }): ReactNode {
  const [filter, setFilter] = useState("");
  const [toggled, setToggled] = useState(new Map<string, boolean>());
  const hits = useMemo(() => searchSchema(schema.tables, filter), [schema, filter]);

  function isOpen({ table, columns }: SchemaHit): boolean {
    return toggled.get(table.name) ?? hits.length <= (columns ? maxExpandedHits : maxExpandedTables);
  }

  function applyFilter(text: string): void {
    setFilter(text);
    setToggled(new Map());
  }

  function scrollToTable(table: string): void {
    flushSync(() => {
      setFilter("");
      setToggled(new Map(toggled).set(table, true));
    });
    const heading = document.getElementById(getTableElementId(table));
    heading?.focus();
    heading?.scrollIntoView({ block: "start" });
  }

  return (
    <>
      <div className="px-3 pb-2">
        <Input
          type="search"
          aria-label="Search tables and columns"
          placeholder="Search tables and columns"
          value={filter}
          onChange={(event) => applyFilter(event.target.value)}
        />
      </div>
      <div className="min-h-0 flex-1 overflow-y-auto px-2 pb-2">
        <ul aria-label="Tables">
          {hits.map((hit) => (
            <TableItem
              key={hit.table.name}
              {...hit}
              {...actions}
              schema={schema}
              isOpen={isOpen(hit)}
              onToggle={() => setToggled(new Map(toggled).set(hit.table.name, !isOpen(hit)))}
              onGoTo={scrollToTable}
            />
          ))}
        </ul>
        <p role="status" className="p-2 text-muted">
          {hits.length === 0 && (filter ? "No table or column has that name." : "This database has no tables.")}
        </p>
      </div>
    </>
  );
}
