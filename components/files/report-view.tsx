import { Table2 } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { ImportReport, TableReport } from "@/core/contract/import";
import { formatCount } from "@/core/text/format-text";

interface ReportViewProps {
  report: ImportReport;
  /** Rendered at the end of each file's last table. */
  renderFileOptions?: (fileName: string) => ReactNode;
}

/** Renders an import report: tables, column types, conversions and skipped rows. */
export function ReportView({ report, renderFileOptions }: ReportViewProps): ReactNode {
  return (
    <>
      {report.tables.map((table, index, tables) => (
        <TableSection key={`${table.file}/${table.name}`} table={table}>
          {tables[index + 1]?.file !== table.file && renderFileOptions?.(table.file)}
        </TableSection>
      ))}
      {report.notes.map((note) => (
        <p key={note} className="text-muted">
          {note}
        </p>
      ))}
    </>
  );
}

function TableSection({ table, children }: { table: TableReport; children: ReactNode }): ReactNode {
  const remarks = [
    ...table.setAside.map(({ row, reason, text }) => `Set aside row ${row} (${reason}): ${text}`),
    ...table.notes,
  ];
  return (
    <section aria-label={table.name} className="wrap-anywhere divide-y rounded-xl border">
      <div className="flex flex-wrap items-center gap-2 px-3 py-2.5">
        <Table2 className="text-muted" />
        <h3 className="font-semibold">{table.name}</h3>
        {table.action !== "created" && <Badge tone="accent">{table.action}</Badge>}
        <span className="text-muted">
          {formatCount(table.rows, "row")} from {table.file}
        </span>
      </div>
      <table className="w-full table-fixed text-left text-xs">
        <thead className="text-muted">
          <tr className="*:px-3 *:pt-2 *:pb-1 *:font-medium">
            <th className="w-1/3 sm:w-1/4">Column</th>
            <th className="w-20 sm:w-24">Type</th>
            <th>Notes</th>
          </tr>
        </thead>
        <tbody>
          {table.columns.map(({ name, kind, notes }) => (
            <tr key={name} className="align-baseline *:px-3 *:py-1 last:*:pb-2.5">
              <td className="font-medium font-mono">{name}</td>
              <td>
                <Badge>{kind}</Badge>
              </td>
              <td className="text-muted">{notes.join(" ")}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {remarks.length > 0 && (
        <ul className="space-y-1 px-3 py-2.5 text-muted text-xs">
          {remarks.map((remark) => (
            <li key={remark}>{remark}</li>
          ))}
        </ul>
      )}
      {children && <div className="px-3 py-1.5">{children}</div>}
    </section>
  );
}
