import { join } from "node:path";
import { mean, range } from "d3-array";
import { TestApp } from "@/e2e/app";
import { cacheDirectory } from "../harness/cache";
import { measureElapsedMs } from "../harness/measure";
import type { BenchmarkContext } from "../harness/suite";
import { lastDay, prepareTicketsDatabase } from "../search/tickets-database";

const rowCount = 2_000_000;
const target = "Mean under 60 ms";

// Each query is first run uncached, so the two lists share no words.
const plainSearches = [
  "加载慢",
  "slow to load",
  "轴承异响",
  "password reset",
  "invoice",
  "oil leak",
  "数据导出",
  "refund delayed",
];
const filteredSearches = [
  "温度超限",
  "bearing noise",
  "登录失败",
  "temperature limit",
  "白屏",
  "wrong amount",
  "network drops",
  "报表",
];

const getDateDaysAgo = (days: number): string =>
  new Date(Date.parse(lastDay) - days * 86_400_000).toISOString().slice(0, 10);

function buildWeekFilters(round: number): object[] {
  return [
    { field: "created_at", op: "between", value: [getDateDaysAgo(round * 7 + 6), getDateDaysAgo(round * 7)] },
    { field: "severity", op: "eq", value: "medium" },
  ];
}

export default async function runContextSuite(bench: BenchmarkContext): Promise<void> {
  // The index is kept between runs, since this suite does not time its build.
  const dataDir = join(cacheDirectory, `tickets-${rowCount}-data`);
  const app = await TestApp.start({
    files: [await prepareTicketsDatabase(rowCount)],
    dataDir,
    env: { ASKLITE_INDEX_WAIT_MS: "3600000" },
  });
  bench.onEnd(() => app.close());
  const sendContextQuery = async (
    intent: string,
    retrieval_params: object,
    response_constraints = {},
  ): Promise<void> => {
    const body = { intent, context_schema: { table: "tickets" }, retrieval_params, response_constraints };
    const { error } = await app.post<{ error?: { message: string } }>("/api/context", body);
    if (error) throw new Error(error.message);
  };
  await sendContextQuery("SEARCH", { query_text: "dashboard" });
  if (bench.prepareOnly) return;

  const measure = async <Item>(
    work: string,
    items: Item[],
    run: (item: Item, round: number) => unknown,
    targetText?: string,
  ): Promise<void> => {
    const durations: number[] = [];
    for (const [round, item] of items.entries()) durations.push(await measureElapsedMs(() => run(item, round)));
    bench.report.add({
      work: `${work}, 2,000,000 rows, HTTP, mean`,
      unit: "ms",
      measurements: { asklite: mean(durations) ?? 0 },
      target: targetText,
    });
  };
  const search = (query_text: string): unknown => sendContextQuery("SEARCH", { query_text });
  await measure(
    "FILTER on an indexed date",
    range(40),
    (round) => sendContextQuery("FILTER", { filter_conditions: buildWeekFilters(round) }),
    target,
  );
  await measure("SEARCH, words not asked before", plainSearches, search, target);
  await measure("SEARCH, words asked before", plainSearches, search, target);
  const searchWithinWeek = (query_text: string, round: number): unknown =>
    sendContextQuery("SEARCH", { query_text, filter_conditions: buildWeekFilters(round) });
  await measure("SEARCH within one week and severity", filteredSearches, searchWithinWeek, target);
  await measure("The same with a count of all matches", filteredSearches, (query_text, round) =>
    sendContextQuery("SEARCH", { query_text, filter_conditions: buildWeekFilters(round + 8) }, { count: true }),
  );
}
