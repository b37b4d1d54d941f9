import type { Filter } from "../request";

/** One filter for each value of "A and B". */
export function splitConjunction(filter: Filter): Filter[] {
  const [condition] = filter;
  const { test } = condition;
  if (test.type !== "is" || !test.all || condition.negated) return [filter];
  return test.values.map((value) => [{ ...condition, test: { type: "is", values: [value] } }]);
}
