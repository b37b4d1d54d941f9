"use client";

import { ChevronRight } from "lucide-react";
import Form from "next/form";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { Button, getButtonClassName } from "@/components/ui/button";
import { Input } from "@/components/ui/input";
import { Section } from "@/components/ui/page";
import type { Definition } from "@/core/semantic/definitions/definition";
import { formatNumber } from "@/core/text/format-text";
import type { DefinitionRow } from "@/lib/knowledge/definition-rows";
import type { DefinitionsView, TableView } from "@/lib/knowledge/definitions-view";
import { buildDefinitionsUrl } from "@/lib/sources/explorer/urls";
import { DefinitionEditor } from "./definition-editor";
import { DefinitionItem } from "./definition-item";

interface ListProps {
  database: string;
  focusKey?: string;
}

const initialRowCount = 30;

const newDefinitions = {
  metric: { type: "metric", name: "", formula: "" },
  synonym: { type: "synonym", name: "" },
  join: { type: "join", from: { table: "", columns: [] }, to: { table: "", columns: [] } },
} satisfies Record<string, Definition>;

function RowList({ database, focusKey, rows }: ListProps & { rows: DefinitionRow[] }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const visibleRows = rows.filter(
    ({ key, saved }, index) => showsAll || index < initialRowCount || saved || key === focusKey,
  );
  return (
    <ul className="divide-y">
      {visibleRows.map((row) => (
        <DefinitionItem key={row.key} database={database} row={row} isFocused={row.key === focusKey} />
      ))}
      {visibleRows.length < rows.length && (
        <li className="p-2">
          <Button variant="ghost" size="sm" onClick={() => setShowsAll(true)}>
            Show all {formatNumber(rows.length)}
          </Button>
        </li>
      )}
    </ul>
  );
}

function RowCard({ emptyText, ...props }: ListProps & { rows: DefinitionRow[]; emptyText?: string }): ReactNode {
  if (props.rows.length === 0)
    return <p className="rounded-xl border border-dashed px-4 py-3 text-muted">{emptyText}</p>;
  return (
    <div className="card">
      <RowList {...props} />
    </div>
  );
}

function TableCard({ table, ...props }: ListProps & { table: TableView }): ReactNode {
  const [isOpen, setIsOpen] = useState(table.isOpen);
  return (
    <li>
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setIsOpen(!isOpen)}
        className="group flex w-full items-start gap-2 rounded-xl px-3 py-2.5 text-left hover:bg-hover"
      >
        <ChevronRight className="mt-0.5 text-muted group-aria-expanded:rotate-90" />
        <span className="wrap-anywhere min-w-0">
          <span className="mr-2 font-semibold">{table.name}</span> <span className="text-muted">{table.summary}</span>
        </span>
      </button>
      {isOpen && (
        <div className="border-t sm:pl-5">
          <RowList {...props} rows={table.rows} />
        </div>
      )}
    </li>
  );
}

interface EditableSectionProps {
  database: string;
  type: keyof typeof newDefinitions;
  title: string;
  description: string;
  children: ReactNode;
}

function EditableSection({ database, type, children, ...heading }: EditableSectionProps): ReactNode {
  const [opener, setOpener] = useState<HTMLElement>();
  function closeEditor(): void {
    opener?.focus();
    setOpener(undefined);
  }
  return (
    <Section {...heading} actions={<Button onClick={(event) => setOpener(event.currentTarget)}>Add {type}</Button>}>
      {opener && (
        <div className="card">
          <DefinitionEditor
            database={database}
            label={`New ${type}`}
            draft={newDefinitions[type]}
            onClose={closeEditor}
          />
        </div>
      )}
      {children}
    </Section>
  );
}

interface DefinitionSectionsProps {
  database: string;
  view: DefinitionsView;
  search: string;
  /** Controls beside the search box. */
  children: ReactNode;
}

export function DefinitionSections({ database, view, search, children }: DefinitionSectionsProps): ReactNode {
  const { page, pageCount, focusKey } = view;
  const listProps = { database, focusKey };
  const noMatchText = search ? `Nothing matches “${search}”.` : undefined;
  const renderPageLink = (target: number, label: string): ReactNode =>
    target >= 1 &&
    target <= pageCount && (
      <Link
        href={buildDefinitionsUrl(database, { search, page: String(target) })}
        prefetch={false}
        scroll={false}
        className={getButtonClassName({ size: "sm" })}
      >
        {label}
      </Link>
    );
  return (
    <>
      <div className="-mt-3 flex flex-wrap gap-2">
        <Form action={buildDefinitionsUrl(database)} prefetch={false} className="basis-full sm:flex-1">
          <Input
            type="search"
            name="search"
            aria-label="Search definitions"
            placeholder="Search tables, columns and metrics"
            defaultValue={search}
          />
        </Form>
        {children}
      </div>
      {view.problems.length > 0 && (
        <Section
          title="Problems"
          description="These definitions no longer fit the data. Questions that do not use them still work."
        >
          <RowCard {...listProps} rows={view.problems} />
        </Section>
      )}
      <EditableSection
        database={database}
        type="metric"
        title="Metrics"
        description="Named formulas that questions can use."
      >
        <RowCard {...listProps} rows={view.metrics} emptyText={noMatchText ?? "No metrics yet."} />
      </EditableSection>
      <EditableSection
        database={database}
        type="join"
        title="Tables"
        description="What one row is, and how each column is read."
      >
        {view.tables.length === 0 ? (
          <RowCard {...listProps} rows={[]} emptyText={noMatchText ?? "This database has no tables."} />
        ) : (
          <ul className="card divide-y">
            {view.tables.map((table) => (
              <TableCard key={`${table.name} ${table.isOpen}`} {...listProps} table={table} />
            ))}
          </ul>
        )}
        {pageCount > 1 && (
          <nav aria-label="Pages of tables" className="flex items-center justify-end gap-2 text-muted text-xs">
            Page {page} of {pageCount}
            {renderPageLink(page - 1, "Previous")}
            {renderPageLink(page + 1, "Next")}
          </nav>
        )}
        {view.rejections.length > 0 && <RowCard {...listProps} rows={view.rejections} />}
      </EditableSection>
      <EditableSection
        database={database}
        type="synonym"
        title="Synonyms"
        description="Your words for a metric, a table, a column or a value."
      >
        <RowCard {...listProps} rows={view.synonyms} emptyText={noMatchText ?? "No synonyms yet."} />
      </EditableSection>
    </>
  );
}
