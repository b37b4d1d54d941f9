import type { CellReference } from "@/lib/threads/cell-reference";
import type { IndexedCell, IndexedColumn, IndexedTable } from "./evidence";
import { findMentionedRows } from "./find-mentions";

/** A value that a figure can be derived from: a cell, or the sum of some cells of one column. */
export interface Operand {
  value: number;
  cells: (CellReference & { value: number })[];
  /** Absent for a value from a text. Two operands of one result are combined only within a column or a row set. */
  position?: { step: number; column: number | string; rowSet: string };
  /** The operand is a whole column. */
  isTotal?: boolean;
  isRate?: boolean;
  /** Its column holds averages, whose sum means nothing. */
  isAverage?: boolean;
  /** The answer neither names nor quotes its rows. */
  isImplicit?: boolean;
  /** The sentence quotes its row. */
  isQuoted?: boolean;
  /** One cell divided by another of its row. It is compared only with the same quotient of another row. */
  isQuotient?: boolean;
  /** The `anchor` is the row that a comparison is about. An `adjacent` row is compared only with it. */
  relation?: "anchor" | "adjacent";
}

/** A text and the cells that its figures were traced to. */
export interface Passage {
  text: string;
  citedCells: CellReference[];
}

/** With more operands, most two-digit percentages would equal some ratio by chance. */
const maxRowSets = 12;
const maxExpandedGroupRows = 4;

export const comparisonPattern =
  /\b(?:up|down|than|from|over|ahead|behind|above|below|rose|ris|fell|fall|gr[eo]w|drop|increas|decreas|declin|gain|add|jump|climb|slip|dip|lead|trail|gap|spread|differ|chang|compar|range|times|higher|lower|more|less|fewer|vs|versus|between|los[est])|\d[x×]|[+比增降涨跌差倍高低多少升减]|领先|落后/i;
const previousPeriodPattern = /\b(?:previous|prior|before|earlier|yoy|mom|qoq)|[同环]比|[上前去]一?个?[年月周天季]/i;
/** Such as "June through August". "From June to August" usually states a change instead. */
const spanPattern = /(?<!\bfrom .{0,12}|从.{0,8})\S+(?: \d+)?(?: (?:through|to) | ?[–至到] ?)\S+(?: \d+)?/gi;
const averageNamePattern = /avg|average|mean(?![a-z])|median|均|中位/i;
const combinationPattern = /\b(?:together|combin|both|jointly|between them)|[合共]/i;
const leadingRowsPattern =
  /\b(?:top|first|leading|largest|biggest|best)[- ](\w+)|\b(\w+) (?:(?!small|low|few|least|weak|quiet)\w+est|most|leading)\b|前 ?(\d+|.)/gi;
const trailingRowsPattern = /\b(?:bottom|last|final|other|remaining)[- ](\w+)|(?:后|最近|其余|其他) ?(\d+|.)/gi;
const smallNumerals = [
  "two 两",
  "three 三",
  "four 四",
  "five 五",
  "six 六",
  "seven 七",
  "eight 八",
  "nine 九",
  "ten 十",
];

/**
 * Lists the operands that `sentence` can refer to: the rows that it names or quotes or, if those are fewer than two,
 * also the rows that the rest of the answer does.
 */
export function listOperands(table: IndexedTable, sentence: Passage, answer: Passage): Operand[] {
  const allRows = [...Array(table.rowCount).keys()];
  const sentenceSets = listReferencedRows(table, sentence);
  // "Q1 2025" has three row sets, but names one row.
  const isSelfContained = sentenceSets.length >= 2 && !hasCommonRow(sentenceSets);
  const referencedSets = isSelfContained ? sentenceSets : [...sentenceSets, ...listReferencedRows(table, answer)];
  const combinedSets = sentence.text
    .split(/[，；;]|, (?:while|whereas|but|with)\b/)
    .filter((clause) => combinationPattern.test(clause))
    .map((clause) => findMentionedRows(table, clause).flat());
  const spannedSets = sentence.text
    .matchAll(spanPattern)
    .flatMap(([span]) => {
      const rows = findMentionedRows(table, span)
        .filter((group) => group.length === 1)
        .flat();
      return rows.length > 1 ? [allRows.slice(Math.min(...rows), Math.max(...rows) + 1)] : [];
    })
    .toArray();
  const isImplicitComparison = !isSelfContained && comparisonPattern.test(sentence.text);

  return table.columns.flatMap((column) => {
    if (!column.isMeasure) return [];
    const anchorSets = sentenceSets.length > 0 ? sentenceSets : referencedSets;
    const lastRow = table.rowCount - 1;
    const explicitSets = deduplicateRowSets([
      allRows,
      ...(table.rowCount === 2 ? [[0], [1]] : []),
      ...listCountedRows(allRows, sentence.text),
      ...(sentenceSets.length > (combinationPattern.test(sentence.text) ? 1 : 2) ? [sentenceSets.flat()] : []),
      ...combinedSets,
      ...spannedSets,
      ...referencedSets,
      ...listRowsBySign(column),
    ]);
    const retainedSets = deduplicateRowSets([
      ...explicitSets,
      ...(referencedSets.length === 0 ? [[0], [1], ...listExtremeRows(column)] : []),
      ...(isImplicitComparison ? [[0], [lastRow], ...listExtremeRows(column)] : []),
    ]).slice(0, maxRowSets);
    const namesPreviousPeriod = previousPeriodPattern.test(sentence.text);
    const singleRows = anchorSets.filter((rows) => rows.length === 1).flat();
    const anchorRows = singleRows.length === 0 ? [lastRow] : singleRows.slice(0, namesPreviousPeriod ? 2 : 1);
    const adjacentSets =
      isImplicitComparison || namesPreviousPeriod
        ? anchorRows.flatMap((row) => listAdjacentRows(row, sentence.text))
        : [];
    return deduplicateRowSets([...retainedSets, ...adjacentSets]).flatMap((rows, index): Operand[] => {
      const operand = sumRows(column, rows);
      const isAnchor = rows.length === 1 && anchorRows.includes(rows[0] ?? -1);
      const isQuoted = rows.length === 1 && sentence.citedCells.some(({ row }) => row === rows[0]);
      const relation = isAnchor ? "anchor" : index >= retainedSets.length ? "adjacent" : undefined;
      return operand ? [{ ...operand, relation, isImplicit: index >= explicitSets.length, isQuoted }] : [];
    });
  });
}

function hasCommonRow([first = [], ...others]: number[][]): boolean {
  const commonRows = first.filter((row) => others.every((rows) => rows.includes(row)));
  return commonRows.length === 1;
}

/** The row sets that a passage names or quotes, apart from the whole table. */
function listReferencedRows(table: IndexedTable, { text, citedCells }: Passage): number[][] {
  const groups = findMentionedRows(table, text).filter((rows) => rows.length < table.rowCount);
  // "North in 2024" names the rows that both labels have.
  const largeGroups = groups.filter((rows) => rows.length > 1).slice(0, maxRowSets);
  const intersections = largeGroups.flatMap((rows, index) =>
    largeGroups.slice(0, index).map((other) => [...new Set(rows).intersection(new Set(other))]),
  );
  return deduplicateRowSets([
    ...citedCells.filter(({ step }) => step === table.step).map(({ row }) => [row]),
    ...groups,
    ...intersections,
    ...(hasCommonRow(groups) ? [] : groups).flatMap((rows) =>
      rows.length <= maxExpandedGroupRows ? rows.map((row) => [row]) : [],
    ),
  ]);
}

/** The rows of "the top 3" or "the last two". */
export function listCountedRows(allRows: number[], text: string): number[][] {
  const listCounts = (pattern: RegExp): number[] =>
    [...text.matchAll(pattern)]
      .map((match) => match.slice(1).join("").toLowerCase())
      .map((word) => Number(word) || smallNumerals.findIndex((names) => names.split(" ").includes(word)) + 2)
      .filter((count) => count >= 2 && count <= allRows.length);
  return [
    ...listCounts(leadingRowsPattern).map((count) => allRows.slice(0, count)),
    ...listCounts(trailingRowsPattern).map((count) => allRows.slice(-count)),
  ];
}

/** The gains and the losses, in a column that has both. */
function listRowsBySign({ cells }: IndexedColumn): number[][] {
  const groups = Map.groupBy(cells.filter(hasValue), ({ value }) => value < 0);
  return groups.size === 2 ? Array.from(groups.values(), (group) => group.map(({ row }) => row)) : [];
}

function listExtremeRows({ cells }: IndexedColumn): number[][] {
  const sorted = cells.filter(hasValue).toSorted((first, second) => first.value - second.value);
  return [sorted[0], sorted.at(-1)].flatMap((cell) => (cell ? [[cell.row]] : []));
}

/** The neighbours of `row` and, for "year on year", the same quarter or month of the year before. */
function listAdjacentRows(row: number, text: string): number[][] {
  const offsets = /year|yoy|同比|去年/i.test(text) ? [-1, 1, -4, -12] : [-1, 1];
  return offsets.map((offset) => [row + offset]);
}

function deduplicateRowSets(rowSets: number[][]): number[][] {
  const sortedSets = rowSets.map((rows) => [...new Set(rows)].sort((first, second) => first - second));
  return [...new Map(sortedSets.map((rows) => [rows.join(), rows])).values()].filter((rows) => rows.length > 0);
}

function sumRows(column: IndexedColumn, rows: number[]): Operand | undefined {
  const cells = rows.map((row) => column.cells[row]).filter(hasValue);
  const [first] = cells;
  if (!first) return undefined;
  return {
    value: cells.reduce((sum, { value }) => sum + value, 0),
    cells,
    position: { step: first.step, column: first.column, rowSet: rows.join() },
    isRate: column.canBeRate,
    isAverage: averageNamePattern.test(column.name),
    isTotal: rows.length === column.cells.length && rows.length > 1,
  };
}

export function hasValue(cell: IndexedCell | undefined): cell is IndexedCell & { value: number } {
  return cell?.value !== undefined;
}
