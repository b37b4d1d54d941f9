import type { Cell } from "@/core/contract/rows";
import { foldText } from "@/core/text/words";
import { getColumnRoles, type ResultTable } from "@/lib/results/column-roles";
import type { CellReference } from "@/lib/threads/cell-reference";
import { type DateParts, parseDates } from "./parse-dates";
import { isQuantity, parseFigures } from "./parse-figures";

export type TextOrigin = "question" | "sql" | "result" | "earlier" | "schema";

/**
 * What a model was given to answer from. All of it is masked: if secret values were evidence, the absence of a retry
 * would tell a provider that a guess was right.
 */
export interface Evidence {
  /** `step` is the index of the result's call among the answer's tool calls. */
  tables: (ResultTable & { step: number })[];
  texts: { origin: TextOrigin; text: string }[];
}

export interface IndexedCell extends CellReference {
  /** Set for a number, and for text that is only a number. */
  value?: number;
  /** The numbers inside a text. */
  embeddedValues: number[];
  dates: DateParts[];
  /** The folded text by which an answer can name the cell's row. */
  label?: string;
}

export interface IndexedColumn {
  name: string;
  isMeasure: boolean;
  /** Whether its values can be percentages or fractions, as opposed to counts or amounts. */
  canBeRate: boolean;
  cells: IndexedCell[];
}

export interface IndexedTable {
  step: number;
  rowCount: number;
  columns: IndexedColumn[];
}

interface TextIndex {
  origin: TextOrigin;
  values: number[];
  /** The subset of `values` that is written as a percentage. */
  percentValues: number[];
  /** It has a word such as "thousands" that is not part of a number. */
  namesScale: boolean;
  dates: DateParts[];
}

export interface EvidenceIndex {
  tables: IndexedTable[];
  texts: TextIndex[];
}

/** A digest shows no more of a cell than this. */
const maxIndexedCellChars = 400;
/** Bounds the time for which tracing blocks the event loop. Beyond it, text is indexed in the first and last rows only. */
const maxIndexedCells = 4_000;

/** Comments, and the column numbers of GROUP BY and ORDER BY. Group 1 is a string, which can contain either. */
const nonLiteralPattern =
  /('[^']*')|--.*|\/\*[\s\S]*?\*\/|\bBY\s+\d+(?:\s+(?:ASC|DESC))?(?:\s*,\s*\d+(?:\s+(?:ASC|DESC))?)*/gi;
const rateNamePattern = /%|pct|percent|rate|ratio|share|margin|growth|change|yoy|mom|roi|率|比|幅/i;
/** A plural or a word for a quantity: `orders`, `n`, `order_count`. */
const countNamePattern = /count(?![a-z])(?<!discount)|total|qty|quantity|^n$|^num|[^s]s$|[数量]/i;

export function indexEvidence({ tables, texts }: Evidence): EvidenceIndex {
  return {
    tables: tables.map(indexTable),
    texts: texts.map(({ origin, text }) => ({
      origin,
      ...indexText(origin === "sql" ? text.replace(nonLiteralPattern, "$1 ") : text),
    })),
  };
}

function indexTable(table: Evidence["tables"][number]): IndexedTable {
  const { step, rows } = table;
  const roles = getColumnRoles(table);
  const edgeRowCount = Math.max(40, maxIndexedCells / table.columns.length / 2);
  const columns = table.columns.map(({ name }, column): IndexedColumn => {
    const isMeasure =
      roles[column] === "measure" || rows.every((row) => row[column] === null || isDecimalText(row[column]));
    const cells = rows.map((cells, row) => {
      const cell = cells[column] ?? null;
      const isSkipped =
        typeof cell === "string" && !isMeasure && row >= edgeRowCount && row < rows.length - edgeRowCount;
      return { step, row, column, ...indexCell(isSkipped ? null : cell, isMeasure) };
    });
    const isSmall = cells.every(({ value = 0 }) => Math.abs(value) <= 100);
    const canBeRate = rateNamePattern.test(name) || (isSmall && roles[column] !== "id" && !countNamePattern.test(name));
    return { name, isMeasure, canBeRate, cells };
  });
  return { step, rowCount: rows.length, columns };
}

function isDecimalText(cell: Cell | undefined): boolean {
  return typeof cell === "string" && /^-?\d+\.\d+$/.test(cell);
}

function indexCell(cell: Cell, isMeasure: boolean): Omit<IndexedCell, keyof CellReference> {
  if (cell === null || typeof cell === "object") return { embeddedValues: [], dates: [] };
  const text = String(cell).slice(0, maxIndexedCellChars);
  const label = isMeasure || text.length > 80 ? undefined : foldText(text);
  if (typeof cell === "number" || /^-?\d+(\.\d+)?$/.test(text)) {
    return { value: Number(cell), embeddedValues: [], dates: [], label };
  }
  const { values, dates } = indexText(text);
  return { embeddedValues: values, dates, label };
}

function indexText(text: string): Omit<TextIndex, "origin"> {
  const dateMatches = parseDates(text);
  const characters = text.split("");
  for (const { start, end } of dateMatches) characters.fill(" ", start, end);
  const remaining = characters.join("");
  // `[1,200]` is two numbers in JSON or SQL, and `1,200` is one in prose, so both readings are kept.
  const plainValues = (remaining.match(/\d+(?:\.\d+)?/g) ?? []).map(Number);
  const quantities = parseFigures(remaining).filter(isQuantity);
  return {
    values: [...new Set([...plainValues, ...quantities.map(({ value }) => value)])],
    percentValues: quantities.flatMap(({ unit, value }) => (unit === "percent" ? value : [])),
    namesScale: /(?<![\d十百千] ?)(?:thousand|[mb]illion|[万亿])/i.test(text),
    dates: dateMatches.flatMap(({ readings }) => readings),
  };
}
