import { formatFormula } from "@/core/semantic/formula/format-formula";
import type { Expression, Predicate, SemanticQuery, SortKey, Stage } from "@/core/semantic/semantic-query";
import type { TimePeriod } from "@/core/semantic/time-period";
import { listConjuncts, listEntities, type QueryNode } from "@/core/semantic/traverse-query";
import { formatCount } from "@/core/text/format-text";

export const aggregateLabels = {
  sum: "total",
  avg: "average",
  median: "median",
  min: "lowest",
  max: "highest",
  countDistinct: "distinct count of",
  closing: "closing",
};

const formatLocally = (node: QueryNode): string => formatFormula(node, listEntities(node)[0]);

export function describeExpression(expression: Expression): string {
  if (expression.type === "field" || expression.type === "output") return expression.name;
  if (expression.type === "timeBucket") return `${expression.unit} of ${describeExpression(expression.args[0])}`;
  if (expression.type === "timePart") return `${describeExpression(expression.args[0])} ${expression.part}`;
  if (expression.type === "metric" && !expression.filter) return expression.name;
  if (expression.type !== "aggregate" || expression.filter) return formatLocally(expression);
  const [argument] = expression.args;
  if (!argument) return `number of ${expression.entity ?? "rows"}`;
  const label = aggregateLabels[expression.name as keyof typeof aggregateLabels];
  return label ? `${label} ${describeExpression(argument)}` : formatLocally(expression);
}

export function describePeriod(period: TimePeriod): string {
  if (period.type === "trailing") return `the last ${formatCount(period.count, period.unit)}`;
  if (period.type === "range") {
    return (
      [period.from && `from ${period.from}`, period.until && `before ${period.until}`].filter(Boolean).join(" and ") ||
      "any date"
    );
  }
  const { unit, offset, count = 1, endsToday } = period;
  const distance = `${formatCount(Math.abs(offset), unit)} ${offset < 0 ? "ago" : "ahead"}`;
  const names = unit === "day" ? ["yesterday", "today", "tomorrow"] : [`last ${unit}`, `this ${unit}`, `next ${unit}`];
  const end = `${names[offset + 1] ?? distance}${endsToday ? " to date" : ""}`;
  return count === 1 ? end : `the ${formatCount(count, unit)} ending with ${end}`;
}

export function describePredicate(predicate: Predicate): string {
  if (predicate.type === "inPeriod")
    return `${describeExpression(predicate.args[0])} is ${predicate.period.type === "range" ? "" : "within "}${describePeriod(predicate.period)}`;
  const test = predicate.type === "not" ? predicate.operands[0] : predicate;
  if (test.type === "in")
    return `${describeExpression(test.args[0])} is ${test === predicate ? "" : "not "}${test.values.map((value) => value ?? "NULL").join(" or ")}`;
  return predicate.type === "or" ? `(${formatLocally(predicate)})` : formatLocally(predicate);
}

const describeKeys = (keys: SortKey[]): string =>
  keys.map(({ name, descending }) => `${name}${descending ? " descending" : ""}`).join(", ");
const describePartition = (names: string[]): string => (names.length > 0 ? ` within each ${names.join(" and ")}` : "");

function describeOutputs({ measures, dimensions }: Pick<SemanticQuery, "measures" | "dimensions">): string {
  const texts = [measures, dimensions].map((outputs) =>
    outputs.map(({ expression }) => describeExpression(expression)).join(" and "),
  );
  return texts.filter(Boolean).join(" by ");
}

export function describeStage(stage: Stage): string {
  switch (stage.type) {
    case "filter":
      return `only where ${describePredicate(stage.predicate)}`;
    case "derive":
      return `${stage.name} = ${formatFormula(stage.expression)}`;
    case "rank":
      return `ranked by ${describeKeys(stage.orderBy)}${describePartition(stage.partitionBy)}`;
    case "change":
      return `${stage.form === "previous" ? "value" : `${stage.form === "percent" ? "percent " : ""}change`} of ${stage.measure} from ${formatCount(stage.periodCount, "period")} before`;
    case "share":
      return `share of ${stage.measure}${describePartition(stage.partitionBy)}`;
    case "running":
      return `${stage.periodCount ? `${stage.periodCount}-period moving` : "running"} ${aggregateLabels[stage.aggregate]} of ${stage.measure}`;
    case "aggregate":
      return `then ${describeOutputs(stage)}`;
    case "sort":
      return stage.keys === "random" ? "in random order" : `sorted by ${describeKeys(stage.keys)}`;
    case "limit":
      return `first ${stage.count}${stage.offset ? ` after skipping ${stage.offset}` : ""}`;
  }
}

/** The query in words: the question of a turn that the builder starts. */
export function describeQuery(query: SemanticQuery): string {
  const conditions = listConjuncts(query.filter).map(describePredicate).join(" and ");
  const text = [describeOutputs(query), conditions && `where ${conditions}`, ...query.stages.map(describeStage)]
    .filter(Boolean)
    .join(", ");
  return text.replace(/^./, (letter) => letter.toUpperCase());
}
