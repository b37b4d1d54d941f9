import type { DatabaseJobContext } from "../../connectors/job-context";
import {
  type FreshnessRequirement,
  type OpenSearchIndex,
  type SearchAttempt,
  withSearchIndexes,
} from "../../search/index/open-index";
import { computeClauseWeights } from "../../search/rank/bm25";
import { Ranker } from "../../search/rank/ranker";
import { createMatchFinder } from "../../search/text/find-matches";
import { createSnippetBuilder } from "../../search/text/make-snippet";
import { parseSearchQuery } from "../../search/text/parse-query";
import { selectQuote } from "../../search/text/select-quote";
import type { CrossSourcePlan } from "../plan/plan-across";
import type { ResultsWithPassages } from "../results-text";
import { roundScore, TableMatches } from "./matches";
import { StatementReader, toRecord } from "./select";

export function searchAcross(
  input: { plan: CrossSourcePlan; freshness: FreshnessRequirement },
  job: DatabaseJobContext,
): Promise<SearchAttempt<ResultsWithPassages>> {
  const { plan, freshness } = input;
  const targets = plan.tables.map(({ target }) => target);
  return withSearchIndexes(targets, freshness, job, (indexes) => mergeResults(indexes, plan, job));
}

async function mergeResults(
  indexes: OpenSearchIndex[],
  { tables, search, page, fields }: CrossSourcePlan,
  job: DatabaseJobContext,
): Promise<ResultsWithPassages> {
  const reader = new StatementReader(job);
  const query = parseSearchQuery(search.text, search.match, search.synonyms);
  const readers = indexes.map((index) => index.reader);
  const clauses = computeClauseWeights(readers, query, search.tuning);
  const maxTotalScore = clauses.reduce((total, { maxScore }) => total + maxScore, 0);

  const end = page.offset + page.limit;
  const tableResults = await Array.fromAsync(tables, async (table, tableIndex) => {
    const index = indexes[tableIndex] as OpenSearchIndex;
    const ranker = new Ranker({ reader: index.reader, weights: table.weights }, query, clauses, search.tuning);
    const matches = new TableMatches(index, ranker, table, reader);
    return { table, matches, ...(await matches.readPage({ ...page, offset: 0, limit: end })) };
  });
  const merged = tableResults.flatMap(({ table, matches, rows }) => rows.map((row) => ({ table, matches, ...row })));
  merged.sort((first, second) => second.score - first.score);

  const buildSnippet = createSnippetBuilder(query);
  const pageRows = await Array.fromAsync(merged.slice(page.offset, end), async (row) => {
    const { position, ...record } = toRecord(row.table.statement.names, row.cells);
    return { ...row, record, position: Number(position), texts: (await row.matches.readTexts([row.key])).flat() };
  });
  const results = pageRows.map(({ table, texts, record, score }) => {
    const hit = {
      source: table.target.label,
      ...record,
      snippet: table.target.kind === "documents" ? createPassageSnippet(buildSnippet, texts) : buildSnippet(texts),
      // Normalise by the maximum possible score, so that scores are comparable across sources.
      score: roundScore(Math.min(1, (search.scale * score) / maxTotalScore)),
    };
    return Object.fromEntries(
      Object.entries(hit).filter(([name, cell]) => cell !== null && isSelectedField(name, fields)),
    );
  });

  const counts = page.count ? await Array.fromAsync(tableResults, ({ matches }) => matches.count()) : undefined;
  const findMatches = createMatchFinder(query);
  const passageTexts = pageRows.map(({ table, texts }) =>
    table.target.kind === "documents" ? (texts.at(-1) ?? null) : null,
  );
  const passages = pageRows.map(({ table, position }, index) => {
    const text = passageTexts[index];
    return typeof text === "string"
      ? { collection: table.target.source, position, quote: selectQuote(text, findMatches) }
      : null;
  });
  return {
    results,
    passages: passages.some(Boolean) ? passages : undefined,
    passageTexts,
    truncated: merged.length > end || tableResults.some(({ truncated }) => truncated),
    total: counts?.reduce((total, count) => total + count, 0),
    skipped: indexes.flatMap((index) => index.listSkipped()),
  };
}

/** Prefers a snippet of the body, since the hit's title already shows the heading. */
function createPassageSnippet(
  buildSnippet: (texts: string[]) => string,
  [topic, parents, text = ""]: string[],
): string {
  const bodySnippet = buildSnippet([text]);
  if (bodySnippet.includes("<mark>")) return bodySnippet;
  const prefixWith = (heading?: string): string =>
    buildSnippet([[...new Set([heading, text])].filter(Boolean).join(": ")]);
  const topicSnippet = prefixWith(topic);
  return topicSnippet.includes("<mark>") ? topicSnippet : prefixWith([parents, topic].filter(Boolean).join(" > "));
}

function isSelectedField(name: string, fields?: string[]): boolean {
  return !fields || fields.includes(name) || name === "score" || name === "snippet";
}
