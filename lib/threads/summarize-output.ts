import { tabulateResults } from "@/core/contract/hits";
import type { Cell, Rows } from "@/core/contract/rows";
import { isSecretName, isSecretValue } from "@/core/contract/secrets";
import type { Results } from "@/core/contract/tools/search";
import { truncateText } from "@/core/text/format-text";
import type { ChatMessage, ChatTools, CheckedRows, ToolPart, WriteRecord } from "./chat-message";
import { summarizeMeasures } from "./summarize-measures";

export type ChatToolOutput = ChatTools[keyof ChatTools]["output"];

/** Maximum characters of a result in a prompt, for the current turn and for previous turns. */
const summaryMaxChars = { current: 6_000, earlier: 1_200 };
const maxRows = 50;
/** Of a result that does not fit, how many of `maxRows` are taken from its end. */
const trailingRowCount = 10;
const maxCellChars = 400;

export const maskedCell = "(secret; only the person sees it)";

const writeStateDescriptions: Record<WriteRecord["state"], string> = {
  proposed: "Shown to the person for approval. It has not run.",
  applying: "The person approved it. Whether it ran is not known.",
  applied: "The person approved it, and it ran.",
  rejected: "The person rejected it. It did not run.",
  undone: "It ran, and then the person undid it.",
};

/** A tool's result as short text. `maskForProvider` masks the result first; the user sees all of it. */
export function summarizeToolOutput(output: ChatToolOutput, turn: keyof typeof summaryMaxChars = "current"): string {
  const budget = summaryMaxChars[turn];
  if ("error" in output && typeof output.error === "object") {
    const { code, message, hint } = output.error;
    return `Error (${code}): ${message}${hint ? `\nHint: ${hint}` : ""}`;
  }
  if ("rows" in output) return summarizeRows(output, budget);
  if ("state" in output) return writeStateDescriptions[output.state];
  if ("results" in output) return summarizeSearchResults(output, budget);
  if ("scope" in output) return "The results that follow were shown.";
  if ("definition" in output)
    return "Shown to the person, who can save it with one click. It is not saved until they do.";
  return "The schema was shown.";
}

function summarizeRows(result: CheckedRows, budget: number): string {
  const { rows, truncated, notices = [] } = result;
  const count = truncated
    ? `The result was CUT at ${rows.length} rows; more exist. Never present it, or a figure from it, as the whole.`
    : `Rows in all: ${rows.length}.`;
  return [count, ...formatRows(result, budget), ...notices.map((notice) => `Note: ${notice}`)].join("\n");
}

function summarizeSearchResults(output: Results, budget: number): string {
  const { results, truncated, total, skipped = [], assumptions = [] } = output;
  const count = truncated ? `The first ${results.length} results; more exist.` : `Results in all: ${results.length}.`;
  const matches = total === undefined ? [] : [`Matching in all: ${total}.`];
  const skippedLines = skipped.slice(0, 5).map(({ source, reason }) => `Not searched: ${source} (${reason})`);
  const rows = formatRows(tabulateResults(output), budget);
  return [count, ...matches, ...rows, ...skippedLines, ...assumptions].join("\n");
}

/** Formats rows as JSON lines, so that cell text cannot be mistaken for a note or another row. */
function formatRows(result: Omit<Rows, "elapsed_ms">, budget: number): string[] {
  const table = maskNamedSecrets(result);
  const { columns, rows, truncated } = table;
  const header = JSON.stringify(columns.map(({ name }) => name));
  const formatRow = (row: Cell[]): string => JSON.stringify(row.map(truncateCell));
  const lines = truncateLines(rows.slice(0, maxRows).map(formatRow), budget);
  if (lines.length === rows.length) return [header, ...lines];

  const leading = truncateLines(lines.slice(0, maxRows - trailingRowCount), budget * 0.75);
  const trailingRows = rows.slice(leading.length).slice(-trailingRowCount).toReversed();
  const trailing = truncateLines(trailingRows.map(formatRow), budget * 0.25).toReversed();
  const omittedCount = rows.length - leading.length - trailing.length;
  const measures = summarizeMeasures(table);
  return [
    header,
    ...leading,
    ...(omittedCount > 0 ? [`(${omittedCount} rows are left out here; the person sees them all.)`] : []),
    ...trailing,
    ...(measures.length > 0 ? [truncated ? "Over the rows before the cut only:" : "Over all rows:", ...measures] : []),
  ];
}

/** Masks the cells that look like a secret or are in a column named like one, whatever their origin. */
export function maskNamedSecrets<Table extends Pick<Rows, "columns" | "rows">>(table: Table): Table {
  const isSecret = table.columns.map(({ name }) => isSecretName(name));
  const maskCell = (cell: Cell, index: number): Cell => {
    if (cell === null || typeof cell === "number") return cell;
    return isSecret[index] || (typeof cell === "string" && isSecretValue(cell)) ? maskedCell : cell;
  };
  return { ...table, rows: table.rows.map((row) => row.map(maskCell)) };
}

function truncateCell(cell: Cell): Cell {
  if (typeof cell !== "string" || cell.length <= maxCellChars) return cell;
  return `${truncateText(cell, maxCellChars)} (${cell.length} characters)`;
}

/** Returns the leading lines within `budget` characters. If the first line exceeds it, that line is truncated. */
function truncateLines(lines: string[], budget: number): string[] {
  const retained: string[] = [];
  let remainingChars = budget;
  for (const line of lines) {
    remainingChars -= line.length;
    if (remainingChars < 0) return retained.length > 0 ? retained : [truncateText(line, budget)];
    retained.push(line);
  }
  return retained;
}

/** A message with digests in place of rows, for sizing a prompt. It is not masked by origin, so it is never sent. */
export function summarizeMessage(message: ChatMessage): ChatMessage {
  const parts = message.parts.map((part) => {
    if (part.type === "text") return { ...part, html: undefined };
    if (!("output" in part) || part.state !== "output-available") return part;
    const text = summarizeToolOutput(part.output as ChatToolOutput, "earlier");
    // Text in place of a typed output, which the AI SDK then sends unchanged.
    return { ...part, output: text } as unknown as ToolPart;
  });
  return { ...message, parts };
}
