import { tabulateResults } from "@/core/contract/hits";
import type { Cell } from "@/core/contract/rows";
import type { Results } from "@/core/contract/tools/search";
import { formatCount } from "@/core/text/format-text";
import { formatCell } from "@/lib/results/format-cell";
import type { ChatMessage, ToolPart } from "./chat-message";
import {
  getMessageText,
  getSql,
  getStepTitle,
  getToolError,
  getToolRows,
  isToolPart,
  listUnstatedScopes,
} from "./message-parts";
import { escapeMarkdownText, formatSqlCodeBlock, quoteModelMarkdown } from "./quote-markdown";

/** Longer tables are truncated for readability; each result has its own export. */
const maxTableRows = 100;

function formatHeading(marks: "#" | "##" | "###", text: string): string {
  return `${marks} ${escapeMarkdownText(text.replace(/\s+/g, " "))}`;
}

function formatTable(names: string[], rows: Cell[][], truncated: boolean): string[] {
  const visibleRows = rows.slice(0, maxTableRows);
  const count = formatCount(visibleRows.length, "row");
  const isTruncated = truncated || visibleRows.length < rows.length;
  const cells = visibleRows.map((row) => row.map((cell) => escapeMarkdownText(formatCell(cell))));
  const lines = [names.map(escapeMarkdownText), names.map(() => "-"), ...cells].map((row) => `| ${row.join(" | ")} |`);
  return [lines.join("\n"), isTruncated ? `First ${count}; more exist.` : `${count}.`];
}

function formatSearchResults(output: Results): string[] {
  const { columns, rows, truncated } = tabulateResults(output);
  const names = columns.map(({ name }) => name);
  return rows.length > 0 ? formatTable(names, rows, truncated) : ["Nothing matched."];
}

function formatToolPart(part: ToolPart): string[] {
  const sql = getSql(part);
  const failure = getToolError(part);
  const result = getToolRows(part);
  const { output } = part;
  const blocks: string[] = sql ? [formatSqlCodeBlock(sql)] : [];
  const title = getStepTitle(part);
  if (title) blocks.unshift(formatHeading("###", title));
  if (failure) blocks.push(escapeMarkdownText(`Failed: ${failure.message}`));
  if (result) {
    const names = result.columns.map(({ name }) => name);
    blocks.push(
      ...formatTable(names, result.rows, result.truncated),
      ...(result.notices ?? []).map(escapeMarkdownText),
    );
  }
  if (output && "results" in output) blocks.push(...formatSearchResults(output));
  if (output && "state" in output) blocks.push(escapeMarkdownText(`This change: ${output.state}.`));
  return blocks;
}

function formatAnswer({ parts, metadata = {} }: ChatMessage): string[] {
  const blocks = parts.flatMap((part) => {
    if (isToolPart(part)) return formatToolPart(part);
    if (part.type !== "text") return [];
    return part.html === undefined ? part.text.split("\n\n").map(escapeMarkdownText) : quoteModelMarkdown(part.text);
  });
  blocks.push(...(metadata.notices ?? []).map(escapeMarkdownText));
  blocks.push(...listUnstatedScopes({ parts }).map(escapeMarkdownText));
  if (metadata.error) blocks.push(escapeMarkdownText(`Failed: ${metadata.error.message}`));
  if (metadata.status === "stopped") blocks.push("This answer is not finished.");
  return blocks;
}

export function formatThreadAsMarkdown(title: string, messages: ChatMessage[]): string {
  const blocks = messages.flatMap((message) =>
    message.role === "user" ? formatHeading("##", getMessageText(message)) : formatAnswer(message),
  );
  return `${[formatHeading("#", title), ...blocks].join("\n\n")}\n`;
}
