import { toErrorBody } from "@/core/contract/errors";
import { maxResultTextBytes } from "@/core/contract/limits";

/** A tool's result as it goes on the wire: data for programs, and text for a model. */
export type ToolResult<Data> = {
  content: [{ type: "text"; text: string }];
  structuredContent: Data;
  isError?: true;
};

const truncationNote = "\n… (cut here; the structured result has the rest)";

function truncateResultText(text: string): string {
  if (Buffer.byteLength(text) <= maxResultTextBytes) return text;
  const start = Buffer.from(text.slice(0, maxResultTextBytes)).toString(
    "utf8",
    0,
    maxResultTextBytes - 2 * truncationNote.length,
  );
  return start + truncationNote;
}

export function createToolResult<Data>(data: Data, text = JSON.stringify(data)): ToolResult<Data> {
  return { content: [{ type: "text", text: truncateResultText(text) }], structuredContent: data };
}

export function createErrorResult(error: unknown): ToolResult<unknown> {
  const body = toErrorBody(error);
  const text = `${body.code}: ${body.message}${body.hint ? `\nHint: ${body.hint}` : ""}`;
  return { ...createToolResult({ error: body }, text), isError: true };
}
