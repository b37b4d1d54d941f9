import type { Finding } from "@/core/contract/findings";
import { describeNonAdditiveSum } from "@/core/semantic/sum-warnings";
import { loadSemanticModel } from "../catalog/semantic/source-model";
import type { CheckContext } from "./check-context";
import { traceExpression } from "./statement/references";
import { listAggregateCalls } from "./statement/select-parts";
import { findStoredField } from "./stored-field";

/** Reports a result column that sums a percentage, a price or a rate. A sum in a quotient may be part of an average. */
export async function* checkNonAdditiveSums({
  call,
  catalog,
  selects: [outermost],
}: CheckContext): AsyncGenerator<Finding> {
  if (!outermost) return;
  const summedColumns = outermost.columns.flatMap(({ expression }) => {
    const { tokens, select } = traceExpression({ tokens: expression, select: outermost });
    if (tokens.some(({ text }) => text === "/" || text === "*")) return [];
    const sums = listAggregateCalls(tokens).filter(({ name }) => name === "SUM" || name === "TOTAL");
    return sums.flatMap(({ argument }) => traceExpression({ tokens: argument, select }).stored ?? []);
  });
  if (summedColumns.length === 0) return;
  const { model } = await loadSemanticModel(call.services, catalog);
  for (const stored of summedColumns) {
    const field = findStoredField(model, stored);
    const message = field && describeNonAdditiveSum(field);
    const advice =
      "Unless the question asks for this sum, query again: average the column, or multiply it by its base.";
    if (message) yield { kind: "non_additive", message, advice };
  }
}
