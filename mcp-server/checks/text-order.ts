import type { Finding } from "@/core/contract/findings";
import { splitCommas } from "@/core/sql/parentheses";
import type { CheckContext } from "./check-context";
import { traceExpression } from "./statement/references";
import { resolveTerm } from "./statement/select-parts";
import { findCalls, getTermAt } from "./statement/tokens";

/** In a federation, a SQLite column that mixes numbers and text is text, in which 9 sorts after 10. */
export function* checkTextOrder({ catalog, selects }: CheckContext): Generator<Finding> {
  for (const select of catalog.members ? selects : []) {
    const sortKeys = splitCommas(select.clauses.ORDER).map((term) => resolveTerm(getTermAt(term, 0), select));
    const extremes = findCalls(select.tokens, /^(?:MIN|MAX)$/).map(({ argument }) => argument);
    for (const tokens of [...sortKeys, ...extremes]) {
      const { table, column } = traceExpression({ tokens, select }).stored ?? {};
      if (!table || column?.strayText !== "found" || !["integer", "real", "year"].includes(column.kind)) continue;
      yield {
        kind: "text_order",
        message: `${table.name}.${column.name} mixes numbers and text, so it is ordered as text, with 9 after 10.`,
        advice: "Order by TRY_CAST(x AS DOUBLE), and query again.",
      };
    }
  }
}
