import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { Button, getButtonClassName } from "@/components/ui/button";
import { type DatabaseSchema, getTableId } from "@/core/contract/schema";
import { quoteTableId } from "@/core/sql/dialect";
import { getDialectByName } from "@/core/sql/dialect-registry";
import type { SchemaHit } from "@/lib/sources/explorer/search-schema";
import { buildBrowseUrl } from "@/lib/sources/explorer/urls";
import { ColumnItem } from "./column-item";
import { describeRowCount } from "./row-count";

export interface SchemaActions {
  onInsert: (text: string) => void;
  /** Absent while nothing can be added to the thread. */
  onPreview?: (sql: string) => void;
}

interface TableItemProps extends SchemaHit, SchemaActions {
  schema: DatabaseSchema;
  isOpen: boolean;
  onToggle: () => void;
  onGoTo: (table: string) => void;
}

const previewRows = 20;

export const getTableElementId = (table: string): string => `schema-table-${encodeURIComponent(table)}`;

export function TableItem(props: TableItemProps): ReactNode {
  const { table, isOpen, onToggle } = props;
  return (
    <li>
      <button
        type="button"
        id={getTableElementId(table.name)}
        aria-expanded={isOpen}
        onClick={onToggle}
        className="flex h-8 w-full items-center gap-1 rounded-md pr-2 pl-1 text-left -outline-offset-2 hover:bg-hover"
      >
        <ChevronRight className={clsx("size-3.5 text-muted", isOpen && "rotate-90")} />
        <span className="truncate font-medium">{table.name}</span>
        <span className="ml-auto shrink-0 pl-2 text-muted text-xs tabular-nums">{describeRowCount(table)}</span>
      </button>
      {isOpen && (
        <div className="mb-2 ml-2.5 space-y-1 border-l pl-1.5 text-xs">
          {table.error ? <p className="wrap-anywhere px-2 text-danger">{table.error}</p> : <TableDetail {...props} />}
        </div>
      )}
    </li>
  );
}

function TableDetail({ table, columns = table.columns, schema, ...actions }: TableItemProps): ReactNode {
  const { onInsert, onPreview, onGoTo } = actions;
  const dialect = getDialectByName(schema.dialect ?? "sqlite");
  const name = quoteTableId(dialect, getTableId(table));
  const outgoing = schema.joins.filter(({ from }) => from.table === table.name);
  const referrers = new Set(schema.joins.filter(({ to }) => to.table === table.name).map(({ from }) => from.table));
  return (
    <>
      {table.comment && <p className="wrap-anywhere px-2 text-muted">{table.comment}</p>}
      <div className="flex flex-wrap gap-1 py-1 pl-2">
        <Button
          size="sm"
          disabled={!onPreview}
          onClick={() => onPreview?.(`SELECT * FROM ${name} LIMIT ${previewRows}`)}
        >
          Preview
        </Button>
        <Link
          href={buildBrowseUrl(schema.database, table.name)}
          prefetch={false}
          className={getButtonClassName({ size: "sm" })}
        >
          Browse
        </Link>
        <Button size="sm" onClick={() => onInsert(name)}>
          Insert name
        </Button>
      </div>
      <ul aria-label={`Columns of ${table.name}`}>
        {columns.map((column) => (
          <ColumnItem
            key={column.name}
            column={column}
            estimated={table.estimated}
            joins={outgoing.filter(({ from }) => from.columns.includes(column.name))}
            onInsert={() => onInsert(dialect.quoteIdentifier(column.name))}
            onGoTo={onGoTo}
          />
        ))}
      </ul>
      {referrers.size > 0 && (
        <p className="flex flex-wrap items-center gap-x-2 px-2 text-muted">
          Referred to by
          {[...referrers].map((referrer) => (
            <button key={referrer} type="button" className="link min-h-6 truncate" onClick={() => onGoTo(referrer)}>
              {referrer}
            </button>
          ))}
        </p>
      )}
    </>
  );
}
