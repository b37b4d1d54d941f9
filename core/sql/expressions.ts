import type { FunctionName, FunctionOptions } from "./functions";
import type { CallExpression, SqlExpression, SqlValue } from "./select-query";

type BinaryOperator = Extract<SqlExpression, { type: "binary" }>["operator"];

export function createColumn(name: string, table?: string): SqlExpression {
  return { type: "column", table, name };
}

export function createLiteral(value: SqlValue): SqlExpression {
  return { type: "literal", value };
}

/** A number is taken as a literal. */
export function createBinary(
  left: SqlExpression | number,
  operator: BinaryOperator,
  right: SqlExpression | number,
): SqlExpression {
  return { type: "binary", operator, left: toExpression(left), right: toExpression(right) };
}

export function createCall<Name extends FunctionName>(
  name: Name,
  args: (SqlExpression | number)[],
  ...[option]: FunctionOptions[Name] extends undefined ? [] : [FunctionOptions[Name]]
): SqlExpression {
  return { type: "call", name, args: args.map(toExpression), option } as CallExpression;
}

export function createValueTest(operand: SqlExpression, values: SqlValue[]): SqlExpression {
  return createMembershipTest(operand, values.map(createLiteral));
}

/** `=` for one value, IN for several. */
export function createMembershipTest(operand: SqlExpression, literals: SqlExpression[]): SqlExpression {
  const [first, second] = literals;
  return first && !second ? createBinary(operand, "=", first) : { type: "in", operands: [operand], values: literals };
}

/** Skips undefined conditions. With no condition, AND is true and OR is false. */
export function combineConditions(type: "and" | "or", conditions: (SqlExpression | undefined)[]): SqlExpression {
  const operands = conditions.flatMap((condition) =>
    condition?.type === type ? condition.operands : (condition ?? []),
  );
  const [first, second] = operands;
  return first && !second ? first : { type, operands };
}

const oppositeOperators: Partial<Record<BinaryOperator, BinaryOperator>> = {
  "=": "<>",
  "<>": "=",
  "<": ">=",
  "<=": ">",
  ">": "<=",
  ">=": "<",
};

/** SQL's NOT, under which an unknown result stays unknown, in its most readable form. */
export function negateCondition(condition: SqlExpression): SqlExpression {
  if (condition.type === "isNull" || condition.type === "in" || condition.type === "exists") {
    return { ...condition, negated: !condition.negated };
  }
  const operator = condition.type === "binary" && oppositeOperators[condition.operator];
  return operator ? { ...condition, operator } : { type: "not", operand: condition };
}

function toExpression(value: SqlExpression | number): SqlExpression {
  return typeof value === "number" ? createLiteral(value) : value;
}
