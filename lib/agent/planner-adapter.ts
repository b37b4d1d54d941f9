import type { JSONValue } from "ai";
import type { SemanticQuery } from "@/core/semantic/semantic-query";
import type { Knowledge } from "@/lib/knowledge/retrieve-knowledge";
import type { PlannerInput, PlannerOutput } from "@/lib/planner/exchange";
import { loadPlannerSchema } from "@/lib/planner/load-schema";
import { createBuiltinModel } from "@/lib/planner/model";
import { compileSemanticQuery } from "@/lib/sources/checked-select";
import type { ChatMessage, MessageMetadata } from "@/lib/threads/chat-message";
import { getSql, isToolPart } from "@/lib/threads/message-parts";
import { getCalendar } from "./current-date";
import type { ModelAdapter, ModelCallOptions } from "./model-adapter";
import { canProposeWrite } from "./thread-source";
import type { Turn } from "./turn";

function getEditorSql(answer: ChatMessage | undefined): string | undefined {
  const part = answer?.metadata?.model === "editor" ? answer.parts.find(isToolPart) : undefined;
  return part?.type === "tool-run_select" ? getSql(part) : undefined;
}

/** The planner takes no prompt: it receives the schema and each tool result as data. */
export async function createPlannerAdapter(turn: Turn, knowledge?: Knowledge): Promise<ModelAdapter> {
  const { actor, source, question, signal } = turn;
  const database = source?.kind === "database" ? source.id : undefined;
  const answerIndex = turn.previousMessages.findLastIndex(({ metadata }) => metadata?.status === "answered");
  const input: PlannerInput = {
    question,
    schema: database ? await loadPlannerSchema(actor, database, question, signal) : undefined,
    notes: knowledge?.notes ?? [],
    examples: knowledge?.examples ?? [],
    previousPlan: turn.previousMessages[answerIndex]?.metadata?.plan,
    previousQuery: turn.previousMessages[answerIndex - 1]?.metadata?.query,
    previousSql: getEditorSql(turn.previousMessages[answerIndex]),
    today: getCalendar(turn.timeZone).today,
    allowWrites: canProposeWrite(actor, source),
    isReadOnlySource: source && (source.dialect !== undefined || source.origin === "sample"),
  };
  async function compileQuery(query: SemanticQuery): Promise<string> {
    turn.compiledQuery = await compileSemanticQuery(turn, query, getCalendar(turn.timeZone));
    return turn.compiledQuery.sql;
  }
  return {
    model: createBuiltinModel(input, compileQuery),
    access: database ? "sql" : "search",
    messages: [{ role: "user", content: question }],
    prepareCall({ lastOutput }): ModelCallOptions {
      const builtin = { toolOutput: lastOutput } as unknown as Record<string, JSONValue>;
      return { providerOptions: { builtin } };
    },
    getFinalMetadata({ providerMetadata }): MessageMetadata {
      const output = (providerMetadata?.builtin ?? {}) as PlannerOutput;
      return { status: output.declineCode ? "declined" : "answered", ...output };
    },
    translateError: (error) => error,
  };
}
