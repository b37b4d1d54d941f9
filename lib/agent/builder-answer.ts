import type { SemanticQuery } from "@/core/semantic/semantic-query";
import { describePlainResult } from "@/lib/planner/languages/en/sentence";
import { attachNotices, checkRows, compileSemanticQuery, selectSemanticRows } from "@/lib/sources/checked-select";
import { getCalendar } from "./current-date";
import type { MessageBuilder } from "./message-builder";
import type { Turn } from "./turn";

/** Answers with a query from the query builder. No model is called. */
export async function runBuilderQuery(turn: Turn, query: SemanticQuery, builder: MessageBuilder): Promise<void> {
  const compiled = await compileSemanticQuery(turn, query, getCalendar(turn.timeZone));
  const { sql } = compiled;
  const selected = await selectSemanticRows(turn, compiled);
  const rows = attachNotices(selected, await checkRows(turn, sql, selected));
  builder.addCall("run_select", { sql }, rows);
  builder.startStep();
  builder.appendText(describePlainResult(rows));
}
