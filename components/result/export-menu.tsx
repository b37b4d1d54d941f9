import { ClipboardCopy, Download } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { copyText } from "@/components/ui/copy-button";
import { Menu, MenuItem, MenuLabel, MenuSeparator } from "@/components/ui/menu";
import { saveUrl } from "@/components/ui/save-file";
import { showErrorToast } from "@/components/ui/toast";
import { formatCount } from "@/core/text/format-text";
import { requestJson } from "@/lib/platform/http/browser";
import type { ResultTable } from "@/lib/results/column-roles";
import { formatTableAsTsv } from "@/lib/results/copy-rows";

const formats = { csv: "CSV", xlsx: "Excel", json: "JSON" };

export interface DatabaseQuery {
  database: string;
  sql: string;
}

interface ExportMenuProps {
  /** The rows on screen, in their order. */
  visibleTable: ResultTable;
  /** Absent where nothing may run, as on a shared page. */
  query?: DatabaseQuery;
  name: string;
}

export function ExportMenu({ visibleTable, query, name }: ExportMenuProps): ReactNode {
  const [isBusy, setBusy] = useState(false);

  async function downloadExport(format: string): Promise<void> {
    setBusy(true);
    const columnFormats = visibleTable.columnInfo?.map((info) => info.format ?? null);
    const { data, error } = await requestJson<{ url: string }>("/api/downloads", {
      ...query,
      format,
      name,
      columnFormats,
    });
    if (error) showErrorToast(error);
    else saveUrl(data.url);
    setBusy(false);
  }

  return (
    <Menu
      trigger={
        <Button size="sm" variant="ghost" busy={isBusy} aria-label="Export">
          {!isBusy && <Download />}
          <span className="max-sm:hidden">Export</span>
        </Button>
      }
    >
      <MenuItem onSelect={() => copyText(formatTableAsTsv(visibleTable))}>
        <ClipboardCopy />
        Copy {formatCount(visibleTable.rows.length, "row")} as a table
      </MenuItem>
      {query && (
        <>
          <MenuSeparator />
          <MenuLabel>Download every row of the query</MenuLabel>
          {Object.entries(formats).map(([format, label]) => (
            <MenuItem key={format} onSelect={() => downloadExport(format)}>
              {label}
            </MenuItem>
          ))}
        </>
      )}
    </Menu>
  );
}
