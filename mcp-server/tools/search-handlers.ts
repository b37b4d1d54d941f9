import { toErrorBody } from "@/core/contract/errors";
import { intents, type StructuredQuery, structuredQuerySchema } from "@/core/contract/structured-query";
import { type Results, searchTools } from "@/core/contract/tools/search";
import { executeStructuredQuery } from "../structured-query/execute-query";
import { convertSearchToQuery, excludeSecretFields, rewriteErrorFieldPath } from "../structured-query/flat-search";
import { parseRequest } from "../structured-query/plan/parse-request";
import { resolveQuerySources } from "../structured-query/query-sources";
import { getRequestLog, type RequestLogEntry } from "../structured-query/request-log";
import { formatResults } from "../structured-query/results-text";
import type { ToolContext } from "./context";
import type { ToolHandlers } from "./handlers";
import { createToolResult, type ToolResult } from "./tool-result";

export const handlers: ToolHandlers<typeof searchTools> = {
  search: (input, context) =>
    handleQuery("search", context, () => convertSearchToQuery(parseRequest(searchTools.search.input, input))),

  context_query: (input, context) => {
    const intent = intents.find((candidate) => candidate === input.intent);
    return handleQuery("context_query", context, () => parseRequest(structuredQuerySchema, input), intent);
  },
};

/** Runs a request and logs it, including on failure. */
async function handleQuery(
  tool: keyof typeof searchTools,
  context: ToolContext,
  parse: () => StructuredQuery,
  intent?: string,
): Promise<ToolResult<Results>> {
  const started = performance.now();
  const entry: RequestLogEntry = {
    at: Date.now(),
    actor: context.caller.actor,
    tool,
    intent,
    elapsedMs: 0,
    sources: [],
  };
  let { sources } = context;
  try {
    let query = parse();
    entry.intent = query.intent;
    sources = await resolveQuerySources(query, context);
    const [first, second] = sources;
    entry.subject = first && !second ? [first.id, query.context_schema.table].filter(Boolean).join(".") : "All sources";
    if (tool === "search") query = await excludeSecretFields(query, sources, context);
    const resultsWithPassages = await executeStructuredQuery(query, sources, context);
    const { passageTexts, passages, ...results } = resultsWithPassages;
    entry.results = results.results.length;
    // Only the chat links to passages.
    const isChat = context.services.launch.forApp && !context.caller.remote;
    const text = context.caller.dataOnly ? "" : formatResults(resultsWithPassages);
    return createToolResult(isChat ? { ...results, passages } : results, text);
  } catch (cause) {
    const error = tool === "search" ? rewriteErrorFieldPath(cause) : cause;
    ({ code: entry.code, message: entry.reason } = toErrorBody(error));
    throw error;
  } finally {
    const elapsedMs = performance.now() - started;
    getRequestLog(context.dataDir).add({ ...entry, elapsedMs, sources: sources.map(({ key }) => key) });
  }
}
