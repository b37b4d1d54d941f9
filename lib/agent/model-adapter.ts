import type { LanguageModel, ModelMessage, PrepareStepResult, ToolSet } from "ai";
import type { FinishDetails } from "@/lib/models/finish-errors";
import type { MessageMetadata } from "@/lib/threads/chat-message";
import type { ChatToolOutput } from "@/lib/threads/summarize-output";
import type { AccessMode } from "./tools/tool-executor";

export type ModelCallOptions = PrepareStepResult<ToolSet>;

/** What differs between a language model and the built-in planner. They share the loop and the tools. */
export interface ModelAdapter {
  model: LanguageModel;
  access: AccessMode;
  /** The model runs at a provider, and reads masked tool results as text. */
  isRemote?: boolean;
  messages: ModelMessage[];
  /** The schema, the notes and the date in the system prompt. */
  contextText?: string;
  prepareCall(state: { isLast: boolean; lastOutput?: ChatToolOutput }): ModelCallOptions;
  /** Returns the message metadata for the last call. Throws if that call failed. */
  getFinalMetadata(finish: FinishDetails): MessageMetadata;
  translateError(error: unknown): unknown;
}
