import { createQueryError, getModelIndex } from "../model-index";
import type { Field, SemanticModel } from "../semantic-model";
import type { Expression, Predicate } from "../semantic-query";
import { listFields, restrictAggregates } from "../traverse-query";
import { FormulaBinder, getFunctionName } from "./bind-formula";
import { aggregateFunctions } from "./keywords";
import { parseSyntax, type SyntaxNode } from "./parse-syntax";
import { FormulaNames, type FormulaScope, listSyntaxNodes } from "./resolve-names";

/** Parses a condition on rows, such as `status <> 'void'`. Throws an `AskliteError` that names the cause. */
export function parseCondition(text: string, model: SemanticModel, scope: FormulaScope = {}): Predicate {
  const root = parseSyntax(text);
  return new FormulaBinder(new FormulaNames(model, root, scope)).bindPredicate(root, "row");
}

/** Parses a metric's formula. One that has only columns, such as `quantity * unit_price`, is summed. */
export function parseMetricFormula(text: string, model: SemanticModel, scope: FormulaScope = {}): Expression {
  const root = parseSyntax(text);
  const names = new FormulaNames(model, root, scope);
  const binder = new FormulaBinder(names);
  const hasFilter = root.type === "operator" && root.name === "where";
  const [value, condition] = (hasFilter ? root.args : [root]) as [SyntaxNode, SyntaxNode?];
  const nodes = listSyntaxNodes(value);
  const hasAggregate = nodes.some((node) => node.type === "call" && aggregateFunctions.includes(getFunctionName(node)));
  const nameNodes = nodes.filter((node) => node.type === "name");
  if (!hasAggregate && nameNodes.length === 0) throw createQueryError("The formula refers to no column or metric.");
  const usesMetrics =
    nameNodes.every((node) => names.findMetric(node)) ||
    nameNodes.some((node) => names.findMetric(node) && !names.isField(node));
  if (hasAggregate || usesMetrics) return binder.bindExpression(root, "group");
  const expression = sumRows(binder.bindExpression(value, "row"), model);
  return condition ? restrictAggregates(expression, binder.bindPredicate(condition, "row")) : expression;
}

/** A ratio of additive columns becomes a ratio of sums: the sum of each row's ratio has no meaning. */
function sumRows(expression: Expression, model: SemanticModel): Expression {
  const getFields = (node: Expression): Field[] =>
    listFields(node).map((field) => getModelIndex(model).getField(field));
  const isRatio = (node: Expression): boolean => {
    if (node.type !== "arithmetic" && node.type !== "function") return false;
    const divisor = node.type === "arithmetic" && node.operator === "/" ? getFields(node.args[1]) : [];
    return divisor.some(({ additivity }) => additivity !== "non-additive") || node.args.some(isRatio);
  };
  const fields = getFields(expression);
  if (fields.length === 0) return expression;
  if (isRatio(expression) && "args" in expression) {
    const hasConstantOperand = expression.args.some((argument) => getFields(argument).length === 0);
    if (hasConstantOperand || (expression.type === "arithmetic" && expression.operator === "/")) {
      return { ...expression, args: expression.args.map((argument) => sumRows(argument, model)) } as Expression;
    }
  } else if (
    expression.type !== "conditional" &&
    fields.every(({ valueType }) => valueType === "number") &&
    fields.some(({ role, additivity = "additive" }) => role === "measure" && additivity === "additive")
  ) {
    return { type: "aggregate", name: "sum", args: [expression] };
  }
  throw createQueryError("The formula needs an aggregate.", "Put it in sum(…), avg(…) or count(…).");
}
