import type { CellReference } from "@/lib/threads/cell-reference";
import { deriveQuantity, type Operation } from "./derive-figure";
import { listColumnDurationUnits } from "./duration-units";
import type { EvidenceIndex, IndexedCell, IndexedColumn, IndexedTable, TextOrigin } from "./evidence";
import { findMentionedRows } from "./find-mentions";
import { listOperands, type Operand, type Passage } from "./list-operands";
import { areDatesCompatible, type DateMatch, type DateParts } from "./parse-dates";
import { type Figure, isInRange, isQuantity, listReadings, parseFigures, type Quantity } from "./parse-figures";
import { isRowCount, listCountedBounds, type Sentence } from "./trace-counts";

export type FigureOrigin = "cell" | "count" | TextOrigin | Operation;

interface Trace {
  origin: FigureOrigin;
  cells: CellReference[];
}

export interface TracedFigure {
  start: number;
  end: number;
  /** Absent if no evidence supports the figure. */
  trace?: Trace;
}

const sentenceEndPattern = /(?<=[.!?](?=\s+\P{Ll})|[。！？\n])/u;
const maxTextOperands = 8;

/** Finds the origin of each figure in `text`. */
export function traceFigures(text: string, evidence: EvidenceIndex): TracedFigure[] {
  const figures = parseFigures(text).filter(isCheckable);
  const sentences = splitSentences(text, figures, evidence);
  const traces = new Map<Figure, Trace | undefined>();
  // A question can give the unit of a column, as in "sales in thousands".
  const isScaleStated = evidence.texts.some(({ origin, namesScale }) => origin === "question" && namesScale);
  const findInReadings = (
    quantity: Quantity,
    factors: number[],
    findTrace: (reading: Quantity) => Trace | undefined,
  ): Trace | undefined =>
    listReadings(quantity, text, isScaleStated ? [quantity.scale, ...factors] : factors)
      .values()
      .map(findTrace)
      .find(Boolean);
  for (const sentence of sentences) {
    for (const figure of sentence.figures) {
      const trace = isQuantity(figure)
        ? findInReadings(figure, [], (reading) => findQuantity(reading, sentence, evidence))
        : findDate(figure, evidence);
      traces.set(figure, trace);
    }
  }

  // Derivations come second: their operands are the values that the answer quotes.
  const quoted = figures.filter(isQuantity).filter((figure) => traces.get(figure) && !figure.canBeYear);
  const toPassage = (passageText: string, passageFigures: Figure[]): Passage => ({
    text: passageText,
    citedCells: quoted.flatMap((figure) => (passageFigures.includes(figure) && traces.get(figure)?.cells) || []),
  });
  const textOperands = listTextOperands(
    quoted.filter((figure) => ["question", "earlier", "sql", "schema"].includes(traces.get(figure)?.origin ?? "")),
    evidence,
  );
  const measures = evidence.tables.flatMap(({ columns }) => columns.filter(({ isMeasure }) => isMeasure));
  for (const sentence of sentences) {
    const pending = sentence.figures.filter(isQuantity).filter((figure) => !traces.get(figure));
    if (pending.length === 0) continue;
    const passages = [toPassage(sentence.text, sentence.figures), toPassage(text, figures)] as const;
    const operands = [...evidence.tables.flatMap((table) => listOperands(table, ...passages)), ...textOperands];
    for (const figure of pending) {
      const factors =
        figure.unit === "percent" ? [] : measures.flatMap((column) => listConversionFactors(figure, column));
      const trace = findInReadings(figure, factors, (reading) => deriveQuantity(reading, sentence.text, operands));
      const isCount = (table: IndexedTable): boolean =>
        isRowCount(figure, sentence, table) || listCountedBounds(sentence, table).includes(figure);
      traces.set(figure, trace ?? (evidence.tables.some(isCount) ? { origin: "count", cells: [] } : undefined));
    }
  }
  return figures.map((figure) => ({ start: figure.start, end: figure.end, trace: traces.get(figure) }));
}

/** A month's name alone is a label, not a figure. */
function isCheckable(figure: Figure): boolean {
  return isQuantity(figure) || figure.readings.some(({ year, day }) => year ?? day);
}

function splitSentences(text: string, figures: Figure[], { tables }: EvidenceIndex): Sentence[] {
  let end = 0;
  return text.split(sentenceEndPattern).flatMap((sentenceText) => {
    const start = end;
    end += sentenceText.length;
    const sentenceFigures = figures.filter((figure) => figure.start >= start && figure.start < end);
    if (sentenceFigures.length === 0) return [];
    const mentions = new Map(tables.map((table) => [table.step, findMentionedRows(table, sentenceText)]));
    return { text: sentenceText, figures: sentenceFigures, mentions };
  });
}

function findQuantity(quantity: Quantity, sentence: Sentence, { tables, texts }: EvidenceIndex): Trace | undefined {
  const cells = tables.flatMap(({ columns }) => columns.flatMap((column) => findCells(quantity, column)));
  const countMentions = ({ step, row }: CellReference): number =>
    sentence.mentions.get(step)?.filter((rows) => rows.includes(row)).length ?? 0;
  // Among equal cells, prefer the row that the sentence names, then the latest result.
  const [cell] = cells
    .map((candidate) => ({ ...candidate, mentionCount: countMentions(candidate) }))
    .sort((first, second) => second.mentionCount - first.mentionCount || second.step - first.step);
  const isTableSize = quantity.unit === "none" && tables.some(({ rowCount }) => isInRange(quantity, rowCount));
  if (cell && (cell.mentionCount > 0 || !isTableSize || cell.value === undefined))
    return { origin: "cell", cells: [cell] };
  if (isTableSize) return { origin: "count", cells: [] };
  if (cell) return { origin: "cell", cells: [cell] };

  const text = texts.find(({ origin, values, percentValues }) => {
    const isPercent = (value: number): boolean => percentValues.includes(value);
    // The schema has many small numbers, so there a percentage matches only a percentage.
    const hasUnit = (value: number): boolean =>
      origin !== "schema" || isPercent(value) === (quantity.unit === "percent");
    return values.some((value) => isTextMatch(quantity, value) && hasUnit(value));
  });
  if (text) return { origin: text.origin, cells: [] };
  const part = quantity.canBeYear ? "year" : quantity.canBeDay && "day";
  const date = part ? findDate({ readings: [{ [part]: quantity.value }] }, { tables, texts }) : undefined;
  return date && { ...date, cells: date.cells.length === 1 ? date.cells : [] };
}

function findCells(quantity: Quantity, column: IndexedColumn): IndexedCell[] {
  const factors = listConversionFactors(quantity, column);
  // An id or a year is never rounded.
  const isExact = !column.isMeasure && quantity.unit !== "percent";
  return column.cells.filter(({ value, embeddedValues }) => {
    if (value === undefined) return embeddedValues.some((embedded) => isInRange(quantity, embedded));
    return isExact ? Math.abs(value) === quantity.value : factors.some((factor) => isInRange(quantity, value * factor));
  });
}

/** The factors by which a column's values can differ from the unit in which `quantity` is written. */
function listConversionFactors({ unit, unitSeconds, scale }: Quantity, { name, canBeRate }: IndexedColumn): number[] {
  if (unit === "percent") return canBeRate ? [1, 100] : [];
  if (unitSeconds) return [1, ...listColumnDurationUnits(name).map((seconds) => seconds / unitSeconds)];
  if (/cents?\b|cents_|pence/i.test(name) && !/percent|recent/i.test(name)) return [1, 0.01];
  return /illion|thousand|[_ (](?:k|m|mm|mn|b|bn)\b|[万亿]/i.test(name) ? [1, scale, 1e3, 1e4, 1e6] : [1];
}

/** A number in SQL or in the schema is quoted exactly, unless it is large or has decimals to round. */
function isTextMatch(quantity: Quantity, value: number): boolean {
  if (quantity.unit === "percent" && value < 1 && isInRange(quantity, value * 100)) return true;
  return (
    value === quantity.value || (isInRange(quantity, value) && (value >= 1000 || !Number.isInteger(quantity.value)))
  );
}

function findDate({ readings }: Pick<DateMatch, "readings">, { tables, texts }: EvidenceIndex): Trace | undefined {
  const isMatch = (date: DateParts): boolean =>
    readings.some((reading) => areDatesCompatible(reading, date) && (!reading.day || date.day !== undefined));
  const cells = tables.flatMap(({ columns }) => columns.flatMap((column) => column.cells));
  const matchingCells = cells.filter(({ dates }) => dates.some(isMatch));
  if (matchingCells.length > 0) return { origin: "cell", cells: matchingCells };
  const text = texts.find(({ dates }) => dates.some(isMatch));
  if (text) return { origin: text.origin, cells: [] };

  // A period can be named by its first or last day, or by a month, when the evidence has only its year or its bounds.
  const [{ year, day } = {}] = readings;
  if (day !== undefined && day > 1 && day < 28) return undefined;
  const hasYear = (values: number[], dates: DateParts[]): boolean =>
    year === undefined ||
    values.includes(year) ||
    dates.some((date) => date.year === year || (date.year === year + 1 && date.month === 1 && date.day === 1));
  const hasDays = cells.some(({ dates }) => dates.some((date) => date.day));
  const origin = texts.find(
    ({ origin, values, dates }) => (origin !== "schema" || (!hasDays && !day)) && hasYear(values, dates),
  )?.origin;
  if (origin) return { origin, cells: [] };
  const isInRows = cells.some(({ value, dates }) => hasYear([value ?? 0], dates));
  return isInRows && !(day && hasDays) ? { origin: "result", cells: [] } : undefined;
}

/** The quoted numbers that are in no result, and those of a short earlier result. */
function listTextOperands(quoted: Quantity[], { texts }: EvidenceIndex): Operand[] {
  const earlierValues = texts.find(({ origin }) => origin === "earlier")?.values ?? [];
  return [
    ...quoted.slice(0, maxTextOperands).map(({ value, unit }) => ({ value, isRate: unit === "percent" })),
    ...(earlierValues.length <= maxTextOperands ? earlierValues.map((value) => ({ value })) : []),
  ].map((operand) => ({ ...operand, cells: [] }));
}
