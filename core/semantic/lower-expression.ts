import {
  combineConditions,
  createBinary,
  createCall,
  createLiteral,
  createMembershipTest,
  createValueTest,
  negateCondition,
} from "../sql/expressions";
import type { SqlExpression, SqlValue } from "../sql/select-query";
import { createComparison } from "./create-comparison";
import { decodeValue, toDisplayValue } from "./decode-value";
import { lowerPeriodTest } from "./lower-period";
import type { LoweredValue, LoweringContext } from "./lowering-context";
import { createQueryError } from "./model-index";
import type { AggregateExpression, Expression, FieldReference, Predicate } from "./semantic-query";
import { listSpellings } from "./spellings";
import { getArithmeticTraits, getLiteralTraits } from "./value-traits";

/** Resolves the nodes whose SQL depends on the clause. A resolver omits the methods for nodes that its clause forbids. */
export interface NameResolver {
  resolveField?(field: FieldReference): LoweredValue;
  resolveOutput?(name: string): LoweredValue;
  resolveAggregate?(aggregate: AggregateExpression): LoweredValue;
  resolveRelated?(predicate: Extract<Predicate, { type: "hasRelated" }>, negated: boolean): SqlExpression;
}

/** Booleans are decoded to 1 and 0, so that they can be added up on every engine. */
function normalizeLiteral(value: SqlValue): SqlValue {
  return typeof value === "boolean" ? Number(value) : value;
}

/** Text names a stored value, such as "TBD" among numbers, which decoding would turn into NULL. */
function isStoredValueTest(predicate: Predicate, { storedAs }: LoweredValue): boolean {
  if (predicate.type !== "in") return predicate.type === "matchText";
  const type = storedAs?.encoding?.type;
  return type === "boolean" || (type !== "trimmed" && predicate.values.some((item) => typeof item === "string"));
}

/** Replaces a text literal by the spelling that the decoded `field` has for it. */
function toShownSpelling(sql: SqlExpression, { storedAs: field }: LoweredValue): SqlExpression {
  const encoding = field?.encoding;
  if (encoding?.type !== "trimmed" || sql.type !== "literal" || typeof sql.value !== "string") return sql;
  return createLiteral(listSpellings(sql.value, encoding)[0] as string);
}

/** The literal to compare with `operand`. It has the column's type if `operand` is the stored form of `value`. */
function createOperandLiteral(item: SqlValue, operand: SqlExpression, value: LoweredValue): SqlExpression {
  const columnType = operand === value.sql ? value.storedAs?.columnType : undefined;
  return { type: "literal", value: normalizeLiteral(item), columnType };
}

/** Turns expressions and predicates into SQL expressions. Metrics must have been expanded. */
export class ExpressionLowerer {
  constructor(
    private readonly context: LoweringContext,
    private readonly resolver: NameResolver,
  ) {}

  lowerDecoded(expression: Expression): SqlExpression {
    return decodeValue(this.lowerValue(expression), this.context.timeZone);
  }

  lowerValue(expression: Expression): LoweredValue {
    const { resolver, context } = this;
    const decode = (value: LoweredValue): SqlExpression => decodeValue(value, context.timeZone);
    const requireValue = (value: LoweredValue | undefined): LoweredValue => {
      if (value) return value;
      const name = "name" in expression ? expression.name : "";
      throw createQueryError(`The ${expression.type} ${name} is not allowed in this part of the query.`);
    };
    switch (expression.type) {
      case "field":
        return requireValue(resolver.resolveField?.(expression));
      case "output":
        return requireValue(resolver.resolveOutput?.(expression.name));
      case "aggregate":
        return requireValue(resolver.resolveAggregate?.(expression));
      case "metric":
        return requireValue(undefined);
      case "literal":
        return {
          sql: createLiteral(normalizeLiteral(expression.value)),
          notNull: expression.value !== null,
          ...getLiteralTraits(expression.value),
        };
      case "today":
        return { sql: createCall("timestamp", [], context.today), notNull: true };
      case "subquery":
        return { sql: { type: "subquery", query: context.lowerSubquery(expression.query) } };
      case "arithmetic": {
        const { operator, args } = expression;
        const [left, right] = [this.lowerValue(args[0]), this.lowerValue(args[1])];
        const sql =
          operator === "/"
            ? createCall("divideSafely", [decode(left), decode(right)])
            : createBinary(decode(left), operator, decode(right));
        return { sql, ...getArithmeticTraits(operator, left, right) };
      }
      case "timeBucket":
        return this.lowerBucket(expression);
      case "timePart":
        return { sql: createCall("extractTimePart", [this.lowerDecoded(expression.args[0])], expression.part) };
      case "dateDifference": {
        const times = expression.args.map((time) => this.lowerDecoded(time));
        return { sql: createCall("subtractTimes", times), unit: { type: "duration", unit: "day" } };
      }
      case "bin": {
        const value = this.lowerValue(expression.args[0]);
        const index = createCall("floor", [createCall("divideSafely", [decode(value), expression.width])]);
        return { sql: createBinary(index, "*", expression.width), unit: value.unit };
      }
      case "function": {
        const { name } = expression;
        const values = expression.args.map((argument) => this.lowerValue(argument));
        const args = values.map(decode);
        const sql = name === "concat" ? createCall(name, args, " ") : createCall(name, args);
        const { unit, isAdditive, isQuantity, isFactor } =
          name === "length" || name === "concat" ? ({} as LoweredValue) : (values[0] as LoweredValue);
        return { sql, unit, isQuantity, isFactor, isAdditive: isAdditive && (name === "round" || name === "coalesce") };
      }
      case "conditional": {
        const [result, otherwise] = [this.lowerValue(expression.args[0]), this.lowerValue(expression.args[1])];
        const branches = [{ condition: this.lowerPredicate(expression.condition), result: decode(result) }];
        const rest = decode(otherwise);
        // Nested conditionals are written as one CASE.
        const sql: SqlExpression =
          rest.type === "case"
            ? { ...rest, branches: [...branches, ...rest.branches] }
            : { type: "case", branches, otherwise: rest };
        return { sql, unit: result.unit ?? otherwise.unit };
      }
    }
  }

  private lowerBucket({ unit, args }: Extract<Expression, { type: "timeBucket" }>): LoweredValue {
    const value = this.lowerValue(args[0]);
    const time = decodeValue(value, this.context.timeZone);
    if (value.bucket === unit) return { sql: time, bucket: unit };
    if (value.bucket === "year" && unit === "decade") {
      return {
        sql: createBinary(createCall("floor", [createCall("divideSafely", [time, 10])]), "*", 10),
        bucket: unit,
      };
    }
    if (value.bucket && value.bucket !== "day")
      throw createQueryError(`A ${value.bucket} cannot be grouped by ${unit}.`);
    const timestamp = value.bucket ? createCall("parseTime", [time], "iso") : time;
    return { sql: createCall("truncateTime", [timestamp], unit), bucket: unit };
  }

  /** Negation is pushed down to the tests, where a NULL operand makes it true. */
  lowerPredicate(predicate: Predicate, negated = false): SqlExpression {
    switch (predicate.type) {
      case "not":
        return this.lowerPredicate(predicate.operands[0], !negated);
      case "and":
      case "or": {
        const operands = predicate.operands.map((operand) => this.lowerPredicate(operand, negated));
        return combineConditions((predicate.type === "and") !== negated ? "and" : "or", operands);
      }
      case "hasRelated": {
        const condition = this.resolver.resolveRelated?.(predicate, negated);
        if (!condition)
          throw createQueryError(`A test for related ${predicate.related} belongs in the query's filter.`);
        return condition;
      }
      case "isMissing": {
        const value = this.lowerValue(predicate.args[0]);
        const decoded = decodeValue(value, this.context.timeZone);
        const operand =
          value.storedAs?.valueType === "text" ? createCall("nullif", [decoded, createLiteral("")]) : decoded;
        return { type: "isNull", operand, negated };
      }
      default: {
        if (predicate.type === "in" && predicate.asGrouped) return this.lowerGroupTest(predicate, negated);
        const values = predicate.args.map((argument) => this.lowerValue(argument));
        const condition = this.lowerTest(predicate, values as [LoweredValue, LoweredValue]);
        if (!negated) return condition;
        if (predicate.type === "inQuery")
          return negateCondition(createCall("coalesce", [condition, createLiteral(false)]));
        const nullTests = values.flatMap((value): SqlExpression[] => {
          const operand = isStoredValueTest(predicate, value) ? value.sql : decodeValue(value, "UTC");
          return value.notNull && operand === value.sql ? [] : [{ type: "isNull", operand }];
        });
        return combineConditions("or", [negateCondition(condition), ...nullTests]);
      }
    }
  }

  private lowerGroupTest({ args, values }: Extract<Predicate, { type: "in" }>, negated: boolean): SqlExpression {
    const value = this.lowerValue(args[0]);
    const encoding = value.storedAs?.encoding;
    const isNativeNumber = encoding?.type === "number" && encoding.isNative;
    const sql = isNativeNumber ? decodeValue(value, "UTC") : toDisplayValue(value, this.context.timeZone).sql;
    const isTimestamp = encoding?.type === "time" && (encoding.formats[0] === "native" || sql !== value.sql);
    const isNativeBoolean = encoding?.type === "boolean" && encoding.trueValues[0] === true && sql === value.sql;
    // A result has booleans as 1 and 0 and times as text, which an engine may not compare with the column's type.
    const toLiteral = (item: SqlValue): SqlExpression =>
      isTimestamp && /^(?!0000)\d{4}-\d\d-\d\d/.test(String(item))
        ? createCall("timestamp", [], String(item))
        : isNativeBoolean
          ? createLiteral(Boolean(item))
          : toShownSpelling(createOperandLiteral(item, sql, value), value);
    const literals = values.filter((item) => item !== null).map(toLiteral);
    const test = literals.length > 0 ? createMembershipTest(sql, literals) : undefined;
    const hasNull = values.includes(null);
    const isNull: SqlExpression = { type: "isNull", operand: sql };
    if (!negated) return combineConditions("or", [test, hasNull ? isNull : undefined]);
    return combineConditions(hasNull ? "and" : "or", [test && negateCondition(test), { ...isNull, negated: hasNull }]);
  }

  private lowerTest(
    predicate: Extract<Predicate, { type: "compare" | "in" | "inQuery" | "matchText" | "inPeriod" }>,
    [value, other]: [LoweredValue, LoweredValue],
  ): SqlExpression {
    const { context } = this;
    const decoded = decodeValue(value, context.timeZone);
    switch (predicate.type) {
      case "compare":
        return createComparison(
          decoded,
          predicate.operator,
          toShownSpelling(decodeValue(other, context.timeZone), value),
        );
      case "inQuery":
        return { type: "in", operands: [decoded], values: context.lowerSubquery(predicate.query) };
      case "matchText":
        return createCall("matchText", [value.sql], predicate.pattern);
      case "inPeriod":
        return lowerPeriodTest(value, predicate.period, context);
      case "in": {
        const encoding = value.storedAs?.encoding;
        const values = predicate.values.filter((item) => item !== null);
        if (encoding?.type === "boolean") {
          const toStored = (item: SqlValue): SqlValue[] =>
            typeof item === "boolean" || item === 0 || item === 1
              ? encoding[item ? "trueValues" : "falseValues"]
              : [item];
          return createValueTest(value.sql, values.flatMap(toStored));
        }
        if (encoding?.type === "trimmed") {
          const spellings = new Set(values.flatMap((item) => listSpellings(item, encoding)));
          return createValueTest(createCall("trim", [value.sql]), [...spellings]);
        }
        const operand = isStoredValueTest(predicate, value) ? value.sql : decoded;
        return createMembershipTest(
          operand,
          values.map((item) => createOperandLiteral(item, operand, value)),
        );
      }
    }
  }
}
