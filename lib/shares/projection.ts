// Allow-lists: a field reaches a share only if it is named here.

import { isSearchHit } from "@/core/contract/hits";
import type { ChatMessage, CheckedRows, MessageMetadata, ToolPart } from "@/lib/threads/chat-message";
import { getToolError, isToolPart } from "@/lib/threads/message-parts";
import type { ChatToolOutput } from "@/lib/threads/summarize-output";

type Part = ChatMessage["parts"][number];

const metadataFields: (keyof MessageMetadata)[] = [
  "status",
  "model",
  "error",
  "notices",
  "elapsedMs",
  "modelCalls",
  "inputTokens",
  "outputTokens",
  "charts",
];
const inputFields = ["sql", "title", "query", "table", "intent", "chart", "chart_x", "chart_y", "chart_series"];

function pickFields<Value extends object, Key extends keyof Value>(value: Value, keys: Key[]): Pick<Value, Key> {
  return Object.fromEntries(keys.flatMap((key) => (key in value ? [[key, value[key]]] : []))) as Pick<Value, Key>;
}

export function projectRows(result: CheckedRows): CheckedRows {
  const columns = result.columns.map(({ name, type }) => ({ name, type }));
  return {
    columns,
    ...pickFields(result, ["rows", "truncated", "elapsed_ms", "readAt", "notices", "tie", "columnInfo"]),
  };
}

/** What a share stores: the displayed fields, plus the tool arguments and the plan that Continue needs. */
export function toStoredMessage({ id, role, parts, metadata }: ChatMessage): ChatMessage {
  return {
    id,
    role,
    parts: parts.flatMap(projectPart),
    metadata: metadata && pickFields(metadata, [...metadataFields, "plan", "choices"]),
  };
}

/** What the share page sends to the browser. */
export function toDisplayedMessage(message: ChatMessage): ChatMessage {
  const { id, role, parts, metadata } = toStoredMessage(message);
  return { id, role, parts: parts.map(projectInput), metadata: metadata && pickFields(metadata, metadataFields) };
}

function projectPart(part: Part): Part[] {
  if (part.type === "step-start") return [{ type: part.type }];
  if (part.type === "text") return [pickFields(part, ["type", "text", "html"])];
  if (!isToolPart(part)) return [];
  const output = part.output && projectOutput(part.output);
  return [{ ...pickFields(part, ["type", "toolCallId", "state", "input"]), output } as ToolPart];
}

/** A failed step displays all of its arguments. */
function projectInput(part: Part): Part {
  if (!isToolPart(part) || !part.input || getToolError(part)) return part;
  return { ...part, input: pickFields(part.input as Record<string, unknown>, inputFields) } as ToolPart;
}

function projectOutput(output: ChatToolOutput): object {
  if ("error" in output && typeof output.error === "object") {
    return { error: pickFields(output.error, ["code", "message", "hint"]) };
  }
  if ("rows" in output) return projectRows(output);
  if ("scope" in output) return pickFields(output, ["scope"]);
  if ("results" in output) {
    const listFields = output.results.every(isSearchHit) ? pickFields(output, ["total", "skipped"]) : {};
    return { ...pickFields(output, ["results", "truncated"]), ...listFields };
  }
  if ("effect" in output) {
    const effect = pickFields(output.effect, ["rows_affected", "rows_changed", "rows_replaced", "drops"]);
    const warning = output.state === "proposed" ? pickFields(output.effect, ["no_undo"]) : {};
    return { state: output.state, effect: { ...effect, ...warning } };
  }
  // A schema lookup displays names only.
  if ("tables" in output) return { tables: output.tables.map(({ name }) => ({ name })) };
  return "columns" in output ? { columns: output.columns.map(({ name }) => ({ name })) } : {};
}
