import type { Expression, FieldReference, Predicate } from "@/core/semantic/semantic-query";
import { decline } from "../decline";
import type { Condition, Filter, Formula, Reference } from "../request";
import type { Catalog } from "../schema/catalog";

/** Returns the expression for a tested `Reference`: a field in the query's filter, and an output in a stage. */
export type ReferenceResolver = (ref: Reference) => Expression;

const oppositeOperators = { "=": "<>", "<": ">=", "<=": ">", ">": "<=", ">=": "<" } as const;
const textPositions = { contains: "anywhere", starts: "start", ends: "end" } as const;

export function createLiteral(value: string | number): Expression {
  return { type: "literal", value };
}

export function createField({ table, column = "" }: Reference): FieldReference {
  return { type: "field", entity: table, name: column };
}

export function negatePredicate(predicate: Predicate): Predicate {
  return { type: "not", operands: [predicate] };
}

export function createArithmetic(left: Expression, operator: "+" | "-" | "*" | "/", right: Expression): Expression {
  return { type: "arithmetic", operator, args: [left, right] };
}

export function createPercentage(part: Expression, whole: Expression): Expression {
  return createArithmetic(createArithmetic(createLiteral(100), "*", part), "/", whole);
}

export function applyBuckets(value: Expression, { unit, part, binWidth }: Reference): Expression {
  if (unit) return { type: "timeBucket", unit, args: [value] };
  if (part) return { type: "timePart", part, args: [value] };
  return binWidth ? { type: "bin", width: binWidth, args: [value] } : value;
}

const deductionName = /\b(discount|refund|fee|tax|paid|payment|credit|return|deposit|commission)/;

/** Whether NULL in an operand counts as 0. It does in a sum and in a deduction, but an unknown cost gives no profit. */
export function isNullAsZero({ operator, operands }: Formula, ref: Reference, catalog: Catalog): boolean {
  if (ref.aggregate || !catalog.isQuantity(ref)) return false;
  const { mayBeNull, words, defaultAggregate } = catalog.getColumn(ref);
  const isDeducted = operator === "-" && ref === operands[1] && deductionName.test(words);
  return mayBeNull && defaultAggregate === "sum" && (operator === "+" || isDeducted);
}

/** Whether a factor is a percentage from 0 to 100, so that it is divided by 100. */
export function isPercentFactor({ operator }: Formula, ref: Reference, catalog: Catalog): boolean {
  const { unit } = ref.column === undefined ? {} : catalog.getColumn(ref);
  return operator === "*" && unit?.type === "percent" && unit.scale === 100;
}

function buildFormula(formula: Formula, catalog: Catalog): Expression {
  const { operator, operands } = formula;
  const args = operands.map((operand): Expression => {
    if (typeof operand === "number") return createLiteral(operand);
    const value = buildExpression(operand, catalog);
    if (isNullAsZero(formula, operand, catalog))
      return { type: "function", name: "coalesce", args: [value, createLiteral(0)] };
    return isPercentFactor(formula, operand, catalog) ? createArithmetic(value, "/", createLiteral(100)) : value;
  }) as [Expression, Expression];
  if (operator === "days") return { type: "dateDifference", args };
  return operator === "percent" ? createPercentage(...args) : createArithmetic(args[0], operator, args[1]);
}

/** The value of `ref` for one row. A table stands for the columns that label its rows. */
function buildRowValue(ref: Reference, catalog: Catalog): Expression {
  if (ref.column === undefined) {
    const args = catalog.listDisplayColumns(ref.table).map((column) => createField(column.ref));
    return args.length === 1 ? (args[0] as Expression) : { type: "function", name: "concat", args };
  }
  if (ref.isMetric) return applyBuckets(catalog.getColumn(ref).rowExpression ?? decline(), ref);
  return applyBuckets(ref.formula ? buildFormula(ref.formula, catalog) : createField(ref), ref);
}

export function buildExpression(ref: Reference, catalog: Catalog): Expression {
  const { aggregate, table, column, parameter } = ref;
  if (!aggregate) return buildRowValue(ref, catalog);
  if (column === undefined) return { type: "aggregate", name: "count", args: [], entity: table };
  if (ref.isMetric && aggregate === catalog.getDefaultAggregate(ref)) return { type: "metric", name: column };
  const value = buildRowValue(ref, catalog);
  if (aggregate === "custom") return value;
  const extraArgs =
    parameter === undefined
      ? []
      : [typeof parameter === "number" ? createLiteral(parameter) : buildRowValue(parameter, catalog)];
  if (aggregate !== "count") return { type: "aggregate", name: aggregate, args: [value, ...extraArgs] };
  const { grain } = catalog.getColumn(ref);
  if (grain?.entity) return { type: "aggregate", name: "count", args: [], entity: grain.entity };
  const { samples, kind } = catalog.getColumn(ref);
  const mayBeBlank = samples.includes("") || (kind === "text" && catalog.getTable(table).estimated);
  const counted: Expression = mayBeBlank
    ? { type: "function", name: "nullif", args: [value, createLiteral("")] }
    : value;
  return { type: "aggregate", name: "countDistinct", args: [counted] };
}

/** A negated equality also selects NULL, and a negated range does not. */
function buildCondition({ ref, test, negated }: Condition, catalog: Catalog, resolve: ReferenceResolver): Predicate {
  const value = resolve(ref);
  const applyNegation = (predicate: Predicate): Predicate => (negated ? negatePredicate(predicate) : predicate);
  const compare = (operator: keyof typeof oppositeOperators, operand: Expression): Predicate =>
    operator === "="
      ? applyNegation({ type: "compare", operator, args: [value, operand] })
      : { type: "compare", operator: negated ? oppositeOperators[operator] : operator, args: [value, operand] };
  const isMissing: Predicate = { type: "isMissing", args: [value] };
  switch (test.type) {
    case "is":
      return applyNegation({ type: "in", values: test.values, args: [value] });
    case "compare":
      return compare(test.comparison, createLiteral(test.value));
    case "column":
      return compare(test.comparison, buildExpression(test.other, catalog));
    case "against": {
      const measures = [
        { name: test.aggregate, expression: buildExpression({ ...ref, aggregate: test.aggregate }, catalog) },
      ];
      return compare(test.comparison, { type: "subquery", query: { dimensions: [], measures, stages: [] } });
    }
    case "between":
      return {
        type: negated ? "or" : "and",
        operands: [compare(">=", createLiteral(test.low)), compare("<=", createLiteral(test.high))],
      };
    case "period": {
      const { from, until } = test;
      const inPeriod = applyNegation({
        type: "inPeriod",
        period: test.relative ?? { type: "range", from, until },
        args: [value],
      });
      return negated && !(from && until) ? { type: "and", operands: [inPeriod, negatePredicate(isMissing)] } : inPeriod;
    }
    case "missing":
    case "exists": {
      const isZero: Predicate = { type: "compare", operator: "=", args: [value, createLiteral(0)] };
      return applyNegation("orZero" in test && test.orZero ? { type: "or", operands: [isMissing, isZero] } : isMissing);
    }
    default:
      return applyNegation({
        type: "matchText",
        pattern: { text: test.text, position: textPositions[test.type] },
        args: [value],
      });
  }
}

export function buildPredicate(
  filter: Filter,
  catalog: Catalog,
  resolve: ReferenceResolver = (ref) => buildExpression(ref, catalog),
): Predicate {
  const operands = filter.map((condition) => buildCondition(condition, catalog, resolve));
  return operands.length > 1 ? { type: "or", operands } : (operands[0] as Predicate);
}
