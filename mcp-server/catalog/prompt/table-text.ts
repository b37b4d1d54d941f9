import type { ColumnProfile, Join, TableProfile } from "@/core/contract/schema";
import { quoteText } from "@/core/sql/quote";
import { truncateText } from "@/core/text/format-text";
import type { NameQuoter } from "./name-quoter";

/** `bare` omits column statistics and is about half the size. */
export type DetailLevel = "full" | "bare";

/** What the semantic model says about a table. */
export interface TableNotes {
  /** By column name. */
  columns: Map<string, string[]>;
  /** Comment lines that follow the DDL. */
  lines: string[];
}

const noteChars = 1_000;
const sampleChars = 28;
const listedChars = 330;
const commentChars = 300;

export function toSingleLine(text: string, maxChars: number): string {
  return truncateText(text.replace(/[\p{Cc}\u2028\u2029]+/gu, " "), maxChars);
}

/** Formats `value` on one quoted line, so that stored text cannot be mistaken for schema text. */
export function formatPromptLiteral(value: string | number, maxChars = 150): string {
  return typeof value === "number" ? String(Number(value.toPrecision(16))) : quoteText(toSingleLine(value, maxChars));
}

export function formatTableRowCount(table: Pick<TableProfile, "rowCount" | "countEstimated">): string | undefined {
  if (table.rowCount === null) return undefined;
  return `${table.countEstimated ? "~" : ""}${table.rowCount} ${table.rowCount === 1 ? "row" : "rows"}`;
}

function formatPercentage(ratio: number, label: string, estimatePrefix: string): string | undefined {
  if (ratio === 0) return undefined;
  const percent = ratio === 1 ? 100 : Math.min(Math.round(ratio * 100), 99);
  return `${percent === 0 ? "<1" : `${estimatePrefix}${percent}`}% ${label}`;
}

function formatColumnValues(column: ColumnProfile, { estimated, rowCount, columns }: TableProfile): string | undefined {
  const { kind, samples, distinct, min, max } = column;
  if (column.allowed || samples.length === 0) return undefined;
  // A native boolean is profiled as 0 and 1, which PostgreSQL and Trino do not compare with it.
  if (column.nativeType === "boolean") return undefined;
  const listed = samples.map((value) => formatPromptLiteral(value)).join(",");
  // Categorical values repeat or belong to a lookup table. A few unique addresses are not categorical.
  const isCategorical = kind === "text" && (samples.length * 2 <= (rowCount ?? 0) || columns.length <= 4);
  const hasFewValues = kind !== "date" && samples.length <= 4 && listed.length <= 60;
  if (samples.length === distinct && listed.length <= listedChars && (isCategorical || hasFewValues)) {
    return `${estimated ? "~" : ""}in ${listed}`;
  }
  if (min !== undefined && max !== undefined) {
    const formatBound = (value: string | number): string =>
      typeof value === "number" && !Number.isInteger(value)
        ? String(Number(value.toPrecision(6)))
        : formatPromptLiteral(value);
    return `${estimated ? "~" : ""}${formatBound(min)}..${formatBound(max)}`;
  }
  const examples = samples.slice(0, (column.meanLength ?? 0) > 12 ? 1 : 3);
  return `e.g. ${examples.map((value) => formatPromptLiteral(value, sampleChars)).join(",")}`;
}

function formatColumnStatistics(column: ColumnProfile, table: TableProfile, isKey: boolean): (string | undefined)[] {
  if (column.secret) return ["secret"];
  const estimatePrefix = table.estimated ? "~" : "";
  return [
    isKey && column.kind === "integer" ? undefined : formatColumnValues(column, table),
    column.numericText ? "numbers as text" : undefined,
    column.strayText === "found"
      ? `some cells are ${column.kind === "date" ? "not dates" : "words"}: leave them out`
      : undefined,
    formatPercentage(column.nullShare, "null", estimatePrefix),
    formatPercentage(column.zeroShare, "zero", estimatePrefix),
  ];
}

const formatReferences = ({ to }: Join, quoter: NameQuoter): string =>
  `REFERENCES ${quoter.quoteTable(to.table)}(${quoter.quoteColumns(...to.columns)})`;

interface Line {
  code: string;
  comments: (string | undefined)[];
}

function formatComments(remarks: Line["comments"]): string {
  const text = remarks.filter(Boolean).join("; ");
  return text ? ` -- ${text}` : "";
}

/** A table as compact DDL. `joins` are those that start from it. */
export function formatTableDdl(
  table: TableProfile,
  joins: Join[],
  notes: TableNotes,
  detail: DetailLevel,
  quoter: NameQuoter,
): string {
  const name = quoter.quoteTable(table.name);
  if (table.error) return `-- ${name} cannot be read: ${toSingleLine(table.error, commentChars)}`;
  const keyNames = table.columns.filter((column) => column.primaryKey).map((column) => column.name);

  const lines = table.columns.map((column): Line => {
    const columnJoins = joins.filter(({ from }) => from.columns.length === 1 && from.columns[0] === column.name);
    const code = [
      quoter.quoteColumns(column.name),
      table.kind !== "view" && toSingleLine(column.type.replace(/\s*\(.*/s, ""), sampleChars),
      column.primaryKey && keyNames.length === 1 && "PRIMARY KEY",
      column.allowed && `CHECK IN (${column.allowed.map((value) => formatPromptLiteral(value)).join(",")})`,
      ...columnJoins.map((join) => formatReferences(join, quoter)),
    ];
    const remarks = [
      columnJoins.some((join) => join.inferred) ? "inferred join" : undefined,
      column.comment && toSingleLine(column.comment, commentChars),
      ...(notes.columns.get(column.name) ?? []).map((note) => toSingleLine(note, noteChars)),
      ...(detail === "full" ? formatColumnStatistics(column, table, column.primaryKey || columnJoins.length > 0) : []),
    ];
    return { code: code.filter(Boolean).join(" "), comments: remarks };
  });
  if (keyNames.length > 1) lines.push({ code: `PRIMARY KEY(${quoter.quoteColumns(...keyNames)})`, comments: [] });
  for (const join of joins.filter(({ from }) => from.columns.length > 1)) {
    lines.push({
      code: `FOREIGN KEY(${quoter.quoteColumns(...join.from.columns)}) ${formatReferences(join, quoter)}`,
      comments: [],
    });
  }

  const head = `CREATE ${{ table: "TABLE", view: "VIEW", virtual: "VIRTUAL TABLE" }[table.kind]} ${name}(`;
  const isUnchecked = detail === "full" && table.columns.some(({ strayText }) => strayText === "possible");
  const heading = formatComments([
    formatTableRowCount(table),
    table.comment && toSingleLine(table.comment, commentChars),
    isUnchecked ? "not checked for words among its numbers and dates" : undefined,
  ]);
  const footer = notes.lines.map((line) => `-- ${toSingleLine(line, noteChars)}`);
  if (lines.every((line) => !line.comments.some(Boolean))) {
    return [`${head}${lines.map((line) => line.code).join(", ")});${heading}`, ...footer].join("\n");
  }
  const body = lines.map(({ code, comments: remarks }, index) => {
    return ` ${code}${index < lines.length - 1 ? "," : ""}${formatComments(remarks)}`;
  });
  return [head + heading, ...body, ");", ...footer].join("\n");
}
