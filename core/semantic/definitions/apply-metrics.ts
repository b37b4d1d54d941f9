import { findFormulaTable, formatFormula } from "../formula/format-formula";
import { parseMetricFormula } from "../formula/parse-formula";
import { lowerSemanticQuery } from "../lower-query";
import type { Metric, SemanticModel } from "../semantic-model";
import type { SemanticQuery } from "../semantic-query";
import type { DefinitionOf } from "./definition";

/** Runs `action`, and returns the message of the `AskliteError` that it throws, recorded against `definition`. */
export type ProblemRecorder<Item> = (definition: Item, action: () => void) => string | undefined;

/** Throws an `AskliteError` if the query does not fit the model. The date does not affect that. */
export function checkQuery(model: SemanticModel, query: Omit<SemanticQuery, "dimensions" | "stages">): void {
  lowerSemanticQuery(model, { ...query, dimensions: [], stages: [] }, { today: "2000-01-01", timeZone: "UTC" });
}

/** A metric that does not compile stays in the model with its `problem`, so that no other reading takes its name. */
export function applyMetricDefinitions(
  model: SemanticModel,
  definitions: DefinitionOf<"metric">[],
  recordProblem: ProblemRecorder<DefinitionOf<"metric">>,
): SemanticModel {
  const metrics = new Map(model.metrics.map((metric) => [metric.name.toLowerCase(), metric]));
  const pending = definitions.flatMap((definition) => {
    const { name, formula, unit } = definition;
    if (formula === null) {
      metrics.delete(name.toLowerCase());
      return [];
    }
    const { synonyms, label } = metrics.get(name.toLowerCase()) ?? {};
    const metric: Metric = {
      name,
      label,
      synonyms,
      unit,
      isDefined: true,
      expression: { type: "literal", value: null },
    };
    metrics.set(name.toLowerCase(), metric);
    return [{ definition, formula, metric }];
  });
  // Every name is declared before any formula is parsed, so that formulas can refer to each other in any order.
  const result = { ...model, metrics: [...metrics.values()] };
  for (const { definition, formula, metric } of pending) {
    const { name, table } = definition;
    metric.problem = recordProblem(definition, () => {
      metric.expression = parseMetricFormula(formula, result, {
        table,
        isStrict: table !== undefined,
        metricName: name,
      });
      const text = formatFormula(metric.expression, findFormulaTable(metric.expression));
      metric.assumption = { message: `${name} is defined as ${text}.` };
    });
  }
  const problems = pending.map(({ definition, metric: { name, problem } }) => {
    const measures = [{ name: "value", expression: { type: "metric", name } as const }];
    return problem ?? recordProblem(definition, () => checkQuery(result, { measures }));
  });
  for (const [index, { metric }] of pending.entries()) metric.problem = problems[index];
  return result;
}
