import pLimit from "p-limit";
import type { SemanticQuery } from "@/core/semantic/semantic-query";
import { listModelAssumptions } from "@/lib/planner/languages/en/assumptions";
import { reportError } from "@/lib/platform/log";
import { attachNotices, checkRows, compileSemanticQuery, selectSemanticRows } from "@/lib/sources/checked-select";
import type { AnalysisContext, TitledResult } from "./analysis";

/** Half of the default number of runners, so that one analysis does not block other users' queries. */
const maxConcurrency = 4;

/** `isChecked` also runs the result checks, whose findings about a table need to appear only once. */
export async function runSemanticQuery(
  context: AnalysisContext,
  query: SemanticQuery,
  { title = "", isChecked = false } = {},
): Promise<TitledResult> {
  const compiled = await compileSemanticQuery(context, query, context);
  const { sql } = compiled;
  const rows = await selectSemanticRows(context, compiled);
  return { input: { sql, title }, output: isChecked ? attachNotices(rows, await checkRows(context, sql, rows)) : rows };
}

export interface Outcomes<Item, Value> {
  values: Value[];
  failures: { item: Item; message: string }[];
}

/** Runs `task` for each item with bounded concurrency. One task's failure does not stop the others. */
export async function runTasks<Item, Value>(
  { signal }: AnalysisContext,
  items: Item[],
  task: (item: Item) => Promise<Value>,
): Promise<Outcomes<Item, Value>> {
  const limit = pLimit(maxConcurrency);
  const outcomes = await Promise.allSettled(items.map((item) => limit(task, item)));
  signal.throwIfAborted();
  return {
    values: outcomes.flatMap((outcome) => (outcome.status === "fulfilled" ? [outcome.value] : [])),
    failures: outcomes.flatMap((outcome, index) =>
      outcome.status === "rejected" ? { item: items[index] as Item, message: reportError(outcome.reason).message } : [],
    ),
  };
}

/** Keeps each notice on the first result that has it. */
export function removeRepeatedNotices(results: TitledResult[]): TitledResult[] {
  return results.map(({ input, output }, index) => {
    const previousNotices = results.slice(0, index).flatMap((result) => result.output.notices ?? []);
    return {
      input,
      output: { ...output, notices: output.notices?.filter((notice) => !previousNotices.includes(notice)) },
    };
  });
}

/** The routine inferences that any of `results` depends on. */
export function listAssumptions(results: TitledResult[]): string[] {
  return [...new Set(results.flatMap(({ output }) => listModelAssumptions(output)))];
}
