import { type JSONSchema7, jsonSchema, type Schema } from "ai";
import { z } from "zod";
import type { Finding } from "@/core/contract/findings";
import type { TitledResult } from "@/lib/analyses/analysis";
import type { ChatToolOutput } from "@/lib/threads/summarize-output";
import type { Turn } from "../turn";

export interface ChatToolUpdate {
  /** What the page shows. */
  output: ChatToolOutput;
  /** Text sent to the model. Defaults to the summary of `output`. */
  text?: string;
  findings?: Finding[];
  /** An analysis's results, which `text` describes. */
  results?: TitledResult[];
}

/** An MCP tool with a flat input schema, restricted to the thread's source. Each update replaces the previous one. */
export interface ChatTool<Input> {
  description: string;
  input: Schema<Input>;
  run(input: Input, turn: Turn): AsyncIterable<ChatToolUpdate>;
}

/** Every model call carries each tool's schema, and the AI SDK's own form of it is a sixth longer. */
export function toInputSchema<Input>(schema: z.ZodType<Input>, validator = schema): Schema<Input> {
  return jsonSchema(z.toJSONSchema(schema, { io: "input", target: "openapi-3.0" }) as JSONSchema7, {
    validate: (value) => {
      const { success, data, error } = validator.safeParse(value);
      return success ? { success, value: data } : { success, error: new Error(z.prettifyError(error)) };
    },
  });
}
