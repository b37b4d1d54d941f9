import { generateId } from "ai";
import type { Analysis } from "@/lib/analyses/analysis";
import { parseChangeQuestion } from "@/lib/analyses/change/parse-question";
import { answerChangeQuestion } from "@/lib/analyses/change/resolve-request";
import { checkData } from "@/lib/analyses/check/check-data";
import { createOverview } from "@/lib/analyses/overview/overview";
import { hasAnalysisCue, recognizeTableRequest } from "@/lib/analyses/recognize";
import { reauthorizeActor } from "@/lib/auth/reauthorize";
import type { Note } from "@/lib/knowledge/records";
import type { QueryRequest } from "@/lib/planner/request";
import type { ChatTools, MessageMetadata } from "@/lib/threads/chat-message";
import { getCalendar } from "./current-date";
import type { MessageBuilder } from "./message-builder";
import { loadAnalysisContext, toAnalysisOutput } from "./tools/analyses";
import type { Turn } from "./turn";

interface AnalysisCall {
  toolName: keyof ChatTools;
  input: object;
  run(): Promise<Analysis>;
}

async function recognizeAnalysis(turn: Turn, notes: Note[] | undefined): Promise<AnalysisCall | undefined> {
  const change = parseChangeQuestion(turn.question, getCalendar(turn.timeZone).today);
  // Most questions have no cue word, and are not delayed by a second schema lookup.
  if (!change && !hasAnalysisCue(turn.question)) return undefined;
  const context = await loadAnalysisContext(turn, notes);
  if (change) {
    const { locale, measureText, period, baseline } = change;
    const previous = turn.previousMessages.findLast(({ metadata }) => metadata?.status === "answered")?.metadata?.plan;
    const run = (): Promise<Analysis> =>
      answerChangeQuestion({ ...context, locale }, change, previous as QueryRequest | undefined);
    return { toolName: "explain_change", input: { measure: measureText, period, baseline }, run };
  }
  const request = recognizeTableRequest(turn.question, context.schema);
  if (!request) return undefined;
  const { type, locale, table } = request;
  const [toolName, analyze] =
    type === "check" ? (["check_data", checkData] as const) : (["get_overview", createOverview] as const);
  return { toolName, input: { table }, run: () => analyze({ ...context, locale }, table) };
}

/** Answers with no model if the question asks for an analysis. Otherwise it returns undefined. */
export async function answerWithAnalysis(
  turn: Turn,
  notes: Note[] | undefined,
  builder: MessageBuilder,
): Promise<MessageMetadata | undefined> {
  const call = await recognizeAnalysis(turn, notes);
  if (!call) return undefined;
  const { toolName, input } = call;
  const toolCallId = generateId();
  builder.startStep();
  builder.startCall({ toolCallId, toolName, input });
  const analysis = await call.run();
  await reauthorizeActor(turn.actor);
  const output = toAnalysisOutput(analysis);
  builder.setOutput(toolCallId, output);
  builder.appendCalls("run_select", analysis.results);
  builder.startStep();
  builder.appendText([...analysis.findings, output.scope].filter(Boolean).join("\n\n"));
  return { status: analysis.isDeclined ? "declined" : "answered", choices: analysis.choices };
}
