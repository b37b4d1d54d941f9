import { z } from "zod";
import {
  type FlatQuery,
  type FlatSearch,
  flatQuerySchema,
  flatSearchSchema,
  toSearchInput,
  toStructuredQuery,
} from "@/core/contract/flat-queries";
import { toolSpecs } from "@/core/contract/tools";
import { callTool, callToolWithText } from "@/lib/mcp";
import { type ChatTool, type ChatToolUpdate, toInputSchema } from "./chat-tool";

export const listTablesTool: ChatTool<object> = {
  description: toolSpecs.list_tables.description,
  input: toInputSchema(z.object({})),
  async *run(_input, { actor, source, signal }): AsyncIterable<ChatToolUpdate> {
    yield await callToolWithText(actor, "list_tables", { database: source?.id }, { signal });
  },
};

export const describeTableTool: ChatTool<{ table: string }> = {
  description: "Show the columns, joins and sample values of a table that the schema leaves out.",
  input: toInputSchema(z.object({ table: z.string() })),
  async *run({ table }, { actor, source, signal }): AsyncIterable<ChatToolUpdate> {
    yield await callToolWithText(actor, "describe_table", { database: source?.id, table }, { signal });
  },
};

export const searchTool: ChatTool<FlatSearch> = {
  description: `${toolSpecs.search.description} Not for totals or averages.`,
  input: toInputSchema(flatSearchSchema),
  async *run(input, { actor, source, signal }): AsyncIterable<ChatToolUpdate> {
    yield await callToolWithText(actor, "search", toSearchInput(input, source?.id), { signal });
  },
};

export const contextQueryTool: ChatTool<FlatQuery> = {
  description: toolSpecs.context_query.description,
  input: toInputSchema(flatQuerySchema),
  async *run(input, { actor, source, signal }): AsyncIterable<ChatToolUpdate> {
    yield { output: await callTool(actor, "context_query", toStructuredQuery(input, source?.id), { signal }) };
  },
};
