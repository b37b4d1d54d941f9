import type { ToolPart } from "@/lib/threads/chat-message";
import { getToolError } from "@/lib/threads/message-parts";

export type StepState = "running" | "done" | "failed" | "stopped";

const labels: Record<ToolPart["type"], { running: string; done: string }> = {
  "tool-run_select": { running: "Running a query", done: "Ran a query" },
  "tool-context_query": { running: "Running a query", done: "Ran a query" },
  "tool-list_tables": { running: "Listing the tables", done: "Listed the tables" },
  "tool-describe_table": { running: "Looking at a table", done: "Looked at a table" },
  "tool-search": { running: "Searching", done: "Searched" },
  "tool-get_overview": { running: "Preparing an overview", done: "Prepared an overview" },
  "tool-check_data": { running: "Checking the data", done: "Checked the data" },
  "tool-explain_change": { running: "Splitting the change", done: "Split the change" },
  "tool-propose_board": { running: "Preparing a board", done: "Proposed a board" },
  "tool-run_exec": { running: "Trying a change", done: "Proposed a change" },
  "tool-propose_definition": { running: "Checking a definition", done: "Proposed a definition" },
};

// A model can name a tool that does not exist.
const fallbackLabels = { running: "Using a tool", done: "Used a tool" };

function getStepDetail({ input }: ToolPart): string {
  const { sql, query, table } = (input ?? {}) as Record<string, unknown>;
  return String(sql ?? query ?? table ?? "");
}

/** Summarizes a tool step in one line. A step without output in a finished answer is reported as stopped. */
export function summarizeStep(part: ToolPart, isRunning: boolean): { state: StepState; label: string; detail: string } {
  const { running, done } = labels[part.type] ?? fallbackLabels;
  const failure = getToolError(part);
  if (failure?.code === "cancelled") return { state: "stopped", label: `${running} was stopped`, detail: "" };
  if (failure) return { state: "failed", label: `${running} failed:`, detail: failure.message };
  const detail = getStepDetail(part);
  if (part.state === "output-available") return { state: "done", label: done, detail };
  return isRunning
    ? { state: "running", label: running, detail }
    : { state: "stopped", label: `${running} was stopped`, detail };
}
