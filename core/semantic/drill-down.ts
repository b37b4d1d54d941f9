import { Temporal } from "temporal-polyfill";
import type { TimeUnit } from "../sql/functions";
import type { SqlValue } from "../sql/select-query";
import { expandQuery } from "./expand-query";
import { createQueryError, getModelIndex, type ModelIndex } from "./model-index";
import { NameAllocator } from "./name-allocator";
import type { SemanticModel } from "./semantic-model";
import type {
  AggregateExpression,
  Expression,
  FieldReference,
  Output,
  Predicate,
  SemanticQuery,
  Stage,
} from "./semantic-query";
import { addUnits, resolvePeriod } from "./time-period";
import {
  combinePredicates,
  listAggregates,
  listEntities,
  listFields,
  mapChildren,
  type QueryNode,
} from "./traverse-query";

/** A bar, point or cell of a grouped result. */
interface PointSelection {
  /** The name of the result column that gives its value. */
  measure: string;
  /** The result rows that it represents, each as its value of every dimension. A merged slice has several. */
  groups: Record<string, SqlValue>[];
}

export interface DrillDownPlan {
  /** Lists the rows that the measure aggregates. Absent if they are not the rows of one table. */
  rows?: SemanticQuery;
  /** Replaces `rows` for a result of SQL text. */
  rowsSql?: string;
  /** One for each dimension that has one value in the selection, or else for the only dimension that has several. */
  filters: { dimension: string; predicate: Predicate; query: SemanticQuery }[];
  breakdowns: { label: string; query: SemanticQuery }[];
}

/** Each group is an operand of an OR, and SQLite limits an expression's depth to 1,000. */
const maxGroupOperands = 400;
const maxBreakdowns = 12;
const maxListedFields = 100;
const finerUnits: Partial<Record<TimeUnit, TimeUnit>> = {
  decade: "year",
  year: "month",
  quarter: "month",
  month: "day",
  week: "day",
};

/** The query with its metrics expanded, and with the currency dimension that lowering would add. */
export function expandForDrillDown(model: SemanticModel, query: SemanticQuery): SemanticQuery {
  return expandQuery({ index: getModelIndex(model), recordAssumption: () => {} }, query);
}

/** Whether a result row is one group of stored rows. */
export function canDrillDown({ measures, stages }: SemanticQuery): boolean {
  return measures.length > 0 && stages.every(({ type }) => type !== "aggregate");
}

/** A time bucket is tested as a date range, so that an index applies and a board can use it as its period. */
export function createGroupTest(expression: Expression, values: SqlValue[]): Predicate {
  const [value] = values;
  const test: Predicate = { type: "in", values, args: [expression], asGrouped: true };
  if (
    expression.type !== "timeBucket" ||
    values.length > 1 ||
    expression.unit === "hour" ||
    expression.unit === "decade"
  )
    return test;
  const [, year, quarter, month = "01", day = "01"] =
    /^(\d{4})(?:-Q([1-4])|-(\d\d)(?:-(\d\d))?)?$/.exec(String(value)) ?? [];
  if (!year) return test;
  const from = new Temporal.PlainDate(Number(year), quarter ? 3 * Number(quarter) - 2 : Number(month), Number(day));
  const until = addUnits(from, 1, expression.unit);
  if (until.year > 9999) return test;
  return {
    type: "inPeriod",
    period: { type: "range", from: String(from), until: String(until) },
    args: expression.args,
  };
}

/** `rankField` orders the fields that a point can be broken down by, lowest first. Undefined leaves a field out. */
export function planDrillDown(
  model: SemanticModel,
  query: SemanticQuery,
  { measure, groups }: PointSelection,
  rankField: (field: FieldReference) => number | undefined = () => 0,
): DrillDownPlan {
  const index = getModelIndex(model);
  const expanded = expandForDrillDown(model, query);
  const listValues = ({ name }: Output): SqlValue[] => [...new Set(groups.map((group) => group[name] ?? null))];
  const createTest = (output: Output): Predicate => createGroupTest(output.expression, listValues(output));
  const constant = expanded.dimensions.filter((output) => listValues(output).length === 1);
  const varying = expanded.dimensions.filter((output) => !constant.includes(output));
  if (varying.length > 1 && groups.length > maxGroupOperands) {
    throw createQueryError(`The selection has ${groups.length} groups; the limit is ${maxGroupOperands}.`);
  }
  const testGroup = (group: PointSelection["groups"][number]): Predicate => {
    return {
      type: "and",
      operands: varying.map(({ name, expression }) => createGroupTest(expression, [group[name] ?? null])),
    };
  };
  const varyingTests: Predicate[] =
    varying.length > 1 ? [{ type: "or", operands: groups.map(testGroup) }] : varying.map(createTest);
  const filter = combinePredicates([query.filter, ...constant.map(createTest), ...varyingTests]);

  const measureName = findBaseMeasure(query, measure);
  const aggregates = expanded.measures.flatMap(({ name, expression }) =>
    name === measureName ? listAggregates(expression) : [],
  );
  const grains = aggregates.map(
    ({ entity, args }) => entity ?? index.findFinestEntity(args.flatMap(listEntities), query.joins) ?? query.entity,
  );
  const grain = new Set(grains).size === 1 ? grains[0] : undefined;
  const isToMany = (output: Output): boolean =>
    grains.some((from) => from && reachesMany(index, from, output.expression, query));

  const filters = (constant.length === 0 && varying.length === 1 ? varying : constant)
    .filter(({ hidden }) => !hidden)
    .map((output) => {
      // A hidden key tells apart two groups with one label.
      const predicate = createTest(output);
      const keyTests = constant.filter((other) => other.hidden && shareEntity(other, output)).map(createTest);
      const stages = query.stages.filter((stage) => isSortOfOutputs(stage, query));
      return {
        dimension: output.name,
        predicate,
        query: { ...query, stages, filter: combinePredicates([query.filter, predicate, ...keyTests]) },
      };
    });

  // A dimension on the many side stays joined, since a filter alone would not match the rows that have no partner.
  const joined = constant.filter(isToMany).map((output) => ({ ...output, hidden: true }));
  const measures = query.measures
    .filter(({ name }) => name === measureName)
    .map((output) => ({ ...output, hidden: undefined }));
  const dimensions =
    grains[0] === undefined || varying.some(isToMany) ? [] : listBreakdowns(index, grains[0], constant, rankField);
  const breakdowns = dimensions.map(({ name: label, expression }) => {
    const name = new NameAllocator([...measures, ...joined].map((output) => output.name)).allocate(label);
    const key = expression.type === "timeBucket" ? { name } : { name: measureName, descending: true };
    const stages: Stage[] = [{ type: "sort", keys: [key] }];
    return { label, query: { ...query, dimensions: [{ name, expression }, ...joined], measures, filter, stages } };
  });

  const hasToMany = expanded.dimensions.some(isToMany);
  const rows =
    grain === undefined || varying.some(isToMany)
      ? undefined
      : listRows(index, { ...expanded, filter }, grain, aggregates, hasToMany);
  return { rows, filters, breakdowns };
}

/** A share, change or running total represents the measure that it is computed from. */
function findBaseMeasure(query: SemanticQuery, name: string): string {
  const stage = query.stages.findLast((item) => "measure" in item && item.name === name && item.measure !== name);
  return stage && "measure" in stage
    ? findBaseMeasure({ ...query, stages: query.stages.filter((item) => item !== stage) }, stage.measure)
    : name;
}

function shareEntity(left: Output, right: Output): boolean {
  return listEntities(left.expression).some((entity) => listEntities(right.expression).includes(entity));
}

function isSortOfOutputs(stage: Stage, { dimensions, measures }: SemanticQuery): boolean {
  const names = [...dimensions, ...measures].map(({ name }) => name);
  return stage.type === "sort" && stage.keys !== "random" && stage.keys.every(({ name }) => names.includes(name));
}

function reachesMany(index: ModelIndex, grain: string, expression: Expression, { joins }: SemanticQuery): boolean {
  return index.findJoinTree(grain, listEntities(expression), joins).some(({ isToMany }) => isToMany);
}

function listRows(
  index: ModelIndex,
  query: SemanticQuery,
  grain: string,
  aggregates: AggregateExpression[],
  hasToManyDimension: boolean,
): SemanticQuery | undefined {
  const { fields, key, source, timeField } = index.getEntity(grain);
  if (source.type === "elements") return undefined;
  const createField = (name: string): FieldReference => ({ type: "field", entity: grain, name });
  const fieldOutputs: Output[] = fields
    .filter(({ valueType }) => valueType !== "binary")
    .slice(0, maxListedFields)
    .map(({ name }) => ({ name, expression: createField(name) }));
  const names = new NameAllocator(fieldOutputs.map(({ name }) => name));
  const values = new Map(aggregates.flatMap(({ args }) => args.slice(0, 1)).map((arg) => [JSON.stringify(arg), arg]));
  const valueOutputs = Array.from(
    values,
    ([json, expression]): Output =>
      fieldOutputs.find((output) => JSON.stringify(output.expression) === json) ?? {
        name: names.allocate(expression.type === "field" ? expression.name : "value"),
        expression,
      },
  );
  // The aggregated values follow the first column, so that they are on screen however wide the table is.
  const dimensions = [...new Set([...fieldOutputs.slice(0, 1), ...valueOutputs, ...fieldOutputs])];

  // The two counts of a rate have different filters, and its rows are those of either.
  const filters = aggregates.flatMap(({ filter }) => filter ?? []);
  const anyFilter: Predicate | undefined = filters.length > 1 ? { type: "or", operands: filters } : filters[0];
  const root: Predicate | undefined =
    query.entity === undefined || query.entity === grain
      ? undefined
      : { type: "hasRelated", entity: grain, related: query.entity };
  const filter = combinePredicates([query.filter, filters.length === aggregates.length ? anyFilter : undefined, root]);
  const stages: Stage[] = dimensions.some(({ name }) => name === timeField)
    ? [{ type: "sort", keys: [{ name: timeField as string }] }]
    : [];
  const rows: SemanticQuery = { ...query, entity: grain, dimensions, measures: [], filter, stages };
  if (!hasToManyDimension) return rows;

  // The subquery has the joins of the grouped query, and the outer query gives each of its rows once.
  const keyField = key.length === 1 ? fields.find(({ name, column = name }) => column === key[0]) : undefined;
  if (!keyField) return JSON.stringify(filter).match(/null|"not"/) ? undefined : rows;
  const expression = createField(keyField.name);
  const joined = query.dimensions.map((output, position) => ({ ...output, name: `group_${position}`, hidden: true }));
  const keys = { ...rows, dimensions: [{ name: "id", expression }, ...joined], stages: [] };
  return { ...rows, filter: { type: "inQuery", query: keys, args: [expression] }, ignoreDefaultFilters: true };
}

/** A finer period, then the dimensions of the grain and of the tables that it refers to. */
function listBreakdowns(
  index: ModelIndex,
  grain: string,
  constant: Output[],
  rankField: (field: FieldReference) => number | undefined,
): Output[] {
  const entities = [grain];
  for (let depth = 0; depth < 2; depth++) {
    const steps = entities.flatMap((entity) => index.graph.listSteps(entity)).filter(({ isToMany }) => !isToMany);
    entities.push(...new Set(steps.map(({ to }) => to).filter((entity) => !entities.includes(entity))));
  }

  const bucket = constant.map(({ expression }) => expression).find((expression) => expression.type === "timeBucket");
  const owner = entities.map((name) => index.getEntity(name)).find(({ timeField }) => timeField !== undefined);
  const time: Expression | undefined =
    bucket?.args[0] ?? (owner && { type: "field", entity: owner.name, name: owner.timeField as string });
  const unit = bucket ? finerUnits[bucket.unit] : "month";
  const periods: Output[] =
    time && unit ? [{ name: unit, expression: { type: "timeBucket", unit, args: [time] } }] : [];

  const fixed = constant.flatMap(({ expression }) => listFields(expression));
  const fields = entities.flatMap((entity) =>
    index.getEntity(entity).fields.flatMap(({ name, role, grainEntity }) => {
      const expression: FieldReference = { type: "field", entity, name };
      const isCandidate =
        role === "dimension" && !grainEntity && !fixed.some((field) => field.entity === entity && field.name === name);
      const rank = isCandidate ? rankField(expression) : undefined;
      const isOwn = entity === grain || index.getEntity(entity).source.type === "grouped";
      return rank === undefined ? [] : { name: isOwn ? name : `${entity} ${name}`, expression, rank };
    }),
  );
  return [...periods, ...fields.sort((a, b) => a.rank - b.rank)]
    .slice(0, maxBreakdowns)
    .map(({ name, expression }) => ({ name, expression }));
}

/** Replaces each relative period by its range on `today`. A stored result's "last month" is the month before it was read. */
export function fixPeriods(query: SemanticQuery, today: string): SemanticQuery {
  const fixNode = <Node extends QueryNode>(node: Node): Node =>
    node.type === "inPeriod"
      ? { ...node, period: { type: "range", ...resolvePeriod(node.period, today) } }
      : mapChildren(node, fixNode);
  const measures = query.measures.map((output) => ({ ...output, expression: fixNode(output.expression) }));
  return { ...query, measures, filter: query.filter && fixNode(query.filter) };
}
