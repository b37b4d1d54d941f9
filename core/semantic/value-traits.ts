import type { ValueFormat } from "../contract/value-format";
import type { Field, Unit } from "./semantic-model";

/** What is known of a numeric expression. It is derived by the same rules for a semantic query and for SQL text. */
export interface ValueTraits {
  unit?: Unit;
  /** The sum of several rows' values is the value of their combined group. */
  isAdditive?: boolean;
  /** A count, or an additive field with no unit: multiplying or dividing an amount by it keeps the unit. */
  isQuantity?: boolean;
  /** A literal. */
  isConstant?: boolean;
  /** A percentage, or a literal plus or minus one, as in `1 - discount`. */
  isFactor?: boolean;
  /** The literal 100, or a value that has been multiplied by it. */
  isHundredfold?: boolean;
  /** For a hundredfold value: the type of the unit that it had. */
  baseUnitType?: Unit["type"];
  /** A quotient of two values of one unit. */
  isRatio?: boolean;
}

export function getFieldTraits({ unit, additivity, role }: Field): ValueTraits {
  const isAdditive = role === "measure" && additivity === "additive";
  return { unit, isAdditive, isQuantity: isAdditive && !unit, isFactor: unit?.type === "percent" && unit.scale === 1 };
}

export function getLiteralTraits(value: unknown): ValueTraits {
  return { isConstant: true, isHundredfold: value === 100 };
}

export function getAggregateTraits(name: string, argument: ValueTraits = {}): ValueTraits {
  if (name === "count" || name === "countDistinct") return { isQuantity: true, isAdditive: name === "count" };
  if (name === "variance" || name === "corr") return {};
  return { unit: argument.unit, isQuantity: argument.isQuantity, isAdditive: name === "sum" };
}

export function getArithmeticTraits(operator: string, left: ValueTraits, right: ValueTraits): ValueTraits {
  return { ...combineTraits(operator, left, right), ...findPercentTraits(operator, left, right) };
}

/** Recognises `100 * part / whole`, in any order, and a fraction multiplied by 100. */
function findPercentTraits(operator: string, left: ValueTraits, right: ValueTraits): ValueTraits {
  const percent: ValueTraits = { unit: { type: "percent", scale: 100 } };
  if (operator === "/" && !left.isConstant && !right.isConstant && !right.isHundredfold) {
    if ((left.baseUnitType ?? left.unit?.type) !== right.unit?.type) return {};
    return left.isHundredfold ? percent : { isRatio: true };
  }
  const [literal, value] = left.isConstant ? [left, right] : [right, left];
  if (operator !== "*" || !literal.isConstant || !literal.isHundredfold || value.isConstant) return {};
  const isFraction = value.isRatio || (value.unit?.type === "percent" && value.unit.scale === 1);
  return isFraction ? percent : { isHundredfold: true, baseUnitType: value.unit?.type };
}

/** The unit is dropped wherever the operation may convert it, as `seconds / 60` and `amount * exchange_rate` do. */
function combineTraits(operator: string, left: ValueTraits, right: ValueTraits): ValueTraits {
  if (left.isConstant && right.isConstant) return { isConstant: true };
  if (operator === "+" || operator === "-") {
    const hasConflict = left.unit && right.unit && JSON.stringify(left.unit) !== JSON.stringify(right.unit);
    return {
      unit: hasConflict ? mergeUnits(left.unit, right.unit) : (left.unit ?? right.unit),
      isAdditive: left.isAdditive && right.isAdditive,
      isQuantity: left.isQuantity && right.isQuantity,
      isFactor: [left, right].every(({ isFactor, isConstant }) => isFactor || isConstant),
    };
  }
  const [value, scale] =
    operator === "*" && (left.isConstant || !isAmount(left)) && !right.isConstant ? [right, left] : [left, right];
  const isAdditive = value.isAdditive && scale.isConstant && (operator === "*" || operator === "/");
  if (!isAmount(value) || isAmount(scale) || operator === "%") return { isAdditive };
  if (scale.isQuantity || (scale.isFactor && operator === "*")) return { unit: value.unit };
  // The product is still an amount, in a currency that is not known.
  return { isAdditive, unit: operator === "*" && value.unit?.type === "currency" ? { type: "currency" } : undefined };
}

const isAmount = ({ unit }: ValueTraits): boolean => unit !== undefined && unit.type !== "percent";

function mergeUnits(left?: Unit, right?: Unit): Unit | undefined {
  return left?.type === "currency" && right?.type === "currency" ? { type: "currency" } : undefined;
}

/** `codeColumn` is the result column with each row's currency, if the amounts are in several. */
export function toValueFormat(unit: Unit | undefined, codeColumn = -1): ValueFormat | undefined {
  if (unit?.type !== "currency") return unit?.type === "other" ? undefined : unit;
  if (unit.field === undefined && !unit.codesBySymbol) return { type: "currency", code: unit.code };
  return { type: "currency", codeColumn: codeColumn < 0 ? undefined : codeColumn };
}
