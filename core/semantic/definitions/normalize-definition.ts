import { findFormulaTable, formatFormula } from "../formula/format-formula";
import { parseCondition, parseMetricFormula } from "../formula/parse-formula";
import { requireEntity } from "../formula/resolve-names";
import type { SemanticModel } from "../semantic-model";
import type { Expression, SemanticQuery } from "../semantic-query";
import type { Definition } from "./definition";

/**
 * Rewrites a typed formula with every name resolved, so that a later schema cannot give it another meaning.
 * `preview` computes a metric's value, or a filter's kept and total row counts.
 */
export function normalizeDefinition(
  model: SemanticModel,
  definition: Definition,
): { definition: Definition; preview?: SemanticQuery } {
  if (!("formula" in definition) || definition.formula === null) return { definition };
  const emptyQuery = { dimensions: [], stages: [] };
  if (definition.type === "metric") {
    // The previous table may be the reason for the edit.
    const scopeTable = model.entities.find(({ name }) => name === definition.table)?.name;
    const expression = parseMetricFormula(definition.formula, model, {
      table: scopeTable,
      metricName: definition.name,
    });
    const table = findFormulaTable(expression);
    return {
      definition: { ...definition, table, formula: formatFormula(expression, table) },
      preview: { ...emptyQuery, measures: [{ name: "value", expression }] },
    };
  }
  const table = requireEntity(model, definition.table).name;
  const filter = parseCondition(definition.formula, model, { table, isStrict: true });
  const rowCount: Expression = { type: "aggregate", name: "count", args: [], entity: table };
  const measures = [
    { name: "kept", expression: { ...rowCount, filter } },
    { name: "total", expression: rowCount },
  ];
  return {
    definition: { ...definition, table, formula: formatFormula(filter, table) },
    preview: { ...emptyQuery, measures, ignoreDefaultFilters: true },
  };
}
