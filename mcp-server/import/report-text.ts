import type { ColumnReport, ImportMode, ImportReport, TableReport } from "@/core/contract/import";
import { describeRowChanges, listChangeWarnings } from "@/core/contract/import-changes";
import type { SheetPreview } from "@/core/contract/import-preview";
import { formatCount } from "@/core/text/format-text";

const verbs = { created: "Created", replaced: "Replaced", updated: "Updated", appended: "Appended to" };
const flagHints = { decimal: "--decimal point or comma", dates: "--dates day-first or month-first" };

/** Formats the import report for a terminal. */
export function formatImportReport({ tables, notes }: ImportReport): string {
  return formatLines([...tables.flatMap(formatTableReport), ...notes]);
}

function formatLines(lines: string[]): string {
  // Replace control characters, so that cell text cannot inject terminal escape sequences.
  return lines.map((line) => line.replace(/\p{Cc}/gu, " ")).join("\n");
}

function formatTableReport({ name, file, action, rows, columns, setAside, notes }: TableReport): string[] {
  const nameWidth = Math.min(30, Math.max(...columns.map((column) => column.name.length)));
  return [
    `${verbs[action]} ${name}: ${formatCount(rows, "row")} from ${file}`,
    ...columns.map((column) =>
      `  ${column.name.padEnd(nameWidth)}  ${column.kind.padEnd(8)}  ${formatColumnNotes(column)}`.trimEnd(),
    ),
    ...setAside.map(({ row, reason, text }) => `  Set aside row ${row} (${reason}): ${text}`),
    ...notes.map((note) => `  ${note}`),
  ];
}

function formatColumnNotes({ notes, needs }: ColumnReport): string {
  return [...notes, ...(needs ? [`To convert it, import with ${flagHints[needs]}.`] : [])].join(" ");
}

const modeVerbs = {
  replace: "replace",
  upsert: "update the rows of",
  append: "append to",
  "append-new": "append new rows to",
};

/** Formats for a terminal what importing a sheet in `mode` would do. */
export function formatSheetPreview({ report, changes }: SheetPreview, mode: ImportMode): string {
  if (!changes || mode === "new")
    return formatLines([`${report.file} would create a table of ${formatCount(report.rows, "row")}.`]);
  return formatLines([
    `${report.file} would ${modeVerbs[mode]} ${report.name}: ${describeRowChanges(changes.rows, mode)}`,
    ...listChangeWarnings(changes, mode).map((text) => `  ${text}`),
  ]);
}
