import type { Expression, Output, Predicate, SemanticQuery, Stage } from "@/core/semantic/semantic-query";
import { combinePredicates, restrictAggregates } from "@/core/semantic/traverse-query";
import { toOutput } from "@/lib/planner/plan/build-analysis";
import { createArithmetic, createLiteral } from "@/lib/planner/plan/build-expression";
import type { Catalog } from "@/lib/planner/schema/catalog";
import type { Dimension } from "../dimensions";
import { resolveMetric } from "../subject";

/** One measure in two periods. */
export interface Comparison extends Pick<SemanticQuery, "filter" | "joins"> {
  expression: Expression;
  /** The denominator of an average or a ratio. */
  weight?: Expression;
  periods: [baseline: Predicate, current: Predicate];
  /** The names of the result's columns. */
  names: { baseline: string; current: string; change: string };
  /** Selects one currency, where compilation separates several. */
  currencyStages: Stage[];
}

const maxGroupCount = 10;

/** Whether the values of disjoint groups can add up to the total. The results still have to confirm that they do. */
export function isAdditive(measure: Expression, catalog: Catalog): boolean {
  const expression = resolveMetric(measure, catalog);
  if (expression.type === "aggregate") return ["sum", "count", "countDistinct", "closing"].includes(expression.name);
  if (expression.type !== "arithmetic" && expression.type !== "function") return false;
  const terms = expression.args.filter(({ type }) => type !== "literal");
  const isLinear =
    expression.type === "function"
      ? ["abs", "coalesce"].includes(expression.name)
      : /[+-]/.test(expression.operator) ||
        (terms.length === 1 && (expression.operator === "*" || terms[0] === expression.args[0]));
  return isLinear && terms.every((term) => isAdditive(term, catalog));
}

/** The denominator, if `measure` is an average or a ratio of additive measures. */
export function findWeight(measure: Expression, catalog: Catalog): Expression | undefined {
  const expression = resolveMetric(measure, catalog);
  if (expression.type === "aggregate") return expression.name === "avg" ? { ...expression, name: "count" } : undefined;
  if (expression.type !== "arithmetic") return undefined;
  const [left, right] = expression.args;
  if (expression.operator === "/" && expression.args.every((term) => isAdditive(term, catalog))) return right;
  return left.type === "literal"
    ? findWeight(right, catalog)
    : right.type === "literal"
      ? findWeight(left, catalog)
      : undefined;
}

const replaceNullByZero = (name: string): Expression => ({
  type: "function",
  name: "coalesce",
  args: [toOutput(name), createLiteral(0)],
});

function createBaseQuery({ expression, periods, names, filter, joins, currencyStages }: Comparison): SemanticQuery {
  return {
    dimensions: [],
    measures: [
      { name: names.baseline, expression: restrictAggregates(expression, periods[0]) },
      { name: names.current, expression: restrictAggregates(expression, periods[1]) },
    ],
    filter: combinePredicates([filter, { type: "or", operands: periods }]),
    joins,
    stages: currencyStages,
  };
}

/** `isSum` reads a period with no rows as 0. An average of no rows has no value. */
export function createTotalQuery(comparison: Comparison, isSum: boolean): SemanticQuery {
  const { baseline, current, change } = comparison.names;
  const query = createBaseQuery(comparison);
  const read = isSum ? replaceNullByZero : toOutput;
  const expression = createArithmetic(read(current), "-", read(baseline));
  return { ...query, stages: [...query.stages, { type: "derive", name: change, expression }] };
}

/**
 * A group's contribution to the change of a ratio R is s₁(r₁ − R₀) − s₀(r₀ − R₀), where r is its own ratio and s its
 * share of the denominator. These add up to R₁ − R₀, and a group at the overall ratio contributes nothing by growing.
 */
function createRatioContribution(
  comparison: Comparison,
  weight: Expression,
): Pick<SemanticQuery, "measures" | "stages"> {
  const { periods, names } = comparison;
  const query = createBaseQuery(comparison);
  const overall: Expression = { type: "subquery", query: { ...query, measures: query.measures.slice(0, 1) } };
  const createTerm = (index: number, name: string): Expression =>
    createArithmetic(
      replaceNullByZero(`share_${index}`),
      "*",
      createArithmetic(replaceNullByZero(name), "-", toOutput("overall")),
    );
  const difference = createArithmetic(createTerm(1, names.current), "-", createTerm(0, names.baseline));
  return {
    measures: periods.map((period, index) => ({
      name: `weight_${index}`,
      expression: restrictAggregates(weight, period),
      hidden: true,
    })),
    stages: [
      ...periods.map(
        (_, index): Stage => ({ type: "share", name: `share_${index}`, measure: `weight_${index}`, partitionBy: [] }),
      ),
      { type: "derive", name: "overall", expression: overall, hidden: true },
      { type: "derive", name: names.change, expression: createArithmetic(difference, "/", createLiteral(100)) },
    ],
  };
}

/** Keeps the groups with the largest changes, and adds up the rest in one row, so that the rows still add up. */
function createOthersStages({ names, weight }: Comparison, { label, keys }: Dimension, othersLabel: string): Stage[] {
  const isTopGroup: Predicate = {
    type: "compare",
    operator: "<=",
    args: [toOutput("position"), createLiteral(maxGroupCount)],
  };
  const selectForTopGroup = (value: Expression, other: string | number | null): Expression => ({
    type: "conditional",
    condition: isTopGroup,
    args: [value, { type: "literal", value: other }],
  });
  const createSum = (name: string): Output => ({
    name,
    // The ratios of several groups do not add up.
    expression: {
      type: "aggregate",
      name: "sum",
      args: [toOutput(name)],
      filter: weight && name !== names.change ? isTopGroup : undefined,
    },
  });
  // `concat` converts the label to text, which the label of the other groups is.
  const text: Expression = { type: "function", name: "concat", args: [toOutput(label.name)] };
  const nullableText: Expression = { type: "function", name: "nullif", args: [text, createLiteral("")] };
  const magnitude: Expression = { type: "function", name: "abs", args: [toOutput(names.change)] };
  const orderBy = [{ name: "magnitude", descending: true }, ...[label, ...keys].map(({ name }) => ({ name }))];
  return [
    { type: "derive", name: "magnitude", expression: magnitude, hidden: true },
    { type: "rank", name: "position", partitionBy: [], orderBy, hidden: true },
    {
      type: "aggregate",
      dimensions: [
        { name: label.name, expression: selectForTopGroup(nullableText, othersLabel) },
        { name: "row_position", expression: selectForTopGroup(toOutput("position"), 0), hidden: true },
      ],
      measures: [names.baseline, names.current, names.change].map(createSum),
    },
  ];
}

/** The change of each group, largest in the direction of the total change first. */
export function createSplitQuery(
  comparison: Comparison,
  dimension: Dimension,
  options: { isRise: boolean; othersLabel: string },
): SemanticQuery {
  const { weight, names } = comparison;
  const { label, keys, joins, groupCount } = dimension;
  const query = weight ? createBaseQuery(comparison) : createTotalQuery(comparison, true);
  const contribution = weight && createRatioContribution(comparison, weight);
  // The aggregate stage also drops the share columns, which cannot be hidden.
  const isCollapsed = weight !== undefined || groupCount > maxGroupCount;
  return {
    ...query,
    dimensions: [label, ...keys],
    measures: [...query.measures, ...(contribution?.measures ?? [])],
    joins: [...(query.joins ?? []), ...joins],
    stages: [
      ...query.stages,
      ...(contribution?.stages ?? []),
      ...(isCollapsed ? createOthersStages(comparison, dimension, options.othersLabel) : []),
      { type: "sort", keys: [{ name: names.change, descending: options.isRise }, { name: label.name }] },
    ],
  };
}
