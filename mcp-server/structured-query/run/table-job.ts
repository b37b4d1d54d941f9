import type { Results } from "@/core/contract/tools/search";
import type { DatabaseJobContext } from "../../connectors/job-context";
import {
  type FreshnessRequirement,
  type OpenSearchIndex,
  type SearchAttempt,
  withSearchIndexes,
} from "../../search/index/open-index";
import { computeClauseWeights } from "../../search/rank/bm25";
import { Ranker } from "../../search/rank/ranker";
import { createSnippetBuilder } from "../../search/text/make-snippet";
import { parseSearchQuery } from "../../search/text/parse-query";
import type { Pagination } from "../plan/page";
import type { TableSearch } from "../plan/plan-table";
import { roundScore, TableMatches } from "./matches";
import { StatementReader, toRecord } from "./select";

export function searchTable(
  { search, page, freshness }: { search: TableSearch; page: Pagination; freshness: FreshnessRequirement },
  job: DatabaseJobContext,
): Promise<SearchAttempt<Results>> {
  return withSearchIndexes([search.table.target], freshness, job, ([index]) =>
    readSearchResults(index as OpenSearchIndex, search, page, job),
  );
}

async function readSearchResults(
  index: OpenSearchIndex,
  search: TableSearch,
  page: Pagination,
  job: DatabaseJobContext,
): Promise<Results> {
  const reader = new StatementReader(job);
  const { table, hits } = search;
  const query = parseSearchQuery(search.text, search.match, search.synonyms);
  const clauses = computeClauseWeights([index.reader], query, search.tuning);
  const ranker = new Ranker({ reader: index.reader, weights: table.weights }, query, clauses, search.tuning);
  const matches = new TableMatches(index, ranker, table, reader);
  if (!hits) return reader.readResults(table.location, await matches.buildFullStatement(), page);

  const { rows, truncated } = await matches.readPage(page, hits === "ordered");
  const snippets = (await matches.readTexts(rows.map(({ key }) => key))).map(createSnippetBuilder(query));
  const results = rows.map(({ cells, score }, rowIndex) => ({
    ...toRecord(table.statement.names, cells),
    score: roundScore(score * search.scale),
    snippet: snippets[rowIndex] ?? "",
  }));
  return { results, truncated, total: page.count ? await matches.count() : undefined };
}
