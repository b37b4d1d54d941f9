import { getToolName } from "ai";
import { isWrite, tokenizeSql, unquoteToken } from "@/core/sql/sql-tokens";
import type { QueryContext } from "@/lib/sources/checked-select";
import type { ChatMessage, ToolPart } from "@/lib/threads/chat-message";
import { getSql, isToolPart } from "@/lib/threads/message-parts";
import type { ChatToolOutput } from "@/lib/threads/summarize-output";
import { maskForProvider } from "./mask";

type Part = ChatMessage["parts"][number];

const maskedAnswer = "(This answer may quote a secret column, so only the person sees it.)";

/** A stored answer with masked digests in place of its results. Each statement is traced against the current schema. */
export async function maskAnswer(context: QueryContext, message: ChatMessage): Promise<ChatMessage> {
  let mayQuoteSecret = false;
  const parts: Part[] = [];
  for (const part of message.parts) {
    if (part.type === "text" && part.text.trim()) {
      // The planner, and a model in an earlier version, wrote their text from unmasked rows.
      const text = mayQuoteSecret ? maskedAnswer : (await maskForProvider(context, part.text)).text;
      parts.push({ ...part, text, html: undefined });
    } else if (isToolPart(part) && part.state === "output-available") {
      const output: ChatToolOutput = part.output;
      const exchange = { toolName: getToolName(part), input: part.input, output, isStored: true };
      const { text, secretColumns } = await maskForProvider(context, exchange);
      mayQuoteSecret ||= secretColumns ? secretColumns.length > 0 : !("error" in output);
      const sql = message.metadata?.model === "editor" ? getSql(part) : undefined;
      const input = sql ? { sql: (await maskForProvider(context, maskLiterals(sql, secretColumns))).text } : part.input;
      // The AI SDK sends a string output unchanged.
      parts.push({ ...part, input, output: text } as unknown as ToolPart);
    } else {
      parts.push(part);
    }
  }
  return { ...message, parts };
}

/** A user's own SQL can hold a secret as a literal: `UPDATE users SET pin = 1234`. */
function maskLiterals(sql: string, secretColumns?: string[]): string {
  if (secretColumns?.length === 0) return sql;
  const tokens = tokenizeSql(sql);
  const words = new Set(tokens.map((token) => unquoteToken(token).toLowerCase()));
  if (secretColumns && !isWrite(sql) && !secretColumns.some((name) => words.has(name.toLowerCase()))) return sql;
  return tokens
    .filter(({ kind }) => kind === "string" || kind === "number" || kind === "blob")
    .reduceRight((text, { start, end }) => `${text.slice(0, start)}?${text.slice(end)}`, sql);
}
