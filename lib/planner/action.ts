import type { SemanticQuery } from "@/core/semantic/semantic-query";
import type { ChatTools } from "@/lib/threads/chat-message";
import type { PlannerOutput } from "./exchange";
import type { QueryRequest } from "./request";

export interface PlannerReply extends Omit<PlannerOutput, "plan"> {
  text: string;
  plan?: QueryRequest;
}

type ToolName = "run_select" | "list_tables" | "describe_table" | "search";
type Output<Name extends ToolName> = Exclude<ChatTools[Name]["output"], { error: object }>;

export interface ToolCallAction {
  tool: ToolName;
  input: object;
  /** For `run_select`: the query to compile into the `sql` of `input`. */
  query?: SemanticQuery;
  /** Set if the compiled query is a subquery of the statement to run. */
  embedSql?(sql: string): string;
  reply(output: unknown): PlannerReply;
}

/** What the planner does about a question: call one tool and reply from its output, or reply at once. */
export type PlannerAction = ToolCallAction | PlannerReply;

export function createToolCall<Name extends ToolName>(
  tool: Name,
  input: ChatTools[Name]["input"],
  reply: (output: Output<Name>) => PlannerReply,
): ToolCallAction {
  return { tool, input, reply };
}
