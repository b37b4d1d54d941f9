import type { Cell } from "@/core/contract/rows";
import { escapeFormula } from "@/core/text/escape-formula";
import { isNumeric, type ResultTable } from "./column-roles";
import { formatCell } from "./format-cell";

function escapeTsvField(text: string): string {
  const escaped = escapeFormula(text);
  return /[\t\n\r"]/.test(escaped) ? `"${escaped.replaceAll('"', '""')}"` : escaped;
}

/** Tab-separated raw values, which spreadsheets paste as a table. */
export function formatTableAsTsv({ columns, rows }: ResultTable): string {
  const formatRow = (row: Cell[]): string[] =>
    columns.map((column, index) => {
      const cell = row[index] ?? null;
      if (cell === null) return "";
      return isNumeric(cell, column) ? formatCell(cell) : escapeTsvField(formatCell(cell));
    });
  return [columns.map(({ name }) => escapeTsvField(name)), ...rows.map(formatRow)]
    .map((fields) => fields.join("\t"))
    .join("\n");
}
