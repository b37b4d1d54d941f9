import pluralize from "pluralize";
import type { QueryPlan, RelatedTest } from "../../plan/plan-types";
import {
  type Condition,
  type Filter,
  getConditionLabel,
  isRows,
  type Order,
  type Reference,
  type Scalar,
} from "../../request";
import type { Catalog } from "../../schema/catalog";
import { weekdayNames } from "../../schema/time-columns";
import type { PlannedRequest } from "../language";
import { ordinalWords } from "./numbers";

const comparisons = { "=": "", "<": "under ", "<=": "at most ", ">": "over ", ">=": "at least " };
const timeComparisons = { "=": "", "<": "before ", "<=": "no later than ", ">": "after ", ">=": "no earlier than " };
const aggregates = {
  count: "number of",
  sum: "total",
  avg: "average",
  min: "lowest",
  max: "highest",
  median: "median",
  percentile: "percentile",
  stddev: "standard deviation of",
  variance: "variance of",
  corr: "correlation of",
  closing: "closing",
  custom: "",
};
const conjunction = new Intl.ListFormat("en-GB");
const disjunction = new Intl.ListFormat("en-GB", { type: "disjunction" });

export function formatList(items: string[]): string {
  return conjunction.format(items);
}

export function getRowNoun(table: string, catalog: Catalog, count = 2): string {
  const { words } = catalog.getTable(table);
  // A lone sheet called "ledger" or "data 2024" does not say what its rows are.
  if (catalog.soleTable)
    return pluralize(
      /^[a-z ]+[^su]s$|^people$/.test(words) && !catalog.getRowCount(table).column ? words : "row",
      count,
    );
  const isNoun = /^[a-z]{3,}( [a-z]{3,})?$/.test(words) && !/\b(data|sheet|table|staff|inventory)$/.test(words);
  return pluralize(isNoun ? words : `${words} row`, count);
}

/** `ref` in plain words. A column is qualified by its table, unless that is `rootTable`. */
export function describeReference(ref: Reference, catalog: Catalog, rootTable = ref.table): string {
  if (ref.column === undefined)
    return ref.aggregate ? `number of ${getRowNoun(ref.table, catalog)}` : getRowNoun(ref.table, catalog, 1);
  const { words, grain } = catalog.getColumn(ref);
  if (grain) return ref.aggregate ? `number of ${pluralize(grain.words)}` : pluralize.singular(grain.words);
  if (ref.aggregate === "custom" || (ref.isMetric && ref.aggregate === "sum")) return words;
  if (typeof ref.parameter === "number") return `percentile ${Math.round(ref.parameter * 100)} of ${words}`;
  if (ref.parameter) return `correlation of ${words} and ${describeReference(ref.parameter, catalog)}`;
  const owner = pluralize.singular(catalog.getTable(ref.table).words);
  const qualifiedName =
    words !== "total" && (ref.table === rootTable || ref.isMetric || catalog.isList(ref.table) || words.includes(owner))
      ? words
      : `${owner} ${words}`;
  if (ref.aggregate === "count") return `number of different ${pluralize(ref.unit ?? qualifiedName)}`;
  if (ref.aggregate === "sum" && words.includes("total"))
    return words === "total" ? `total ${owner} value` : `combined ${qualifiedName}`;
  const bucket = ref.splitsWeekend ? "day type (weekday or weekend)" : (ref.unit ?? ref.part);
  const name = bucket
    ? `${bucket} of ${qualifiedName}`
    : ref.binWidth
      ? `${qualifiedName} (in bins of ${describeValue(ref.binWidth)})`
      : qualifiedName;
  if (ref.aggregate && catalog.getColumn(ref).isTime)
    return `${ref.aggregate === "min" ? "earliest" : "latest"} ${name}`;
  return ref.aggregate ? `${aggregates[ref.aggregate]} ${name}` : name;
}

/** "The most albums", "the earliest date", "the highest average price". */
export function describeSuperlative(
  { ref, descending, offset = 0 }: Order,
  catalog: Catalog,
  rootTable?: string,
): string {
  const article = offset > 0 ? `the ${ordinalWords[offset]}` : "the";
  const words = describeReference(ref, catalog, rootTable);
  if (ref.aggregate === "count") return words.replace("number of", `${article} ${descending ? "most" : "fewest"}`);
  const ends = catalog.getColumn(ref).isTime ? ["earliest", "latest"] : ["lowest", "highest"];
  const inner = words.replace(descending ? /^(highest|latest) / : /^(lowest|earliest) /, "");
  return `${article} ${ends[Number(descending)]} ${inner.replace(/^lowest/, "minimum").replace(/^highest/, "maximum")}`;
}

/** What each row of the result is: "movies", or "months" where it is grouped by month. */
export function getResultNoun({ root, groupBy }: QueryPlan, catalog: Catalog, count = 2): string {
  const nouns = groupBy.map((ref) =>
    pluralize(ref.unit ?? ref.part ?? (ref.binWidth ? "bin" : describeReference(ref, catalog, root)), count),
  );
  return groupBy.length > 0 ? formatList(nouns) : getRowNoun(root, catalog, count);
}

function describeValue(value: Scalar): string {
  if (typeof value === "string") return `“${value}”`;
  return typeof value === "boolean" || Math.abs(value) < 10_000
    ? String(value)
    : value.toLocaleString("en", { maximumFractionDigits: 10 });
}

function describeCondition({ ref, test, negated }: Condition, catalog: Catalog, rootTable: string): string {
  const name = describeReference(ref, catalog, rootTable);
  const is = `${ref.aggregate ? "the " : ""}${name} is ${negated ? "not " : ""}`;
  switch (test.type) {
    case "column": {
      const words = (catalog.getColumn(ref).isTime ? timeComparisons : comparisons)[test.comparison];
      return is + words + describeReference(test.other, catalog, rootTable);
    }
    case "is":
      if (ref.part === "weekday")
        return is + disjunction.format(test.values.map((value) => weekdayNames[Number(value) - 1] ?? ""));
      return test.values.length > 1 && negated
        ? `${name} is none of ${test.values.map(describeValue).join(", ")}`
        : is + disjunction.format(test.values.map(describeValue));
    case "compare":
      return is + comparisons[test.comparison] + describeValue(test.value);
    case "against":
      return `${is}${comparisons[test.comparison]}the ${aggregates[test.aggregate]} of all ${getRowNoun(ref.table, catalog)}`;
    case "between":
      return `${is}from ${describeValue(test.low)} to ${describeValue(test.high)}`;
    case "period": {
      const preposition = test.label.includes(" to ") ? "from " : test.label.includes("-") ? "on " : "in ";
      return is + (test.from && test.until ? preposition : "") + test.label;
    }
    case "missing":
      return `${is}${test.orZero ? "0 or " : ""}missing`;
    case "exists":
      return `there are no ${getRowNoun(ref.table, catalog)}`;
    default: {
      const verb = { contains: "contain", starts: "start with", ends: "end with" }[test.type];
      return `${name} ${negated ? `does not ${verb}` : verb.replace(/^\w+/, "$&s")} ${describeValue(test.text)}`;
    }
  }
}

export function describeFilters(filters: Filter[], catalog: Catalog, rootTable: string): string {
  const each = filters.map((filter) =>
    filter
      .map(
        (condition) =>
          describeCondition(condition, catalog, rootTable) +
          (catalog.includesNull(condition) ? " (including missing values)" : ""),
      )
      .join(" or "),
  );
  return each.length > 0 ? ` where ${each.join(" and ")}` : "";
}

/** How the question was read, from the plan that runs: "the top 5 directors by number of movies". */
export function describeReading({ request, plan, catalog }: PlannedRequest): string {
  const { partition, shareFilters, change, running, rollup, firstEvent } = request;
  const describe = (ref: Reference): string => describeReference(ref, catalog, plan.root);
  const groupBy = plan.groupBy.filter((ref) => !partition?.includes(ref));
  const comparedPeriods = change?.periods?.map(getConditionLabel);
  const clauses = [
    describeSelection({
      request,
      plan: { ...plan, groupBy, having: plan.having.filter((filter) => !shareFilters?.includes(filter)) },
      catalog,
    }),
    partition && `within each ${formatList(partition.map(describe))}`,
    firstEvent && `each dated by its earliest ${describe(firstEvent)}`,
    request.share &&
      (shareFilters
        ? `and ${request.order?.ref.aggregate ? "ranked instead by " : ""}the percentage${describeFilters(shareFilters, catalog, plan.root)}`
        : "and as a percentage of the total"),
    change &&
      `and ${request.order?.ref.aggregate ? "ranked instead by " : ""}its percentage change ${comparedPeriods ? `from ${comparedPeriods.join(" to ")}` : `against the previous ${change.unit ?? groupBy.find(({ unit }) => unit)?.unit ?? "year"}`}`,
    running &&
      `and its ${running.periodCount ? `${running.periodCount}-${running.unit} moving` : "running"} ${aggregates[running.aggregate]}${running.periodCount && running.aggregate === "avg" ? ` across the ${running.unit}s that have any` : ""}`,
    rollup &&
      `then the ${aggregates[rollup.aggregate]} across the ${pluralize(rollup.over.unit ?? describe(rollup.over))}${request.zeros ? "" : " that have any"}`,
  ];
  return clauses.filter(Boolean).join(", ");
}

function describeDocumentTests(tests: RelatedTest[], catalog: Catalog, root: string): string {
  const key = tests[0]?.sharedValue && catalog.getColumn(tests[0].sharedValue);
  if (!key) return "";
  const noun = key.grain?.words ?? catalog.getTable(key.join?.to.table ?? root).words;
  const clauses = tests.map(({ where, negated }) => {
    const lines = where.some(([{ ref }]) => ref.aggregate) ? "" : ` with ${negated ? "no" : "a"} line`;
    return lines + describeFilters(where, catalog, root);
  });
  return `, counting whole ${pluralize(noun)}${clauses.join(" and")}`;
}

function describeSelection({ request, plan, catalog }: PlannedRequest): string {
  const { root, groupBy, measures, limit } = plan;
  const words = (ref: Reference): string => describeReference(ref, catalog, root);
  const stated = [...plan.where.filter((filter) => request.filters.includes(filter)), ...plan.having];
  const documentTests = plan.related.filter(({ selectsDocuments }) => selectsDocuments);
  const related = plan.related
    .filter((test) => !documentTests.includes(test))
    .map(({ steps, where, negated }) => {
      const table = steps.find((step) => request.mentions.includes(step.to))?.to ?? steps.at(-1)?.to ?? root;
      return ` with ${negated ? "no " : ""}${getRowNoun(table, catalog)}${describeFilters(where, catalog, table)}`;
    });
  const conditions =
    related.join(" and") +
    (related.length > 0 && stated.length > 0 ? "," : "") +
    describeFilters(stated, catalog, root) +
    describeDocumentTests(documentTests, catalog, root);
  const { order } = request;
  const rows = getResultNoun(plan, catalog, limit);
  const columns = request.outputs.filter(
    (ref) =>
      !ref.aggregate &&
      (!isRows(ref) || ref.table !== root) &&
      !(groupBy.length > 0 && (isRows(ref) || groupBy.includes(ref))),
  );
  const displayedOutputs =
    columns.length > 0 ? `the ${plan.distinct ? "different values of " : ""}${formatList(columns.map(words))} of ` : "";

  if (plan.related.some(({ sharedValue, selectsDocuments }) => sharedValue && !selectsDocuments))
    return `${measures[0] ? `the ${words(measures[0])}` : `each ${formatList(columns.map(words))}`}${conditions}`;
  if (plan.countsGroups) return `the number of ${rows}${conditions}`;
  if (order && limit !== undefined) {
    const best = describeSuperlative(order, catalog, root);
    return `${displayedOutputs}the ${limit === 1 ? "" : `${limit} `}${rows} with ${best}${conditions && ","}${conditions}`;
  }
  const sorted = order
    ? `, sorted by ${formatList([order.ref, order.next ?? []].flat().map(words))}${order.descending ? ", highest first" : ""}`
    : "";
  if (measures.length === 0) {
    const some = limit === undefined ? "" : plan.random ? `${limit} random ` : `the first ${limit} `;
    return `${displayedOutputs}${some}${rows}${conditions}${sorted}`;
  }
  const measureOutputs = request.outputs.filter((ref) => ref.aggregate);
  if (measureOutputs.length === 0) return `${displayedOutputs}${rows}${conditions}${sorted}`;
  const figures = formatList(measureOutputs.map(words));
  const namesTable =
    catalog.soleTable ||
    measureOutputs.every((ref) => ref.isMetric) ||
    figures.includes(getRowNoun(root, catalog, 1).replace(/y$/, ""));
  const of = namesTable ? "" : ` of ${getRowNoun(root, catalog)}`;
  const each = groupBy.length > 0 ? `${conditions && ","} for each ${formatList(groupBy.map(words))}` : "";
  return `the ${figures}${of}${conditions}${each}${sorted}`;
}

export function capitalize(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
