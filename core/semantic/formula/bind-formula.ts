import { findSimilarNames } from "../../contract/similar-names";
import { timeParts, timeUnits } from "../../sql/functions";
import type { ComparisonOperator, SqlValue } from "../../sql/select-query";
import { createQueryError, getModelIndex } from "../model-index";
import type { AggregateExpression, Expression, Predicate } from "../semantic-query";
import { scalarFunctions } from "../semantic-query";
import { restrictAggregates } from "../traverse-query";
import { formatFormula } from "./format-formula";
import { aggregateFunctions, formulaFunctions, textOperators } from "./keywords";
import { parsePeriodCall, toComparisonRange } from "./parse-period";
import type { SyntaxNode } from "./parse-syntax";
import { type FormulaNames, findNamed, requireEntity } from "./resolve-names";

type CallNode = Extract<SyntaxNode, { type: "call" }>;

/** A `row` expression is evaluated for each row, and a `group` expression combines aggregates and metrics. */
type Level = "row" | "group";

const functionAliases: Record<string, string> = { average: "avg", mean: "avg", ifnull: "coalesce", iif: "if" };
const mirroredOperators: Record<string, ComparisonOperator> = {
  "=": "=",
  "<>": "<>",
  "<": ">",
  "<=": ">=",
  ">": "<",
  ">=": "<=",
};

/** The minimum and maximum argument counts. Any other function takes one argument. */
const argumentCounts: Record<string, [number, number]> = {
  today: [0, 0],
  count: [0, 1],
  round: [1, 2],
  coalesce: [2, 20],
  concat: [2, 20],
  if: [2, 3],
  has_related: [2, 3],
  ...Object.fromEntries(
    ["percentile", "corr", "nullif", "days_between", "bucket", "part", "bin"].map((name) => [name, [2, 2]]),
  ),
};

export function getFunctionName({ name }: CallNode): string {
  return Object.hasOwn(functionAliases, name) ? (functionAliases[name] as string) : name;
}

function checkCall(call: CallNode): void {
  const name = getFunctionName(call);
  if (!formulaFunctions.includes(name)) {
    const similar = findSimilarNames(name, formulaFunctions).join(" or ");
    const hint = similar ? `Did you mean ${similar}?` : `The functions are ${formulaFunctions.join(", ")}.`;
    throw createQueryError(`No function named ${name}.`, hint);
  }
  const [min, max] = argumentCounts[name] ?? [1, 1];
  if (call.args.length < min || call.args.length > max) {
    const expected = min === max ? `${min} argument${min === 1 ? "" : "s"}` : `${min} to ${max} arguments`;
    throw createQueryError(`${name} takes ${expected}, not ${call.args.length}.`);
  }
  if (call.isDistinct && (name !== "count" || call.args[0]?.type === "allRows" || !call.args[0])) {
    throw createQueryError("`distinct` is allowed only in count(distinct column).");
  }
  if (call.grain && !aggregateFunctions.includes(name))
    throw createQueryError("`per` is allowed only in an aggregate.");
}

function getLiteral(node: SyntaxNode | undefined, role: string): SqlValue {
  if (node?.type === "literal") return node.value;
  throw createQueryError(`${role} must be a constant.`, "Text goes in single quotes.");
}

function getOption<Option extends string>(node: SyntaxNode | undefined, options: readonly Option[]): Option {
  const option = options.find((candidate) => node?.type === "literal" && node.value === candidate);
  if (option) return option;
  throw createQueryError(`The second argument must be one of '${options.join("', '")}'.`);
}

/** Turns a syntax tree into expressions and predicates, and checks their types. */
export class FormulaBinder {
  constructor(private readonly names: FormulaNames) {}

  bindExpression(node: SyntaxNode, level: Level): Expression {
    if (node.type === "literal") return node;
    if (node.type === "call") return this.bindCall(node, level);
    if (node.type === "allRows") throw createQueryError("* is allowed only in count(*).");
    if (node.type === "name") {
      const metric = level === "group" && this.names.findMetric(node);
      if (metric) return { type: "metric", name: metric };
      const field = this.names.resolveField(node);
      if (level === "row") return field;
      const hint = `Put it in an aggregate, such as sum(${formatFormula(field, field.entity)}).`;
      throw createQueryError(`The column ${field.name} is used outside an aggregate.`, hint);
    }
    const { name: operator } = node;
    const [left, right] = node.args as [SyntaxNode, SyntaxNode];
    if (operator === "where") {
      if (level === "row") throw createQueryError("`where` must follow an aggregate or a metric.");
      return restrictAggregates(this.bindExpression(left, level), this.bindPredicate(right, "row"));
    }
    if (operator === "+" || operator === "-" || operator === "*" || operator === "/") {
      const bindOperand = (operand: SyntaxNode): Expression =>
        this.requireType(this.bindExpression(operand, level), "number", operator);
      return { type: "arithmetic", operator, args: [bindOperand(left), bindOperand(right)] };
    }
    // A condition used as a number is 1 or 0, so that avg(status = 'won') is a rate.
    const [one, zero] = [1, 0].map((value) => ({ type: "literal", value })) as [Expression, Expression];
    return { type: "conditional", condition: this.bindPredicate(node, level), args: [one, zero] };
  }

  bindPredicate(node: SyntaxNode, level: Level): Predicate {
    if (node.type === "call" && node.name === "has_related") return this.bindRelated(node);
    if (node.type !== "operator" || /^(?:[-+*/]|where)$/.test(node.name)) {
      const value = this.bindExpression(node, level);
      if (this.getValueType(value) === "boolean") return { type: "in", values: [true], args: [value] };
      throw createQueryError(`${formatFormula(value)} is not a condition.`, "Compare it, as in status = 'paid'.");
    }
    const { name } = node;
    const [left, right] = node.args as [SyntaxNode, SyntaxNode];
    if (name === "not") return { type: "not", operands: [this.bindPredicate(left, level)] };
    if (name === "and" || name === "or") {
      const operands = node.args.map((operand) => this.bindPredicate(operand, level));
      return {
        type: name,
        operands: operands.flatMap((operand) => (operand.type === name ? operand.operands : [operand])),
      };
    }
    const value = this.bindExpression(left, level);
    if (name === "is missing") return { type: "isMissing", args: [value] };
    if (name === "in list") {
      return {
        type: "in",
        values: node.args.slice(1).map((item) => getLiteral(item, "Each item of a list")),
        args: [value],
      };
    }
    if (name === "in") {
      const call = right.type === "call" ? right : { name: "", args: [] };
      const period = parsePeriodCall(
        call.name,
        call.args.map((item) => getLiteral(item, "Each argument of a period")),
      );
      return { type: "inPeriod", period, args: [this.requireType(value, "time", "A period")] };
    }
    const position = (["anywhere", "start", "end"] as const).find((key) => textOperators[key] === name);
    if (position) {
      return {
        type: "matchText",
        pattern: { text: String(getLiteral(right, `The text after ${name}`)), position },
        args: [value],
      };
    }
    return this.bindComparison(name as ComparisonOperator, value, this.bindExpression(right, level));
  }

  private bindComparison(operator: ComparisonOperator, left: Expression, right: Expression): Predicate {
    if (left.type === "literal" && right.type !== "literal") {
      return this.bindComparison(mirroredOperators[operator] ?? operator, right, left);
    }
    if (right.type === "literal" && right.value === null) {
      throw createQueryError("A comparison with null is never true.", "Use `is missing` or `is not missing`.");
    }
    const valueType = this.getValueType(left);
    let test: Predicate | undefined;
    if (right.type === "literal" && valueType === "time") {
      test = { type: "inPeriod", period: { type: "range", ...toComparisonRange(operator, right.value) }, args: [left] };
    } else if (
      right.type === "literal" &&
      typeof right.value === "string" &&
      (valueType === "boolean" || valueType === "number")
    ) {
      // `in` tests the stored value, such as 'yes', where `compare` would test the decoded number.
      if (operator !== "=" && operator !== "<>") this.requireType(right, "number", operator);
      test = { type: "in", values: [right.value], args: [left] };
    }
    if (!test) return { type: "compare", operator, args: [left, right] };
    return operator === "<>" ? { type: "not", operands: [test] } : test;
  }

  private bindRelated(call: CallNode): Predicate {
    checkCall(call);
    const [entity, related] = call.args.slice(0, 2).map((argument) => {
      if (argument.type !== "name") throw createQueryError("The first two arguments of has_related must be tables.");
      return requireEntity(this.names.model, argument.name).name;
    }) as [string, string];
    return { type: "hasRelated", entity, related, filter: call.args[2] && this.bindPredicate(call.args[2], "row") };
  }

  private bindCall(call: CallNode, level: Level): Expression {
    checkCall(call);
    const name = getFunctionName(call);
    if (aggregateFunctions.includes(name)) {
      if (level === "group") return this.bindAggregate(call);
      throw createQueryError(`${name} cannot be used inside another aggregate or a row condition.`);
    }
    const [first, second, third] = call.args as [SyntaxNode, SyntaxNode, SyntaxNode?];
    const bind = (node: SyntaxNode): Expression => this.bindExpression(node, level);
    const bindTime = (node: SyntaxNode): Expression => this.requireType(bind(node), "time", name);
    const scalarName = scalarFunctions.find((candidate) => candidate === name);
    if (scalarName) return { type: "function", name: scalarName, args: call.args.map(bind) };
    switch (name) {
      case "today":
        return { type: "today" };
      case "days_between":
        return { type: "dateDifference", args: [bindTime(second), bindTime(first)] };
      case "bucket":
        return { type: "timeBucket", unit: getOption(second, timeUnits), args: [bindTime(first)] };
      case "part":
        return { type: "timePart", part: getOption(second, timeParts), args: [bindTime(first)] };
      case "bin": {
        const width = Number(getLiteral(second, "The width of a bin"));
        if (!(width > 0)) throw createQueryError("The width of a bin must be a number above 0.");
        return { type: "bin", width, args: [this.requireType(bind(first), "number", name)] };
      }
      case "if": {
        const otherwise = bind(third ?? { type: "literal", value: null });
        return { type: "conditional", condition: this.bindPredicate(first, level), args: [bind(second), otherwise] };
      }
      default:
        throw createQueryError(`${name} is a condition, so it belongs after \`where\`.`);
    }
  }

  private bindAggregate(call: CallNode): Expression {
    const name = (call.isDistinct ? "countDistinct" : getFunctionName(call)) as AggregateExpression["name"];
    const [first, second] = call.args;
    if (first?.type === "operator" && first.name === "where") {
      const [value, condition] = first.args as [SyntaxNode, SyntaxNode];
      const aggregate = this.bindAggregate({ ...call, args: call.args.with(0, value) });
      return restrictAggregates(aggregate, this.bindPredicate(condition, "row"));
    }
    const { model } = this.names;
    if (name === "count") {
      const isTable = first?.type === "name" && !this.names.isField(first) && findNamed(model.entities, first.name);
      const isConstant = first?.type === "literal" && first.value !== null;
      if (isTable) return { type: "aggregate", name, args: [], entity: isTable.name };
      if (!first || first.type === "allRows" || isConstant) {
        const table = first?.type === "allRows" ? first.table : undefined;
        return { type: "aggregate", name, args: [], entity: this.names.resolveRows(table ?? call.grain) };
      }
      // count(status = 'paid') counts the rows that pass, where SQL would count every row.
      if (first.type === "operator" && !/^[-+*/]$/.test(first.name)) {
        return restrictAggregates(this.bindAggregate({ ...call, args: [] }), this.bindPredicate(first, "row"));
      }
    }
    if (name === "percentile") {
      const fraction = getLiteral(second, "The fraction of a percentile");
      if (typeof fraction !== "number" || fraction < 0 || fraction > 1) {
        throw createQueryError(`The fraction of a percentile must be from 0 to 1, not ${fraction}.`);
      }
    }
    const args = call.args.map((argument) => this.bindExpression(argument, "row"));
    if (!/^(?:count|min|max)/.test(name)) for (const argument of args) this.requireType(argument, "number", name);
    return { type: "aggregate", name, args, entity: call.grain && requireEntity(model, call.grain).name };
  }

  private getValueType(expression: Expression): string | undefined {
    if (expression.type === "today") return "time";
    if (expression.type === "literal") return typeof expression.value === "string" ? "text" : undefined;
    if (expression.type === "aggregate" && /^(?:min|max)$/.test(expression.name))
      return this.getValueType(expression.args[0] as Expression);
    return expression.type === "field" ? getModelIndex(this.names.model).getField(expression).valueType : undefined;
  }

  private requireType(expression: Expression, expected: "number" | "time", usage: string): Expression {
    const actual = this.getValueType(expression) ?? "unknown";
    if (actual === "unknown" || actual === expected || (expected === "number" && actual === "boolean"))
      return expression;
    const text = formatFormula(expression, expression.type === "field" ? expression.entity : undefined);
    const hint = actual === "time" ? "Use days_between(start, end) for a difference of dates." : undefined;
    throw createQueryError(`${usage} needs a ${expected} value, but ${text} has type ${actual}.`, hint);
  }
}
