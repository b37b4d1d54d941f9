import { z } from "zod";
import { joinSchema } from "../contract/schema";
import { aggregateNames, timeParts, timeUnits } from "../sql/functions";
import type { Expression, Predicate, SemanticQuery, Stage } from "./semantic-query";
import { scalarFunctions } from "./semantic-query";
import { calendarUnits } from "./time-period";

/** Both count JSON values, and bound the work of parsing and lowering a query. */
const maxDepth = 48;
const maxValueCount = 20_000;
const maxStageCount = 20;

const name = z.string().min(1).max(1000);
const names = z.array(name);
const count = z.int().min(1).max(100_000);
const scalar = z.union([z.string().max(10_000), z.number(), z.boolean(), z.null()]);
const calendarUnit = z.enum(calendarUnits);
const localTime = z.union([z.iso.date(), z.iso.datetime({ local: true }).refine((text) => !text.endsWith("Z"))]);

function defineNode<Type extends string, Shape extends z.ZodRawShape>(
  types: Type | Type[],
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type> } & Shape, z.core.$strict> {
  return z.strictObject({ type: z.literal([types].flat() as Type[]), ...shape }) as never;
}

const expression: z.ZodType<Expression> = z.lazy(() => expressionNode);
const predicate: z.ZodType<Predicate> = z.lazy(() => predicateNode);
const query: z.ZodType<SemanticQuery> = z.lazy(() => queryNode);
const oneArgument = z.tuple([expression]);
const twoArguments = z.tuple([expression, expression]);

const argumentCounts: Record<string, [min: number, max: number]> = {
  count: [0, 1],
  percentile: [2, 2],
  corr: [2, 2],
  nullif: [2, 2],
  round: [1, 2],
  coalesce: [2, 50],
  concat: [1, 50],
};

function checkArgumentCount(node: { name: string; args: unknown[] }, context: z.RefinementCtx): void {
  const [min, max] = argumentCounts[node.name] ?? [1, 1];
  if (node.args.length >= min && node.args.length <= max) return;
  context.addIssue(
    `${node.name} has ${node.args.length} arguments; it takes ${min === max ? min : `${min} to ${max}`}.`,
  );
}

const expressionNode = z.discriminatedUnion("type", [
  defineNode("field", { entity: name, name, readsCurrency: z.boolean().optional() }),
  defineNode("aggregate", {
    name: z.enum([...aggregateNames, "closing"]),
    args: z.array(expression),
    entity: name.optional(),
    filter: predicate.optional(),
  }).superRefine(checkArgumentCount),
  defineNode("output", { name }),
  defineNode("literal", { value: scalar }),
  defineNode("metric", { name, filter: predicate.optional() }),
  defineNode("arithmetic", { operator: z.enum(["+", "-", "*", "/"]), args: twoArguments }),
  defineNode("timeBucket", { unit: z.enum(timeUnits), args: oneArgument }),
  defineNode("timePart", { part: z.enum(timeParts), args: oneArgument }),
  defineNode("dateDifference", { args: twoArguments }),
  defineNode("today", {}),
  defineNode("bin", { width: z.number().positive(), args: oneArgument }),
  defineNode("function", {
    name: z.enum(scalarFunctions),
    args: z.array(expression),
  }).superRefine(checkArgumentCount),
  defineNode("conditional", { condition: predicate, args: twoArguments }),
  defineNode("subquery", { query }),
]);

const timePeriodSchema = z.discriminatedUnion("type", [
  defineNode("range", { from: localTime.optional(), until: localTime.optional() }),
  defineNode("calendar", {
    unit: calendarUnit,
    offset: z.int().min(-100_000).max(100_000),
    count: count.optional(),
    endsToday: z.boolean().optional(),
  }),
  defineNode("trailing", { unit: calendarUnit, count }),
]);

const predicateNode = z.discriminatedUnion("type", [
  defineNode(["and", "or"], { operands: z.array(predicate) }),
  defineNode("not", { operands: z.tuple([predicate]) }),
  defineNode("compare", { operator: z.enum(["=", "<>", "<", "<=", ">", ">="]), args: twoArguments }),
  defineNode("in", { values: z.array(scalar), args: oneArgument, asGrouped: z.boolean().optional() }),
  defineNode("inQuery", { query, args: oneArgument }),
  defineNode("matchText", {
    pattern: z.strictObject({ text: z.string().max(10_000), position: z.enum(["anywhere", "start", "end"]) }),
    args: oneArgument,
  }),
  defineNode("isMissing", { args: oneArgument }),
  defineNode("inPeriod", { period: timePeriodSchema, args: oneArgument }),
  defineNode("hasRelated", { entity: name, related: name, filter: predicate.optional() }),
]);

const hidden = z.boolean().optional();
const outputShape = { name, expression, hidden, asStored: z.boolean().optional() };
const outputs = z.array(z.strictObject(outputShape));
const sortKeys = z.array(z.strictObject({ name, descending: z.boolean().optional() }));
const seriesShape = { name, measure: name, time: name };

const stage: z.ZodType<Stage> = z.discriminatedUnion("type", [
  defineNode("filter", { predicate }),
  defineNode("derive", outputShape),
  defineNode("rank", { name, hidden, partitionBy: names, orderBy: sortKeys }),
  defineNode("change", { ...seriesShape, periodCount: count, form: z.enum(["previous", "difference", "percent"]) }),
  defineNode("share", { name, measure: name, partitionBy: names }),
  defineNode("running", {
    ...seriesShape,
    aggregate: z.enum(["sum", "avg", "min", "max"]),
    periodCount: count.optional(),
  }),
  defineNode("aggregate", { dimensions: outputs, measures: outputs }),
  defineNode("sort", { keys: z.union([sortKeys, z.literal("random")]) }),
  defineNode("limit", { count: z.int().min(0), offset: z.int().min(0).optional() }),
]);

const queryNode = z.strictObject({
  entity: name.optional(),
  dimensions: outputs,
  measures: outputs,
  filter: predicate.optional(),
  stages: z.array(stage).max(maxStageCount, {
    error: ({ input }) => `The query has ${(input as unknown[]).length} stages; the limit is ${maxStageCount}.`,
  }),
  distinct: z.boolean().optional(),
  joins: z.array(joinSchema).optional(),
  dropUnmatched: z.boolean().optional(),
  ignoreDefaultFilters: z.boolean().optional(),
});

/** Measures level by level, so that no input overflows the stack. */
function checkSize(input: unknown, context: z.RefinementCtx): void {
  let [depth, valueCount] = [0, 0];
  for (let level = [input]; level.length > 0; depth++) {
    valueCount += level.length;
    level = level.flatMap((value) => (typeof value === "object" && value !== null ? Object.values(value) : []));
  }
  if (depth > maxDepth) context.addIssue(`The query is nested ${depth} levels deep; the limit is ${maxDepth}.`);
  if (valueCount > maxValueCount)
    context.addIssue(`The query has ${valueCount} values; the limit is ${maxValueCount}.`);
}

const boundedJson = z.unknown().superRefine(checkSize);

/** These check the shape and the size. `lowerSemanticQuery` checks the names against a model. */
export const semanticQuerySchema = boundedJson.pipe(query) as z.ZodType<SemanticQuery, SemanticQuery>;
export const predicateSchema = boundedJson.pipe(predicate) as z.ZodType<Predicate, Predicate>;
