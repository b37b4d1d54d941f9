import { randomInt } from "node:crypto";
import { isStepCount, streamText, tool } from "ai";
import { z } from "zod";
import { AskliteError } from "@/core/contract/errors";
import { createRemoteModel } from "./create";
import { createModelError, translateProviderError } from "./errors";
import { getIdleTimeoutMs } from "./fetch";
import { type FinishDetails, findFinishError } from "./finish-errors";
import type { RemoteModel } from "./providers";

export interface ConnectionTestResult {
  elapsedMs: number;
  /** The reply contains the tool's result. */
  hasUsedResult: boolean;
}

const maxModelCalls = 3;

/** Runs one tool call and its answer, with no user data. Throws the errors that a question would. */
export async function testConnection(choice: RemoteModel): Promise<ConnectionTestResult> {
  const startedAt = performance.now();
  const code = String(randomInt(100, 1_000));
  const timeoutMs = getIdleTimeoutMs(choice);
  const { stream } = streamText({
    model: createRemoteModel(choice),
    instructions: "You answer questions about a database by calling run_select. Answer in one sentence.",
    prompt: "Run SELECT code FROM connection_test, and tell me the code.",
    tools: {
      run_select: tool({
        description: "Run one SQL query.",
        inputSchema: z.object({ sql: z.string() }),
        execute: () => `1 row.\ncode\n${code}`,
      }),
    },
    stopWhen: isStepCount(maxModelCalls),
    timeout: timeoutMs,
    onError: () => {},
  });
  let hasCalledTool = false;
  let finish: FinishDetails = { reason: "other", text: "" };
  try {
    for await (const part of stream) {
      if (part.type === "error") throw part.error;
      if (part.type === "abort")
        throw new AskliteError("timeout", `The test did not finish in ${timeoutMs / 1_000} s.`);
      if (part.type === "start-step") finish = { reason: "other", text: "" };
      if (part.type === "text-delta") finish.text += part.text;
      if (part.type === "tool-result") hasCalledTool = true;
      if (part.type === "finish-step") {
        finish = {
          ...finish,
          reason: part.finishReason,
          rawReason: part.rawFinishReason,
          providerMetadata: part.providerMetadata,
        };
      }
    }
  } catch (error) {
    throw translateProviderError(error, choice);
  }
  const hint = "Choose a model that supports tool calls, and check that its server has them enabled.";
  if (finish.reason === "tool-calls") {
    throw createModelError(`${choice.model} made ${maxModelCalls} tool calls and gave no answer.`, hint);
  }
  const finishError = findFinishError(finish);
  if (finishError) throw finishError;
  if (!hasCalledTool) throw createModelError(`${choice.model} replied, but did not call the tool.`, hint);
  return { elapsedMs: Math.round(performance.now() - startedAt), hasUsedResult: finish.text.includes(code) };
}
