import { createIncompleteFinding, type Finding } from "@/core/contract/findings";
import { type Rows, summarizeForChecks } from "@/core/contract/rows";
import type { Source } from "@/core/contract/sources";
import type { ColumnInfo } from "@/core/contract/value-format";
import type { UserCalendar } from "@/core/semantic/lowering-context";
import type { SemanticQuery } from "@/core/semantic/semantic-query";
import type { Actor } from "@/lib/auth/actor";
import { callTool } from "@/lib/mcp";
import type { CheckedRows, SemanticResult } from "@/lib/threads/chat-message";

export interface QueryContext {
  actor: Actor;
  source?: Source;
  signal?: AbortSignal;
}

export interface CompiledSemanticQuery {
  sql: string;
  semantic: SemanticResult;
  columnInfo: ColumnInfo[];
}

export async function compileSemanticQuery(
  { actor, source, signal }: QueryContext,
  query: SemanticQuery,
  { timeZone, today }: UserCalendar,
): Promise<CompiledSemanticQuery> {
  const args = { database: source?.id, query, timeZone, today };
  const { sql, columnInfo, ...description } = await callTool(actor, "compile_query", args, { signal });
  return { sql, semantic: { query, ...description }, columnInfo };
}

/** Returns the rows with their semantic query, and with its warnings as notices. */
export async function selectSemanticRows(
  context: QueryContext,
  { sql, semantic, columnInfo }: CompiledSemanticQuery,
): Promise<CheckedRows> {
  const warnings = semantic.assumptions.filter(({ isWarning }) => isWarning).map(({ message }) => message);
  const rows = await selectRows(context, sql);
  return { ...rows, semantic, columnInfo, ...(warnings.length > 0 && { notices: [...new Set(warnings)] }) };
}

/** For SQL that no model wrote, where nothing is streamed. */
export async function runCheckedSelect(context: QueryContext, sql: string): Promise<CheckedRows> {
  const rows = await selectRows(context, sql);
  const [described, findings] = await Promise.all([
    attachColumnInfo(context, sql, rows),
    checkRows(context, sql, rows),
  ]);
  return attachNotices(described, findings);
}

export async function selectRows({ actor, source, signal }: QueryContext, sql: string): Promise<CheckedRows> {
  const readAt = Date.now();
  return { ...(await callTool(actor, "run_select", { database: source?.id, sql }, { signal })), readAt };
}

/** Adds the formats of the columns that can be traced to the semantic model. On failure no column counts as additive. */
export async function attachColumnInfo(
  { actor, source, signal }: QueryContext,
  sql: string,
  rows: Rows,
): Promise<CheckedRows> {
  const args = { database: source?.id, sql, names: rows.columns.map(({ name }) => name) };
  return {
    ...rows,
    ...(await callTool(actor, "describe_columns", args, { signal }).catch(() => ({ columnInfo: [] }))),
  };
}

export async function checkRows({ actor, source, signal }: QueryContext, sql: string, rows: Rows): Promise<Finding[]> {
  const args = { database: source?.id, sql, ...summarizeForChecks(rows) };
  // A failed check must not fail the query.
  const checked = await callTool(actor, "check_result", args, { signal }).catch(() => undefined);
  return checked?.findings ?? (signal?.aborted ? [] : [createIncompleteFinding("The checks could not run")]);
}

export function attachNotices(rows: CheckedRows, findings: Finding[]): CheckedRows {
  if (findings.length === 0) return rows;
  const tie = findings.find(({ kind }) => kind === "tie")?.message;
  return { ...rows, notices: [...new Set([...(rows.notices ?? []), ...findings.map(({ message }) => message)])], tie };
}
