import pluralize from "pluralize";
import type { Join } from "@/core/contract/schema";
import { getModelIndex } from "@/core/semantic/model-index";
import type { Expression, Output } from "@/core/semantic/semantic-query";
import { listAggregates, listEntities, restrictAggregates } from "@/core/semantic/traverse-query";
import { describeReference, getRowNoun } from "@/lib/planner/languages/en/reading";
import { hanCharacter, labelModel } from "@/lib/planner/languages/zh/schema-words";
import { buildExpression } from "@/lib/planner/plan/build-expression";
import { isBridge } from "@/lib/planner/plan/joins";
import type { Reference } from "@/lib/planner/request";
import { Catalog } from "@/lib/planner/schema/catalog";
import type { CatalogColumn, CatalogTable } from "@/lib/planner/schema/catalog-table";
import { additiveName } from "@/lib/planner/schema/column-names";
import type { AnalysisContext, Locale } from "./analysis";

/** The table that an analysis is about. */
export interface Subject {
  catalog: Catalog;
  table: CatalogTable;
  /** The shortest path of many-to-one joins to each table that it reaches. Its own is empty. */
  paths: Map<string, Join[]>;
  time?: CatalogColumn;
}

/** Its `name` is also its name in sentences. */
export type Measure = Output;

const summableName = /\b(fee|net|tax|shipping|precipitation|hours|minutes|duration|volume|value)\b/;
const maxPathLength = 3;
const maxMeasureCount = 4;
const chineseAggregates: Record<string, string> = {
  avg: "平均",
  closing: "期末",
  min: "最低",
  max: "最高",
  median: "中位",
};

export function createCatalog({ schema, notes }: AnalysisContext, tableNames: string[]): Catalog {
  // `Catalog.of` includes a view only if the text names it.
  return Catalog.of({ ...schema, model: labelModel(schema.model) }, notes, tableNames.join(" "), tableNames);
}

function findParentPaths({ schema }: AnalysisContext, table: string): Subject["paths"] {
  const index = getModelIndex(schema.model);
  const paths = new Map<string, Join[]>([[table, []]]);
  for (const [name, path] of paths) {
    for (const { join, to } of path.length < maxPathLength ? index.graph.listSteps(name) : []) {
      const isParent = join.from.table === name && index.getEntity(to).source.type === "table";
      if (isParent && !paths.has(to)) paths.set(to, [...path, join]);
    }
  }
  return paths;
}

/** Prefers a table with revenue, then one with dated amounts, then a large and wide one. */
function findMainTable(context: AnalysisContext): string | undefined {
  const { model, tables } = context.schema;
  const revenueTables = model.metrics
    .filter(({ name }) => /revenue$/i.test(name))
    .flatMap(({ expression }) => listAggregates(expression).flatMap(({ args }) => args.flatMap(listEntities)));
  const largestTables = tables.toSorted((a, b) => (b.rowCount ?? 0) - (a.rowCount ?? 0)).map(({ name }) => name);
  const candidates = [...new Set([...revenueTables.slice(0, 6), ...largestTables.slice(0, 64)])];
  const { schema, notes } = context;
  const catalog = Catalog.of({ ...schema, model: labelModel(model) }, notes, "", candidates);
  const getScore = ({ name, metrics, rowCount, columns }: CatalogTable): number =>
    Math.log((rowCount ?? 1000) + 1) *
    Math.sqrt(columns.filter((column) => !column.isKey).length) *
    (metrics.some(({ words }) => /revenue$/.test(words)) ? 100 : 1) *
    (catalog.findAmountColumn(name) ? 2 : 1) *
    (catalog.findTimeColumn(name) ? 2 : 1);
  return catalog.tables
    .filter(({ name }) => !catalog.isList(name) && !isBridge(name, catalog))
    .sort((a, b) => getScore(b) - getScore(a))[0]?.name;
}

/** Returns undefined if there is no readable table. */
export function loadSubject(context: AnalysisContext, tableName = findMainTable(context)): Subject | undefined {
  if (tableName === undefined || !getModelIndex(context.schema.model).hasEntity(tableName)) return undefined;
  const allPaths = findParentPaths(context, tableName);
  const catalog = createCatalog(context, [...allPaths.keys()]);
  if (!catalog.hasTable(tableName)) return undefined;
  const paths = new Map([...allPaths].filter(([name]) => catalog.hasTable(name)));
  // An order dates its lines, but an employee's hiring does not date that employee's customers.
  const time = [...paths]
    .filter(([, path]) => path.length === 0 || (path.length === 1 && catalog.getTable(tableName).label.length === 0))
    .flatMap(([name]) => catalog.listMainDates(catalog.getTable(name)))
    .find(({ secret, words, nullShare }) => !secret && nullShare < 0.5 && !/birth|delet/.test(words));
  return { catalog, table: catalog.getTable(tableName), paths, time };
}

export function describeTime({ table }: Subject, { ref, name }: CatalogColumn): string {
  return ref.table === table.name ? name : `${ref.table}.${name}`;
}

/** A column's or a metric's name in a sentence. A Chinese name is not translated. */
export function getColumnLabel({ name, words, synonyms, ref }: CatalogColumn, locale: Locale): string {
  if (hanCharacter.test(name)) return name;
  return (locale === "zh" && ref.isMetric && synonyms.find((synonym) => hanCharacter.test(synonym))) || words;
}

/** The rows of a lone sheet whose first column is a unique "Deal ID" are deals. */
function findKeyNoun(table: string, catalog: Catalog): string | undefined {
  const { columns, rowCount, estimated } = catalog.getTable(table);
  const noun = catalog.soleTable && /^([a-z]{3,}) (?:id|number)$/.exec(columns[0]?.words ?? "")?.[1];
  return noun && !estimated && columns[0]?.distinct === rowCount ? pluralize(noun) : undefined;
}

function describeMeasure(ref: Reference, catalog: Catalog, locale: Locale): string {
  const column = ref.column === undefined ? undefined : catalog.getColumn(ref);
  if (locale === "en" && !hanCharacter.test(ref.column ?? ref.table)) {
    const isPlainSum = ref.aggregate === "sum" && column && column.words !== "total";
    if (isPlainSum) return column.words;
    return column
      ? describeReference(ref, catalog)
      : `number of ${findKeyNoun(ref.table, catalog) ?? getRowNoun(ref.table, catalog).replace(/^.* rows$/, "rows")}`;
  }
  if (locale === "en")
    return `${{ avg: "average ", count: "number of " }[ref.aggregate as string] ?? ""}${ref.column ?? "rows"}`;
  if (ref.aggregate !== "count" && column)
    return (chineseAggregates[ref.aggregate ?? ""] ?? "") + getColumnLabel(column, locale);
  const noun = column ? (column.grain?.words ?? column.name) : catalog.soleTable ? "记录" : ref.table;
  return /^orders?$/i.test(noun) ? "订单数" : `${hanCharacter.test(noun) ? noun : `${pluralize.singular(noun)} `}数`;
}

export function createMeasure(ref: Reference, catalog: Catalog, locale: Locale): Measure {
  return { name: describeMeasure(ref, catalog, locale), expression: buildExpression(ref, catalog) };
}

/** The main measure first: revenue or another amount, then the row count, other metrics and other quantities. */
export function listMeasures({ catalog, table, time }: Subject, locale: Locale): Measure[] {
  const toReference = ({ ref, defaultAggregate }: CatalogColumn): Reference => ({
    ...ref,
    aggregate: defaultAggregate,
  });
  const findMetrics = (pattern: RegExp): CatalogColumn[] => table.metrics.filter(({ words }) => pattern.test(words));
  const amount = catalog.findAmountColumn(table.name);
  const flows = [...findMetrics(/^(?!.*gross).*revenue$/), ...findMetrics(/(spending|income)$/)];
  const amounts = flows.length > 0 || !amount ? flows : [catalog.getColumn(amount)];
  const quantities = table.columns
    .filter(({ ref, secret, field, words }) => {
      return catalog.isQuantity(ref) && field?.role === "measure" && !secret && !/itude|bytes/.test(words);
    })
    // Revenue already includes these, and an average of unit prices says little.
    .filter(({ words }) => flows.length === 0 || /\b(quantity|units|balance)\b/.test(words))
    // Only a name shows that a total has meaning: a total of wind speeds has none.
    .map((column): CatalogColumn => {
      const isSummable =
        column.defaultAggregate !== "sum" ||
        column.unit?.type === "currency" ||
        summableName.test(column.words) ||
        additiveName.test(column.words);
      return isSummable ? column : { ...column, defaultAggregate: "avg" };
    })
    .sort((a, b) => Number(b.defaultAggregate === "sum") - Number(a.defaultAggregate === "sum"));
  const metrics = table.metrics.filter(({ name, words }) => {
    return !/(gross revenue|cost)$/.test(words) && !getModelIndex(catalog.model).getMetric(name).problem;
  });
  // The rows of a table that takes its date from a parent are lines of that parent, such as an order's.
  const count = catalog.getRowCount(flows.length > 0 && time ? time.ref.table : table.name);
  const others = [...metrics, ...quantities].map(toReference);
  // The row count of a table with one row for each day says nothing.
  const isDaily =
    time?.ref.table === table.name &&
    !time.repeats &&
    /^(date|day|month|year)$/.test(time.words) &&
    !table.columns.some(({ isKey }) => isKey);
  const references = [...amounts.map(toReference), ...(isDaily ? [...others, count] : [count, ...others])];
  const measures = references.map((ref) => createMeasure(ref, catalog, locale));
  const byName = Map.groupBy(measures, ({ name }) => name.toLowerCase());
  return [...byName.values()].flatMap((group) => group.slice(0, 1)).slice(0, maxMeasureCount);
}

/** `expression` with its outermost metric replaced by that metric's formula. */
export function resolveMetric(expression: Expression, catalog: Catalog, depth = 0): Expression {
  if (expression.type !== "metric" || depth > 8) return expression;
  const { expression: formula } = getModelIndex(catalog.model).getMetric(expression.name);
  return resolveMetric(restrictAggregates(formula, expression.filter), catalog, depth + 1);
}
