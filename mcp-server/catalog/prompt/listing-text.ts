import { maxResultTextBytes } from "@/core/contract/limits";
import type { Join, TableProfile } from "@/core/contract/schema";
import { takeWithinBytes } from "./matches-text";
import type { NameQuoter } from "./name-quoter";
import { formatTableDdl, formatTableRowCount, type TableNotes } from "./table-text";

function joinLinesWithinLimit(lines: string[], noun: string): string {
  const includedLines = takeWithinBytes(lines, maxResultTextBytes);
  const omittedCount = lines.length - includedLines.length;
  return [...includedLines, ...(omittedCount > 0 ? [`-- ${omittedCount} more ${noun} are left out.`] : [])].join("\n");
}

export function formatTableList(tables: TableProfile[], quoter: NameQuoter): string {
  const lines = tables.map((table) => {
    const attributes = [
      table.kind !== "table" && table.kind,
      table.error ? `cannot be read: ${table.error}` : formatTableRowCount(table),
    ];
    return `${quoter.quoteTable(table.name)} (${attributes.filter(Boolean).join(", ")})`;
  });
  return joinLinesWithinLimit(lines, "tables") || "This database has no tables.";
}

/** A table's DDL, then its indexes and the joins that lead to it. */
export function formatTableDescription(
  table: TableProfile,
  joins: Join[],
  notes: TableNotes,
  quoter: NameQuoter,
): string {
  const outgoing = joins.filter(({ from }) => from.table === table.name);
  const indexes = table.indexes.map(({ name, columns, unique }) => {
    return `-- ${unique ? "Unique index" : "Index"} ${quoter.quoteColumns(name)} on (${quoter.quoteColumns(...columns)})`;
  });
  const incoming = joins
    .filter((join) => !outgoing.includes(join))
    .map(({ from, to, inferred }) => {
      const referrer = `${quoter.quoteTable(from.table)}(${quoter.quoteColumns(...from.columns)})`;
      return `-- ${referrer} refers to (${quoter.quoteColumns(...to.columns)})${inferred ? "; inferred join" : ""}`;
    });
  return joinLinesWithinLimit(
    [...formatTableDdl(table, outgoing, notes, "full", quoter).split("\n"), ...indexes, ...incoming],
    "lines",
  );
}
