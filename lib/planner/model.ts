import { setImmediate } from "node:timers/promises";
import { generateId, type LanguageModel, simulateStreamingMiddleware, wrapLanguageModel } from "ai";
import { AskliteError, type ErrorBody } from "@/core/contract/errors";
import type { SemanticQuery } from "@/core/semantic/semantic-query";
import type { PlannerAction, PlannerReply } from "./action";
import { decideInSteps } from "./decide";
import type { PlannerInput } from "./exchange";

type Model = Extract<LanguageModel, { specificationVersion: "v4" }>;
type Generated = Awaited<ReturnType<Model["doGenerate"]>>;

/** Returns the SQL for `query`, in the dialect of the question's source. */
type QueryCompiler = (query: SemanticQuery) => Promise<string>;

const zeroUsage = {
  usage: {
    inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
    outputTokens: { total: 0, text: 0, reasoning: 0 },
  },
  warnings: [],
};

function createFinalResponse({ text, ...output }: PlannerReply): Generated {
  // The SDK checks that metadata is JSON, which has no undefined.
  const providerMetadata = { builtin: JSON.parse(JSON.stringify(output)) };
  const finishReason = { unified: "stop", raw: undefined } as const;
  return { ...zeroUsage, content: [{ type: "text", text }], finishReason, providerMetadata };
}

async function generateResponse(
  action: PlannerAction,
  toolOutput: unknown,
  compileQuery: QueryCompiler,
): Promise<Generated> {
  if (!("tool" in action)) return createFinalResponse(action);
  if (toolOutput === undefined) {
    const sql = action.query && (await compileQuery(action.query));
    const input = sql ? { ...action.input, sql: action.embedSql?.(sql) ?? sql } : action.input;
    const call = { toolCallId: generateId(), toolName: action.tool, input: JSON.stringify(input) };
    return {
      ...zeroUsage,
      content: [{ type: "tool-call", ...call }],
      finishReason: { unified: "tool-calls", raw: undefined },
    };
  }
  const { error } = toolOutput as { error?: ErrorBody | string };
  // The planner has no second query to try, so the question fails with the tool's own message.
  if (typeof error === "object") throw new AskliteError(error.code, error.message, error.hint);
  return createFinalResponse(action.reply(toolOutput));
}

export async function decideWithoutBlocking(input: PlannerInput): Promise<PlannerAction> {
  const steps = decideInSteps(input);
  for (let step = steps.next(); ; step = steps.next()) {
    if (step.done) return step.value;
    await setImmediate();
  }
}

/** The built-in planner as a language model, for one question. It reads the tool's output from `providerOptions.builtin`. */
export function createBuiltinModel(input: PlannerInput, compileQuery: QueryCompiler): Model {
  let action: PlannerAction | undefined;
  const model: Model = {
    specificationVersion: "v4",
    provider: "builtin",
    modelId: "builtin",
    supportedUrls: {},
    async doGenerate({ providerOptions }): Promise<Generated> {
      action ??= await decideWithoutBlocking(input);
      return generateResponse(action, providerOptions?.builtin?.toolOutput, compileQuery);
    },
    doStream: () => Promise.reject(new Error("The middleware streams what doGenerate gives.")),
  };
  return wrapLanguageModel({ model, middleware: simulateStreamingMiddleware() });
}
