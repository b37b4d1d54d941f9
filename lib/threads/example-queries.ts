import { tokenizeSql } from "@/core/sql/sql-tokens";
import type { ChatMessage } from "./chat-message";
import { findFinalResultStep, getToolRows, getVisibleSteps, isDataCheck, listCurrentSteps } from "./message-parts";

export interface TitledQuery {
  sql: string;
  title?: string;
}

/** The SQL that "Mark as correct" saves: every query that the answer rests on. Undefined if it rests on a search. */
export function getExampleSql(message: ChatMessage): string | undefined {
  if (findFinalResultStep(message)?.type !== "tool-run_select") return undefined;
  // A replay would repeat the titles, whose counts describe the data as it was.
  if (isDataCheck(message)) return undefined;
  const visibleSteps = getVisibleSteps(message);
  const queries = listCurrentSteps(message).flatMap((step): TitledQuery[] => {
    const result = getToolRows(step);
    if (step.type !== "tool-run_select" || step.state !== "output-available" || !result) return [];
    // A later query is assumed to repair one that had a finding or no rows.
    const isRepaired = result.rows.length === 0 || result.notices?.some((notice) => notice !== result.tie);
    return isRepaired && !visibleSteps.includes(step) ? [] : [step.input];
  });
  return formatExampleSql(queries);
}

/** Several queries are stored as one script, each under its title as a comment. */
export function formatExampleSql(queries: TitledQuery[]): string | undefined {
  if (queries.length <= 1) return queries[0]?.sql.trim();
  const statements = queries.map(({ sql, title }) => {
    const end = tokenizeSql(sql).findLast(({ text }) => text !== ";")?.end;
    const heading = title?.trim() ? `-- ${title.trim().replace(/\s+/g, " ")}\n` : "";
    return `${heading}${sql.slice(0, end).trim()};`;
  });
  return statements.join("\n\n");
}

export function parseExampleSql(script: string): TitledQuery[] {
  const ends = tokenizeSql(script)
    .filter(({ text, end }) => text === ";" && /^[ \t]*(\r?\n|$)/.test(script.slice(end, end + 80)))
    .map(({ end }) => end);
  const statements = [0, ...ends]
    .map((start, index) => script.slice(start, ends[index]).trim())
    .filter((statement) => tokenizeSql(statement).some(({ text }) => text !== ";"));
  if (statements.length <= 1) return [{ sql: script }];
  return statements.map((statement) => {
    const [heading = "", title] = /^-- *(.*)\r?\n/.exec(statement) ?? [];
    return { sql: statement.slice(heading.length).replace(/;$/, ""), ...(title && { title }) };
  });
}
