import type { Knowledge } from "@/lib/knowledge/retrieve-knowledge";
import { callTool } from "@/lib/mcp";
import { describeCurrentDate } from "./current-date";
import { getSystemInstructions } from "./instructions";
import { maskForProvider } from "./mask";
import type { AccessMode } from "./tools/tool-executor";
import type { Turn } from "./turn";

export interface SystemPrompt {
  /** The same for every question about one source, so it goes first, where a provider can cache it. */
  stable: string;
  varying: string;
  /** Both parts without the instructions. */
  contextText: string;
}

export async function buildPrompt(turn: Turn, access: AccessMode, knowledge?: Knowledge): Promise<SystemPrompt> {
  const date = describeCurrentDate(turn.timeZone);
  const { actor, source, question, signal } = turn;
  if (source?.kind !== "database") {
    const scope = source
      ? `the documents in ${JSON.stringify(source.name)}`
      : "all of the person's tables and documents";
    return {
      stable: `${getSystemInstructions(access)}\n\nYou search ${scope}. Call search with no table.`,
      varying: date,
      contextText: date,
    };
  }
  const request = { database: source.id, question, focus: joinSections(getRecentSql(turn), knowledge?.focus) };
  const schema = await callTool(actor, "schema_prompt", request, { signal });
  const stable = await maskForProvider(turn, joinSections(`Schema\n${schema.stable}`, knowledge?.stable));
  const varying = await maskForProvider(turn, joinSections(schema.relevant, knowledge?.relevant));
  return {
    stable: joinSections(getSystemInstructions(access, source.dialect), stable.text),
    varying: joinSections(varying.text, date),
    contextText: joinSections(stable.text, varying.text, date),
  };
}

/** A follow-up such as "only 1995" names no table, so the last queries say which ones matter. */
function getRecentSql({ previousMessages }: Turn): string {
  const parts = previousMessages.slice(-4).flatMap((message) => message.parts);
  return parts.map((part) => (part.type === "tool-run_select" ? (part.input?.sql ?? "") : "")).join(" ");
}

function joinSections(...texts: (string | undefined)[]): string {
  return texts.filter(Boolean).join("\n\n");
}
