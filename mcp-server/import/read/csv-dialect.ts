import Papa from "papaparse";

export interface CsvDialect {
  delimiter: string;
  /** `\n` also ends CRLF rows: the CR goes when cells are trimmed, so mixed line ends work. */
  newline: "\n" | "\r";
  /** The most common cell count in the first rows. */
  columnCount: number;
}

/** In order of preference. Commas come late because decimal commas split rows evenly too. */
const delimiters = ["\t", ";", ",", "|"];
/** ASCII's unit separator, which no ordinary file holds. */
const singleColumn = "\x1f";
const excelHint = /^"?sep=(.)"?[\r\n]/i;
const numberWithCommas = /^\D{0,2}\d[\d.]*(,\d+)*(\.\d+)?\D{0,2}$/;
const sampleRows = 200;
/** The number of consecutive rows that a delimiter must split to mark the start of the table. */
const runLength = 5;

export function hasExcelHint(text: string): boolean {
  return excelHint.test(text);
}

export function detectCsvDialect(sample: string): CsvDialect {
  const unquoted = sample.replace(/"[^"]*"/g, "");
  const newline = unquoted.split(/\r(?!\n)/).length > unquoted.split("\n").length ? "\r" : "\n";
  const delimiter = excelHint.exec(sample)?.[1] ?? findDelimiter(sample, newline);
  const separators = { newline, delimiter: detectPaddedDelimiter(sample, delimiter) } as const;
  return { ...separators, columnCount: findColumnCount(parseSample(sample, separators)) };
}

/** A tie goes to the earliest count, which is the header's. Single cells are titles. */
function findColumnCount(rows: string[][]): number {
  const groups = Map.groupBy(
    rows.filter((row) => row.length > 1),
    (row) => row.length,
  );
  return [...groups].sort(([, a], [, b]) => b.length - a.length)[0]?.[0] ?? 1;
}

function parseSample(text: string, dialect: Omit<CsvDialect, "columnCount">): string[][] {
  const { data } = Papa.parse<string[]>(text, { ...dialect, preview: sampleRows, skipEmptyLines: "greedy" });
  const uncommented = data.filter((row) => !row[0]?.startsWith("# "));
  return uncommented.length > 0 ? uncommented : data;
}

/**
 * Chooses the delimiter whose table starts earliest, since a header lacks the commas or pipes that data cells may
 * contain.
 */
function findDelimiter(sample: string, newline: CsvDialect["newline"]): string {
  const candidates = delimiters.map((delimiter) => {
    // An unmatched quote in a tab-separated file would hide the rows after it.
    const isUniform = (lines: string[][]): boolean => lines.every((row) => row.length === lines[0]?.length);
    const unquotedRows = delimiter === "\t" ? parseSample(sample.replaceAll('"', ""), { delimiter, newline }) : [];
    const isUnquoted = unquotedRows[0]?.[1] !== undefined && isUniform(unquotedRows.slice(0, -1));
    const rows = isUnquoted ? unquotedRows : parseSample(sample, { delimiter, newline });
    const widths = rows.map((row) => row.length);
    const start = findTableStart(widths);
    const evenRows = widths.filter((width) => width === widths[start]).length;
    return { delimiter, rows, start, evenness: evenRows / widths.length };
  });
  const [best] = candidates
    .filter(({ start }) => start >= 0)
    .sort((a, b) => a.start - b.start || b.evenness - a.evenness);
  if (!best) return candidates.find(({ rows }) => rows[0]?.length !== 1)?.delimiter ?? singleColumn;

  const isOneColumnOfNumbers =
    best.delimiter === "," && best.start > 0 && best.rows.slice(best.start).every((row) => isOneNumber(row));
  return isOneColumnOfNumbers ? singleColumn : best.delimiter;
}

function isOneNumber(cells: string[]): boolean {
  return /\d\D{0,2}$/.test(cells[0] ?? "") && numberWithCommas.test(cells.join(",").trim());
}

function findTableStart(widths: number[]): number {
  return widths.findIndex((_, start) => {
    const rest = widths.slice(start);
    const splitRows = rest.filter((width) => width > 1).length;
    const beginsRun =
      rest.slice(0, runLength).filter((width) => width > 1).length >= Math.min(rest.length, runLength) - 1;
    return (rest[0] ?? 0) > 1 && beginsRun && splitRows > rest.length / 2 && (start === 0 || splitRows > 1);
  });
}

/** In `a, "b, c"` the quote opens a cell only if the space counts as part of the delimiter. */
function detectPaddedDelimiter(sample: string, delimiter: string): string {
  const padded = `${delimiter} `;
  const gaps = sample.replace(/"[^"]*"/g, '""').split(delimiter);
  const isAlwaysPadded = gaps.slice(1).every((gap) => /^(\s|$)/.test(gap));
  return isAlwaysPadded && gaps.some((gap) => gap.startsWith(' "')) ? padded : delimiter;
}
