import { isSameTable } from "./flat-table";
import { getPathTo, getStepColumns, type JoinStep } from "./join-graph";
import type { LoweringContext } from "./lowering-context";
import type { Field } from "./semantic-model";
import type { AggregateExpression, Expression, FieldReference, SemanticQuery } from "./semantic-query";
import { listFields } from "./traverse-query";

/** The warning for a sum of `field`. Undefined if the field can be summed. */
export function describeNonAdditiveSum({ name, additivity, unit }: Field): string | undefined {
  if (additivity !== "non-additive") return undefined;
  return unit?.type === "percent"
    ? `${name} is a percentage, so its sum is not an amount, and is meaningful only if the rows are shares of one whole.`
    : `${name} is a price, rate or level, so its sum is seldom meaningful.`;
}

/** The fields that `expression` sums unchanged. A sum in a quotient may be part of an average, and is left out. */
function listSummedFields(expression: Expression, isSummed = false): FieldReference[] {
  if (expression.type === "field") return isSummed ? [expression] : [];
  if (expression.type === "aggregate")
    return expression.name === "sum" ? expression.args.flatMap((item) => listSummedFields(item, true)) : [];
  const keepsUnit =
    expression.type === "function" || (expression.type === "arithmetic" && /[+-]/.test(expression.operator));
  return keepsUnit ? expression.args.flatMap((item) => listSummedFields(item, isSummed)) : [];
}

/** Metrics must have been expanded. */
export function recordNonAdditiveSums({ index, recordAssumption }: LoweringContext, { measures }: SemanticQuery): void {
  for (const { entity, name } of measures.flatMap(({ expression }) => listSummedFields(expression))) {
    const message = describeNonAdditiveSum(index.getField({ entity, name }));
    if (message) recordAssumption({ message, isWarning: true }, { entity, field: name });
  }
}

/** Whether one row of `grain` can have several values of `field`, in the rows that `steps` join. */
function hasSeveralValues(
  { index }: LoweringContext,
  grain: string,
  field: FieldReference,
  steps: JoinStep[],
): boolean {
  // The assumption of a list already says that a row counts for each element.
  if (index.getEntity(field.entity).source.type === "elements") return false;
  // A flat table's rows also hold the columns that have one value in each group.
  const groups = index.getEntity(grain);
  const isGroupColumn = groups.source.type === "grouped" && groups.fields.some(({ name }) => name === field.name);
  if (isGroupColumn && isSameTable(groups, index.getEntity(field.entity))) return false;
  const [grainPath, fieldPath] = [getPathTo(grain, steps), getPathTo(field.entity, steps)];
  const reversedSteps = grainPath.filter((step) => !fieldPath.includes(step));
  const forwardSteps = fieldPath.filter((step) => !grainPath.includes(step));
  // A join column has the same value on both sides, so the step that reaches it adds no value.
  const last = forwardSteps.at(-1) ?? reversedSteps[0];
  const joinColumns = last && getStepColumns(last)[forwardSteps.length > 0 ? "toColumns" : "fromColumns"];
  const addsValues = (step: JoinStep): boolean => step !== last || !joinColumns?.includes(field.name);
  return (
    reversedSteps.some((step) => step.isFromMany && addsValues(step)) ||
    forwardSteps.some((step) => step.isToMany && !step.isLookup && addsValues(step))
  );
}

/** Warns if a summed row of `grain` can be in several groups, as an order's fee is in each category of its lines. */
export function recordOverlappingGroups(
  context: LoweringContext,
  { dimensions }: SemanticQuery,
  grain: string,
  aggregates: AggregateExpression[],
  steps: JoinStep[],
): void {
  const summed = aggregates.flatMap(({ name, args }) => (name === "sum" || name === "closing" ? args : []));
  const [amount] = summed.flatMap(listFields);
  const dimension = dimensions
    .flatMap(({ expression }) => listFields(expression))
    .find((field) => hasSeveralValues(context, grain, field, steps));
  if (!amount || !dimension) return;
  const { label = grain } = context.index.getEntity(grain);
  const message = `The groups overlap, and can add up to more than the total: ${amount.name} belongs to ${label}, and counts in full for every ${dimension.name} that one of them has.`;
  context.recordAssumption({ message, isWarning: true }, { entity: amount.entity, field: amount.name });
}
