import type { ErrorBody } from "@/core/contract/errors";
import { formatNumber } from "@/core/text/format-text";
import type { AnalysisOutput, ChatMessage, CheckedRows, ToolPart, WriteRecord } from "./chat-message";

type Part = ChatMessage["parts"][number];
type MessageParts = Pick<ChatMessage, "parts">;

export function getMessageText(message: MessageParts): string {
  return message.parts.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n\n");
}

export function isToolPart(part: Part): part is ToolPart {
  return part.type.startsWith("tool-");
}

export function isRunning(message: ChatMessage | undefined): boolean {
  return message?.metadata?.status === "running";
}

export function getToolError({ output }: ToolPart): ErrorBody | undefined {
  // A broken table's description has an `error` too, but as text.
  return output && "error" in output && typeof output.error === "object" ? output.error : undefined;
}

export function getSql({ input }: ToolPart): string | undefined {
  return input && "sql" in input && typeof input.sql === "string" ? input.sql : undefined;
}

export function getToolRows({ output }: ToolPart): CheckedRows | undefined {
  return output && "rows" in output ? output : undefined;
}

export function getWriteRecord({ output }: ToolPart): WriteRecord | undefined {
  return output && "effect" in output ? output : undefined;
}

export function getAnalysisOutput({ output }: ToolPart): AnalysisOutput | undefined {
  return output && "scope" in output ? output : undefined;
}

/** The scope of each analysis that the answer's text does not repeat. */
export function listUnstatedScopes(message: MessageParts): string[] {
  const scopes = message.parts.filter(isToolPart).flatMap((step) => getAnalysisOutput(step)?.scope ?? []);
  return scopes.filter((scope) => !getMessageText(message).includes(scope));
}

export function isDataCheck({ parts }: MessageParts): boolean {
  return parts.some(({ type }) => type === "tool-check_data");
}

export function hasResult({ output }: ToolPart): boolean {
  return output !== undefined && ("rows" in output || "results" in output);
}

export function getStepTitle({ input }: ToolPart): string | undefined {
  return (input && "title" in input && input.title?.trim()) || undefined;
}

export function listLastStepParts(parts: Part[]): Part[] {
  return parts.slice(parts.findLastIndex(({ type }) => type === "step-start") + 1);
}

/** Returns the results of the last step that has any: a model can answer a two-part question with parallel queries. */
export function listLatestResultSteps({ parts }: MessageParts): ToolPart[] {
  const end = parts.findLastIndex((part) => isToolPart(part) && hasResult(part)) + 1;
  return listLastStepParts(parts.slice(0, end)).filter(isToolPart).filter(hasResult);
}

/** Returns the tool calls with a result, apart from those that a later step repeats under the same title. */
export function listCurrentSteps({ parts }: MessageParts): ToolPart[] {
  const steps = parts.filter(isToolPart).filter(hasResult);
  const getStepStart = (step: ToolPart): number =>
    parts.slice(0, parts.indexOf(step)).findLastIndex(({ type }) => type === "step-start");
  const isReplaced = (step: ToolPart): boolean =>
    steps.some((other) => getStepTitle(other) === getStepTitle(step) && getStepStart(other) > getStepStart(step));
  return steps.filter((step) => getStepTitle(step) === undefined || !isReplaced(step));
}

/** Whether the answer rests on several titled queries, or on an analysis. */
export function isInvestigation(message: MessageParts): boolean {
  const hasAnalysis = message.parts.filter(isToolPart).some(getAnalysisOutput);
  return hasAnalysis || listCurrentSteps(message).filter(getStepTitle).length > 1;
}

/** Returns the results that the page shows open: those of the last step, and every titled one of an investigation. */
export function getVisibleSteps(message: MessageParts): ToolPart[] {
  const latestSteps = listLatestResultSteps(message);
  if (!isInvestigation(message)) return latestSteps;
  return listCurrentSteps(message).filter((step) => getStepTitle(step) !== undefined || latestSteps.includes(step));
}

/**
 * Returns the truncation and tie notices, which still apply after a later query. A later query is assumed to fix other
 * notices.
 */
export function getPersistentCaveats({ rows, truncated, tie }: CheckedRows): string[] {
  const truncationNotice = `The result was cut: these are the first ${formatNumber(rows.length)} rows, and more exist.`;
  return [...(truncated ? [truncationNotice] : []), ...(tie ? [tie] : [])];
}

/** Returns the last tool call with a result. Previous calls are intermediate steps. */
export function findFinalResultStep(message: ChatMessage): ToolPart | undefined {
  return message.parts.filter(isToolPart).findLast(hasResult);
}
