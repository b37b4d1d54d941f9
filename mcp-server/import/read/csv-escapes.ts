import Papa from "papaparse";
import type { CsvDialect } from "./csv-dialect";

const maxSampleLines = 200;
/** Unicode noncharacters, which represent escaped characters while the parser runs. */
const [quoteMarker, delimiterMarker, newlineMarker, backslashMarker] = ["\ufdd0", "\ufdd1", "\ufdd2", "\ufdd3"];
/** The text format of PostgreSQL's COPY and MySQL's batch mode, which is tab-separated, has these escapes too. */
const controlEscapes: Record<string, string> = { n: newlineMarker, t: delimiterMarker, r: "\r" };

/** Whether a backslash escapes the next character, as in MySQL's exports, or is text, as in `"C:\temp\"`. */
export async function detectBackslashEscapes(chunks: AsyncIterable<string>, dialect: CsvDialect): Promise<boolean> {
  const lines: string[] = [];
  let hasNullMarker = false;
  for await (const text of chunks) {
    if (!text.includes("\\")) continue;
    hasNullMarker ||= /(?:^|\t)\\N(?:\t|$)/m.test(text);
    // A line that the chunk cuts off is malformed under both readings.
    lines.push(...text.split(dialect.newline).filter((line) => /\\(?!N)/.test(line)));
    if (lines.length >= maxSampleLines) break;
  }
  const isWellFormed = (line: string): boolean => {
    const { data, errors } = Papa.parse<string[]>(line.replace(/\r$/, ""), dialect);
    return errors.length === 0 && data[0]?.length === dialect.columnCount;
  };
  const gain =
    lines.filter((line) => isWellFormed(maskEscapes(line, dialect))).length - lines.filter(isWellFormed).length;
  const hasOnlyEscapes = lines.every((line) => !line.replace(/\\[Nntr\\"']/g, "").includes("\\"));
  return gain > 0 || (gain === 0 && hasNullMarker && hasOnlyEscapes);
}

/** Replaces each escape sequence with a character that means nothing to the parser. Idempotent. */
export function maskEscapes(text: string, { delimiter }: CsvDialect): string {
  const markers: Record<string, string> = {
    ...(delimiter === "\t" && controlEscapes),
    '"': quoteMarker,
    "'": "'",
    "\\": backslashMarker,
    "\n": newlineMarker,
    [delimiter.charAt(0)]: delimiterMarker,
  };
  return text.replace(/\\(.)/gs, (sequence, character: string) => markers[character] ?? sequence);
}

export function unmaskEscapes(cell: string, { delimiter }: CsvDialect): string {
  const characters = {
    [quoteMarker]: '"',
    [delimiterMarker]: delimiter[0],
    [newlineMarker]: "\n",
    [backslashMarker]: "\\",
  };
  return cell.replace(/[\ufdd0-\ufdd3]/g, (marker) => characters[marker] ?? marker);
}
