import type { SqlValue } from "../../sql/select-query";
import type { AggregateExpression } from "../semantic-query";
import type { TimePeriod } from "../time-period";
import { listAggregates, listEntities, type QueryNode } from "../traverse-query";
import { formulaKeywords, textOperators } from "./keywords";

/** Higher binds tighter. */
const precedence = { where: 0, or: 1, and: 2, not: 3, test: 4, "+": 5, "-": 5, "*": 6, "/": 6, primary: 7 };

export function quoteFormulaName(name: string): string {
  const isPlain =
    /^[a-z_\u4e00-\u9fa5][\w\u4e00-\u9fa5]*$/i.test(name) && !formulaKeywords.includes(name.toLowerCase());
  return isPlain ? name : `"${name.replaceAll('"', '""')}"`;
}

function formatLiteral(value: SqlValue): string {
  return typeof value === "string" ? `'${value.replaceAll("'", "''")}'` : String(value);
}

function formatPeriodTest(period: TimePeriod): string {
  const formatCall = (name: string, ...args: SqlValue[]): string => `in ${name}(${args.map(formatLiteral).join(", ")})`;
  if (period.type === "trailing") return formatCall("trailing", period.unit, period.count);
  if (period.type === "range") return formatCall("range", period.from ?? null, period.until ?? null);
  const { endsToday, unit, offset, count } = period;
  return formatCall(endsToday ? "to_date" : "calendar", unit, offset, ...(count === undefined ? [] : [count]));
}

/** The entity that a formula is mainly about: the grain of its first aggregate, or the owner of its first column. */
export function findFormulaTable(node: QueryNode): string | undefined {
  return listAggregates(node)[0]?.entity ?? listEntities(node)[0];
}

/**
 * The formula text of an expression or a predicate. Columns of `table` are unqualified. The text parses back to the
 * same node, except for stage outputs and subqueries, which are only displayed.
 */
export function formatFormula(root: QueryNode, table?: string): string {
  function format(node: QueryNode, minPrecedence = precedence.where): string {
    const [text, level] = formatNode(node);
    return level < minPrecedence ? `(${text})` : text;
  }

  function formatCall(name: string, ...args: (QueryNode | string)[]): [string, number] {
    const texts = args.map((argument) => (typeof argument === "string" ? argument : format(argument, precedence.or)));
    return [`${name}(${texts.join(", ")})`, precedence.primary];
  }

  function formatTest(operand: QueryNode, rest: string): [string, number] {
    return [`${format(operand, precedence["+"])} ${rest}`, precedence.test];
  }

  function formatAggregate({ name, args, entity }: AggregateExpression): string {
    if (args.length === 0) return `count(${entity && entity !== table ? `${quoteFormulaName(entity)}.` : ""}*)`;
    const owners = new Set(args.flatMap(listEntities));
    const grain = entity && !(owners.size === 1 && owners.has(entity)) ? ` per ${quoteFormulaName(entity)}` : "";
    const opening = name === "countDistinct" ? "count(distinct " : `${name}(`;
    return `${opening}${args.map((argument) => format(argument, precedence.or)).join(", ")}${grain})`;
  }

  function formatNode(node: QueryNode): [text: string, precedence: number] {
    switch (node.type) {
      case "literal":
        return [formatLiteral(node.value), precedence.primary];
      case "output":
        return [quoteFormulaName(node.name), precedence.primary];
      case "field": {
        const qualifier = node.entity === table ? "" : `${quoteFormulaName(node.entity)}.`;
        return [qualifier + quoteFormulaName(node.name), precedence.primary];
      }
      case "metric":
      case "aggregate": {
        const text = node.type === "metric" ? quoteFormulaName(node.name) : formatAggregate(node);
        return node.filter ? [`${text} where ${format(node.filter)}`, precedence.where] : [text, precedence.primary];
      }
      case "arithmetic": {
        const level = precedence[node.operator];
        return [`${format(node.args[0], level)} ${node.operator} ${format(node.args[1], level + 1)}`, level];
      }
      case "function":
        return formatCall(node.name, ...node.args);
      case "today":
        return formatCall("today");
      case "timeBucket":
        return formatCall("bucket", ...node.args, formatLiteral(node.unit));
      case "timePart":
        return formatCall("part", ...node.args, formatLiteral(node.part));
      case "dateDifference":
        return formatCall("days_between", node.args[1], node.args[0]);
      case "bin":
        return formatCall("bin", ...node.args, String(node.width));
      case "conditional":
        return formatCall("if", node.condition, ...node.args);
      case "subquery": {
        const { dimensions, measures, filter } = node.query;
        const outputs = [...dimensions, ...measures].map(({ expression }) => format(expression, precedence.or));
        return formatCall("overall", `${outputs.join(", ")}${filter ? ` where ${format(filter)}` : ""}`);
      }
      case "and":
      case "or": {
        const level = precedence[node.type];
        return [node.operands.map((operand) => format(operand, level + 1)).join(` ${node.type} `), level];
      }
      case "not": {
        const [operand] = node.operands;
        if (operand.type === "isMissing") return formatTest(operand.args[0], "is not missing");
        if (operand.type === "in")
          return formatTest(operand.args[0], `not in (${operand.values.map(formatLiteral).join(", ")})`);
        return [`not ${format(operand, precedence.not)}`, precedence.not];
      }
      case "compare":
        return formatTest(node.args[0], `${node.operator} ${format(node.args[1], precedence["+"])}`);
      case "in":
        return formatTest(node.args[0], `in (${node.values.map(formatLiteral).join(", ")})`);
      case "inQuery":
        return formatTest(node.args[0], `in ${format({ type: "subquery", query: node.query })}`);
      case "matchText":
        return formatTest(node.args[0], `${textOperators[node.pattern.position]} ${formatLiteral(node.pattern.text)}`);
      case "isMissing":
        return formatTest(node.args[0], "is missing");
      case "inPeriod":
        return formatTest(node.args[0], formatPeriodTest(node.period));
      case "hasRelated": {
        const tables = [node.entity, node.related].map(quoteFormulaName);
        return formatCall("has_related", ...tables, ...(node.filter ? [node.filter] : []));
      }
    }
  }

  return format(root);
}
