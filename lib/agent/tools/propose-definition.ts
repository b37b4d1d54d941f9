import { z } from "zod";
import type { Definition } from "@/core/semantic/definitions/definition";
import { getDefinitionKey } from "@/core/semantic/definitions/definition-key";
import { callTool } from "@/lib/mcp";
import type { ChatTools } from "@/lib/threads/chat-message";
import { type ChatTool, type ChatToolUpdate, toInputSchema } from "./chat-tool";

const inputSchema = z.object({
  name: z.string().describe("The person's term."),
  table: z.string().optional(),
  formula: z.string().optional().describe("For a metric, such as sum(quantity * unit_price)."),
  column: z.string().optional().describe("For another name of this column, or of its value."),
  value: z.string().optional(),
});

export const proposeDefinitionTool: ChatTool<ChatTools["propose_definition"]["input"]> = {
  description: "Propose to save what a term means, when the person asks you to remember it. They confirm it.",
  input: toInputSchema(inputSchema),
  async *run({ name, table, formula, column, value }, { actor, source, signal }): AsyncIterable<ChatToolUpdate> {
    const database = source?.id;
    const proposed: Definition = formula
      ? { type: "metric", name, table, formula }
      : { type: "synonym", name, table, column, value };
    const [{ definition }, { definitions }] = await Promise.all([
      callTool(actor, "check_definition", { database, definition: proposed }, { signal }),
      callTool(actor, "list_definitions", { database }, { signal }),
    ]);
    const saved = definitions.find((entry) => getDefinitionKey(entry.definition) === getDefinitionKey(definition));
    yield { output: { definition, previous: saved?.definition } };
  },
};
