import { formatNameList } from "@/core/contract/similar-names";
import type { StructuredQuery } from "@/core/contract/structured-query";
import { createValidationError } from "@/core/contract/validation-errors";
import { compileQuery } from "@/core/sql/compile-query";
import { loadDefinedCatalog } from "../catalog/defined-catalog";
import { scheduleCopyIfSlow } from "../columnar-cache/copy-scheduler";
import { describeIndexAges } from "../search/index-age";
import { searchWithIndexing } from "../search/search-with-indexing";
import type { SearchTarget } from "../search/target";
import type { CallContext } from "../services";
import type { ServedSource } from "../sources/sources";
import { queryTableJob, searchAcrossJob, searchTableJob } from "./jobs";
import { listSearchableSources, selectSearchSources } from "./plan/choose-sources";
import { planCrossSourceSearch } from "./plan/plan-across";
import { planTableQuery } from "./plan/plan-table";
import type { ResultsWithPassages } from "./results-text";
import { describeSynonyms, loadSearchSynonyms } from "./search-synonyms";

const maxSkippedSources = 50;

/** Validates a structured query against the database schema, then runs it. */
export function executeStructuredQuery(
  query: StructuredQuery,
  sources: ServedSource[],
  context: CallContext,
): Promise<ResultsWithPassages> {
  rejectUnsupportedFields(query);
  const [source] = sources;
  return source && query.intent !== "SEARCH_ACROSS"
    ? executeTableQuery(query, source, context)
    : executeCrossSourceSearch(query, sources, context);
}

/** Rejects fields that `intent` does not support; ignoring them would silently change the query. */
function rejectUnsupportedFields({ intent, context_schema, retrieval_params }: StructuredQuery): void {
  const restrictedFields = [
    ["retrieval_params.group_by", retrieval_params.group_by, ["AGGREGATE"]],
    ["retrieval_params.metrics", retrieval_params.metrics, ["AGGREGATE"]],
    ["context_schema.sources", context_schema.sources, ["SEARCH_ACROSS"]],
    ["context_schema.relations", context_schema.relations, ["SEARCH", "FILTER", "AGGREGATE"]],
  ] as const;
  for (const [fieldPath, list, intents] of restrictedFields) {
    if (list?.length && !intents.some((allowed) => allowed === intent)) {
      throw createValidationError(
        fieldPath,
        `${intent} does not support this field. It requires the intent ${formatNameList([...intents])}`,
      );
    }
  }
}

async function executeTableQuery(
  query: StructuredQuery,
  source: ServedSource,
  context: CallContext,
): Promise<ResultsWithPassages> {
  if (source.members && query.intent === "SEARCH") {
    // The search index belongs to the table's own source.
    const { table = "" } = query.context_schema;
    const member = source.members.find(({ id }) => table.toLowerCase().startsWith(`${id.toLowerCase()}.`));
    if (!member) throw createValidationError("context_schema.table", "Name the table as id.table");
    const context_schema = { ...query.context_schema, table: table.slice(member.id.length + 1) };
    return executeTableQuery({ ...query, context_schema }, member, context);
  }
  const catalog = await loadDefinedCatalog(context.services, source);
  const { statement, page, search, assumptions = [] } = await planTableQuery(query, source, catalog, context);
  if (!search) {
    const { location } = source;
    const sql = query.intent === "AGGREGATE" ? compileQuery(statement.query, catalog.dialect) : "";
    const pendingResults = context.run(queryTableJob, { location, statement, page });
    return addAssumptions(await scheduleCopyIfSlow(context.services, { location, sql }, pendingResults), assumptions);
  }
  search.synonyms = await loadSearchSynonyms(search, [source]);
  const targets = [search.table.target];
  const results = await searchWithIndexing(context, {
    targets,
    signatures: { [source.key]: catalog.dataVersion },
    attempt: (freshness) => context.run(searchTableJob, { search, page, freshness }),
  });
  const indexAges = await describeIndexAges(context, targets);
  return addAssumptions(results, [...assumptions, ...describeSynonyms(search.synonyms), ...indexAges]);
}

function addAssumptions(results: ResultsWithPassages, assumptions: string[]): ResultsWithPassages {
  return assumptions.length > 0 ? { ...results, assumptions } : results;
}

async function executeCrossSourceSearch(
  query: StructuredQuery,
  sources: ServedSource[],
  context: CallContext,
): Promise<ResultsWithPassages> {
  const { table, sources: names = table ? [table] : undefined } = query.context_schema;
  const { searchables, skipped } = await listSearchableSources(context, sources);
  const plan = planCrossSourceSearch(query, await selectSearchSources(context, searchables, names), context.limits);
  const listTargets = (): SearchTarget[] => plan.tables.map(({ target }) => target);
  const searchedSources = sources.filter(({ key }) => plan.tables.some(({ target }) => target.source === key));
  plan.search.synonyms = await loadSearchSynonyms(plan.search, searchedSources);
  const results = await searchWithIndexing(context, {
    targets: listTargets(),
    attempt: (freshness) => context.run(searchAcrossJob, { plan, freshness }),
    skipTarget: (target, failure) => {
      plan.tables = plan.tables.filter((searched) => searched.target !== target);
      skipped.push({ source: target.label, reason: failure.message });
      return plan.tables.length > 0;
    },
  });
  const allSkipped = [...skipped, ...(results.skipped ?? [])].slice(0, maxSkippedSources);
  const indexAges = await describeIndexAges(context, listTargets());
  return addAssumptions({ ...results, skipped: allSkipped.length > 0 ? allSkipped : undefined }, [
    ...describeSynonyms(plan.search.synonyms),
    ...indexAges,
  ]);
}
