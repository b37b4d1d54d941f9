import type { CsvDialect } from "./csv-dialect";

/**
 * Many programs write tab-separated files with no quoting, so a cell can start with a quote that is text. This quotes
 * such a cell if its line and the next one are both complete rows. The last line of `text` has no next one, and is
 * changed only if `isLast`.
 */
export function escapeUnmatchedQuotes(text: string, { newline, columnCount }: CsvDialect, isLast: boolean): string {
  const lines = text.split(newline).map((line) => line.split("\t"));
  const isUnmatched = (cell: string): boolean => cell.startsWith('"') && !isQuotedCell(cell);
  let isInQuotedCell = false;
  return lines
    .map((cells, index) => {
      if (!isInQuotedCell && !cells.some(isUnmatched)) return cells.join("\t");
      const next = lines[index + 1] ?? [];
      const isAtEnd = isLast && index >= lines.length - 2 && !next.join("").trim();
      if (!isInQuotedCell && cells.length === columnCount && (next.length === columnCount || isAtEnd))
        return cells.map((cell) => (isUnmatched(cell) ? quoteCell(cell.trimEnd()) : cell)).join("\t");
      const line = cells.join("\t");
      if (line.split('"').length % 2 === 0) isInQuotedCell = !isInQuotedCell;
      return line;
    })
    .join(newline);
}

/** Whether a parsed row has the wrong cell count, and is several complete rows that two unrelated quotes merged. */
export function isMergedRow(cells: string[], { delimiter, newline, columnCount }: CsvDialect): boolean {
  if (cells.length === columnCount || !cells.some((cell) => cell.includes(newline))) return false;
  const lines = cells.join(delimiter).split(newline);
  return lines.every((line) => line.split(delimiter).length === columnCount);
}

/**
 * Quotes a cell such as `"Big" Joe`, which starts with a quote but is not a quoted field; otherwise the parser would
 * consume the following rows. Returns undefined if the cell's quotes are unpaired.
 */
export function escapePairedQuotes(
  text: string,
  start: number,
  { delimiter, newline }: CsvDialect,
): string | undefined {
  const ends = [delimiter, newline].map((separator) => text.indexOf(separator, start)).filter((index) => index >= 0);
  const end = Math.min(text.length, ...ends);
  const cell = text.slice(start, end);
  const isRepairable = cell.split('"').length % 2 === 1 && !isQuotedCell(cell);
  return isRepairable ? text.slice(0, start) + quoteCell(cell) + text.slice(end) : undefined;
}

function isQuotedCell(cell: string): boolean {
  const trimmed = cell.trimEnd();
  return /^".*"$/s.test(trimmed) && !trimmed.slice(1, -1).replaceAll('""', "").includes('"');
}

function quoteCell(cell: string): string {
  return `"${cell.replaceAll('"', '""')}"`;
}
