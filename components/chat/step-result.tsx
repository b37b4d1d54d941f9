import { memo, type ReactNode, use, useEffect, useMemo, useState } from "react";
import type { DrillDownHost } from "@/components/result/drill-down-host";
import type { PinnableQuery } from "@/components/result/pin-button";
import { ResultCard } from "@/components/result/result-card";
import { SearchHits } from "@/components/search/search-hits";
import { showToast } from "@/components/ui/toast";
import { truncateText } from "@/core/text/format-text";
import type { ChartHint, ChartSpec } from "@/lib/results/chart/spec";
import type { ChatMessage, ToolPart } from "@/lib/threads/chat-message";
import { getSql, getStepTitle, getToolRows, isRunning } from "@/lib/threads/message-parts";
import { ThreadContext } from "./thread-context";

// Memoized because the parent answer re-renders for every streamed token.
const MemoizedResultCard = memo(ResultCard);

export interface StepProps {
  part: ToolPart;
  answer: ChatMessage;
  question: string;
  isSqlFolded?: boolean;
}

/**
 * Saves the user's chart selection in the thread. Deferred until the answer finishes, because it is stored only then.
 */
function useSavedChart({ part: { toolCallId }, answer }: StepProps): (chart: ChartSpec) => void {
  const conversation = use(ThreadContext)?.conversation;
  const [chart, setSelectedChart] = useState<ChartSpec>();
  const messageId = isRunning(answer) ? undefined : answer.id;

  useEffect(() => {
    if (!chart || !conversation || !messageId) return;
    void conversation.saveChart(messageId, toolCallId, chart).then((error) => {
      if (error) showToast(`The chart was not saved. ${error.message}`, { tone: "danger" });
    });
  }, [chart, conversation, messageId, toolCallId]);

  return setSelectedChart;
}

function getSearchedTable({ input }: ToolPart): string | undefined {
  const { table, intent } = (input ?? {}) as Record<string, unknown>;
  return table && intent !== "SEARCH_ACROSS" ? String(table) : undefined;
}

function getPinnableQuery(part: ToolPart, database: string | undefined): PinnableQuery | undefined {
  if (!database || part.state !== "output-available") return undefined;
  if (part.type === "tool-run_select") {
    const { semantic, template } = "rows" in part.output ? part.output : { semantic: undefined, template: undefined };
    return { database, query: semantic ? { semantic: semantic.query } : { sql: template?.sql ?? part.input.sql } };
  }
  if (part.type === "tool-search") return { database, query: { search: part.input } };
  return part.type === "tool-context_query" ? { database, query: { form: part.input } } : undefined;
}

/** In a thread, a drill-down is a new turn. */
function useDrillDown(): DrillDownHost | undefined {
  const { database, ask, runSql } = use(ThreadContext) ?? {};
  return useMemo(() => {
    if (!database || !ask || !runSql) return undefined;
    const showSql = async (sql: string): Promise<void> => {
      const error = await runSql(sql);
      if (error) showToast(error.message, { tone: "danger" });
    };
    return { database, onQuery: (query, title) => ask(truncateText(title, 200), undefined, query), onSql: showSql };
  }, [database, ask, runSql]);
}

export function StepResult(props: StepProps): ReactNode {
  const { part, answer, question } = props;
  const thread = use(ThreadContext);
  const saveChart = useSavedChart(props);
  const drillDown = useDrillDown();
  const rows = getToolRows(part);
  const sourceId = thread?.sourceId;
  const pinnable = useMemo(() => getPinnableQuery(part, sourceId), [part, sourceId]);
  const commonProps = {
    title: getStepTitle(part) ?? question,
    pinnable,
    chart: answer.metadata?.charts?.[part.toolCallId],
    onChartChange: saveChart,
  };
  if (part.output && "results" in part.output) {
    return (
      <SearchHits
        output={part.output}
        table={getSearchedTable(part)}
        query={part.type === "tool-search" ? part.input?.query : undefined}
        {...commonProps}
      />
    );
  }
  if (!rows) return null;
  return (
    <MemoizedResultCard
      result={rows}
      sql={getSql(part)}
      editorId={`${answer.id}:${part.toolCallId}`}
      isSqlFolded={props.isSqlFolded}
      database={thread?.database}
      {...commonProps}
      chartHint={part.type === "tool-run_select" ? (part.input as ChartHint) : undefined}
      drillDown={drillDown}
      onRunSql={thread?.runSql}
    />
  );
}
