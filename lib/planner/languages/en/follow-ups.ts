import { isBridge } from "../../plan/joins";
import { isRows } from "../../request";
import type { Catalog } from "../../schema/catalog";
import type { CatalogColumn, CatalogTable } from "../../schema/catalog-table";
import { chooseTimeUnit } from "../../schema/time-columns";
import type { PlannedRequest } from "../language";
import { getRowNoun } from "./reading";

/** Categorical columns with few distinct values. */
function listCategoryColumns(table: CatalogTable): CatalogColumn[] {
  const categories = table.columns.filter((column) => {
    const { kind, repeats, distinct = 0, isKey, secret, nullShare, meanLength = 0, words } = column;
    const isName = isKey || secret || table.label.includes(column) || /(address|name|[^su]s)$/.test(words);
    return (
      kind === "text" && repeats && !isName && distinct > 1 && distinct <= 60 && nullShare < 0.4 && meanLength < 30
    );
  });
  return categories.sort((a, b) => Number((a.distinct ?? 0) > 25) - Number((b.distinct ?? 0) > 25));
}

/** Quantities, with those that add up first. */
function listQuantityColumns(table: CatalogTable, catalog: Catalog): CatalogColumn[] {
  const getSumRank = (column: CatalogColumn): number => Number(catalog.getDefaultAggregate(column.ref) === "sum");
  const found = table.columns.filter(({ ref, words, distinct = 0, secret }) => {
    return catalog.isQuantity(ref) && distinct > 3 && !secret && !/bytes|itude/.test(words);
  });
  return found.sort((a, b) => getSumRank(b) - getSumRank(a) || (b.distinct ?? 0) - (a.distinct ?? 0));
}

/** Groups of candidate questions for a new thread, one group for each kind of question. */
export function listStarterQuestions(catalog: Catalog): string[][] {
  const getRelevance = (table: CatalogTable): number =>
    Math.log((table.rowCount ?? 1) + 1) * Math.sqrt(table.columns.filter((column) => !column.isKey).length);
  const tables = catalog.tables
    .filter((table) => table.rowCount !== 0 && !catalog.isList(table.name) && !isBridge(table.name, catalog))
    .sort((a, b) => getRelevance(b) - getRelevance(a))
    .slice(0, 6);
  const forms: ((table: CatalogTable, rows: string) => string[])[] = [
    (table) => table.metrics.filter(({ words }) => words === "revenue").map(() => "Revenue by month"),
    (table, rows) =>
      catalog.joins
        .filter(({ from, to }) => from.table === table.name && catalog.getTable(to.table).label.length > 0)
        .filter(({ to }) => (catalog.getTable(to.table).rowCount ?? 0) > 5)
        .map(({ to }) => `Top 5 ${getRowNoun(to.table, catalog)} by number of ${rows}`),
    (table, rows) =>
      catalog
        .listMainDates(table)
        .filter(({ min, max }) => min !== max)
        .map((date) => `How many ${rows} per ${chooseTimeUnit(date)}?`),
    (table, rows) =>
      listQuantityColumns(table, catalog).flatMap(({ words }) =>
        table.label.length > 0 ? `Top 10 ${rows} by ${words}` : [],
      ),
    (table) =>
      listQuantityColumns(table, catalog).flatMap(({ ref, words }) => {
        const prefix = catalog.getDefaultAggregate(ref) === "sum" && !/total|cost/.test(words) ? "Total" : "Average";
        return listCategoryColumns(table).map((kind) => `${prefix} ${words} by ${kind.words}`);
      }),
    (table, rows) => listCategoryColumns(table).map(({ words }) => `Number of ${rows} by ${words}`),
    (table, rows) =>
      listCategoryColumns(table)
        .toReversed()
        .map(({ words }) => `Which ${words} has the most ${rows}?`),
    (table, rows) => catalog.listMainDates(table).map(() => `Show the 10 latest ${rows}`),
    (_, rows) => [`How many ${rows} are there?`],
    (_, rows) => [`Show 5 random ${rows}`],
  ];
  return forms.map((form) => tables.flatMap((table) => form(table, getRowNoun(table.name, catalog))));
}

/** A top average may rest on one vote or one row, so these follow-ups set a minimum. */
function listMinimumSampleFilters({ request: { order, limit }, plan, catalog }: PlannedRequest): string[] {
  if (!order?.ref.column || limit === undefined || plan.having.length > 0) return [];
  if (order.ref.aggregate === "avg") return [`Only with at least 5 ${getRowNoun(plan.root, catalog)}`];
  const voteCount = catalog
    .getTable(order.ref.table)
    .columns.find(({ words }) => /^(vote|rating|review)s? count$|^votes$/.test(words));
  const isRating = /average|rating|score/.test(catalog.getColumn(order.ref).words);
  return voteCount && isRating && !plan.where.flat().some(({ ref }) => ref.column === voteCount.name)
    ? [`Only with ${voteCount.words} of at least 100`]
    : [];
}

export function listFollowUps({ request, plan, catalog }: PlannedRequest): string[][] {
  const table = catalog.getTable(plan.root);
  const used = new Set([...plan.groupBy, ...request.filters.flat().map(({ ref }) => ref)].map((ref) => ref.column));
  const categories = listCategoryColumns(table).filter((column) => !used.has(column.name));
  const dates = catalog.listMainDates(table).filter((column) => !used.has(column.name));
  const ranked = request.order !== undefined && request.limit !== undefined;
  const instead = plan.groupBy.length > 0 ? " instead" : "";
  const regroups = plan.measures.length > 0 && plan.having.length === 0 && !ranked;
  const listsRows = plan.measures.length === 0 && !ranked && request.outputs.every(isRows);
  const isTimeSeries =
    plan.groupBy.length === 1 && plan.groupBy[0]?.unit !== undefined && regroups && !request.change && !request.running;
  return [
    listMinimumSampleFilters({ request, plan, catalog }),
    plan.emptyGroups?.measureTests ? ["Leaving out those with none"] : [],
    isTimeSeries ? ["Growth"] : [],
    isTimeSeries ? categories.map(({ words }) => `Split by ${words}`) : [],
    ranked ? [request.limit === 10 ? "Top 20 instead" : "Top 10 instead"].filter(() => request.order?.descending) : [],
    regroups ? dates.map((date) => `By ${chooseTimeUnit(date)}${instead}`) : [],
    (regroups && !isTimeSeries) || listsRows ? categories.map(({ words }) => `By ${words}${instead}`) : [],
    listsRows ? listQuantityColumns(table, catalog).map(({ words }) => `Top 10 by ${words}`) : [],
    dates.flatMap(({ min, max }) => {
      const [first, last] = [min, max].map((end) => Number(String(end).slice(0, 4))) as [number, number];
      return last - first > 20 ? `Only the ${Math.floor((last - 5) / 10) * 10}s` : last > first ? `Only ${last}` : [];
    }),
  ];
}
