import { Temporal } from "temporal-polyfill";
import type { ModelIndex } from "@/core/semantic/model-index";
import type { FieldReference, Output, Predicate, SemanticQuery, Stage } from "@/core/semantic/semantic-query";
import { type CalendarUnit, resolvePeriod, type TimePeriod, type TimeRange } from "@/core/semantic/time-period";
import { combinePredicates, listConjuncts, mapChildren, type QueryNode } from "@/core/semantic/traverse-query";
import { shiftDate } from "./board-filters";
import { describeRange } from "./describe-filters";
import { listNodes, listQueryNodes, type QueryScope } from "./query-scope";

type PeriodTest = Extract<Predicate, { type: "inPeriod" }>;

interface PeriodContext {
  index: ModelIndex;
  scope: QueryScope;
  period: TimePeriod;
  today: string;
}

interface AppliedPeriod {
  query: SemanticQuery;
  field: FieldReference;
  /** How the query's own use of time changed. */
  note?: string;
}

const isPeriodTest = (node: QueryNode): node is PeriodTest => node.type === "inPeriod";
const toJson = JSON.stringify;

/** The period of equal length before `period`. Whole months shift by months. Undefined for an open range. */
function getPreviousPeriod(period: TimePeriod, today: string): TimePeriod | undefined {
  if (period.type === "calendar") return { ...period, offset: period.offset - (period.count ?? 1) };
  const { from, until } = resolvePeriod(period, today);
  if (!from || !until) return undefined;
  const [start, end] = [Temporal.PlainDate.from(from), Temporal.PlainDate.from(until)];
  const length = start.until(end, { largestUnit: start.day === 1 && end.day === 1 ? "months" : "days" });
  return { type: "range", from: String(start.subtract(length)), until: from };
}

/** Shifts a comparison of a relative period with its predecessor to `context.period`. Undefined for other `tests`. */
function moveComparison(query: SemanticQuery, tests: PeriodTest[], context: PeriodContext): AppliedPeriod | undefined {
  const { index, period, today } = context;
  const describe = (value: TimePeriod | undefined): string => (value ? describeRange(resolvePeriod(value, today)) : "");
  const ownRanges = new Set(tests.map((test) => describe(test.period)));
  const current = tests.find(
    (test) => test.period.type !== "range" && ownRanges.has(describe(getPreviousPeriod(test.period, today))),
  );
  const field = current?.args[0];
  const previous = getPreviousPeriod(period, today);
  const isOneField = tests.every(({ args }) => toJson(args[0]) === toJson(field));
  if (!current || field?.type !== "field" || !previous || ownRanges.size !== 2 || !isOneField) return undefined;

  const moved = new Set<QueryNode>();
  function moveNode<Node extends QueryNode>(node: Node): Node {
    if (!isPeriodTest(node)) return mapChildren(node, moveNode);
    const test = { ...node, period: describe(node.period) === describe(current?.period) ? period : previous };
    moved.add(test);
    return test;
  }
  const others = listConjuncts(query.filter).filter((test) => !isPeriodTest(test) || !isTestOn(test, field));
  const result = {
    ...query,
    measures: query.measures.map((output) => ({ ...output, expression: moveNode(output.expression) })),
    filter: combinePredicates(others.map(moveNode)),
  };
  // A period in the formula of a metric cannot be moved.
  if (listQueryNodes(index, result).some((node) => isPeriodTest(node) && !moved.has(node))) return undefined;
  return { query: result, field, note: `Compares ${describe(period)} with ${describe(previous)}.` };
}

function isTestOn({ args: [value] }: PeriodTest, { entity, name }: FieldReference): boolean {
  return value.type === "field" && value.entity === entity && value.name === name;
}

/** The field of the query's relative period, else that of its time axis, else the default of the nearest entity. */
function findTimeField(query: SemanticQuery, { index, scope }: PeriodContext): FieldReference | undefined {
  const relativeTests = listConjuncts(query.filter).filter(
    (test) => isPeriodTest(test) && test.period.type !== "range",
  );
  const axes = query.measures.length > 0 ? query.dimensions.map(({ expression }) => expression) : [];
  const ownField = [...relativeTests, ...axes.filter(({ type }) => /^(?:field|timeBucket|timePart)$/.test(type))]
    .flatMap((node) => listNodes(index, node))
    .find((node): node is FieldReference => node.type === "field" && index.getField(node).role === "time");
  if (ownField) return ownField;
  const entity = scope.direct.map((name) => index.getEntity(name)).find(({ timeField }) => timeField);
  return entity?.timeField ? { type: "field", entity: entity.name, name: entity.timeField } : undefined;
}

function widenRange({ from, until }: TimeRange, unit: CalendarUnit): TimeRange {
  const getBucket = (date: string): TimeRange => resolvePeriod({ type: "calendar", unit, offset: 0 }, date);
  const lastDay = until && shiftDate(until, -1);
  return { from: from && getBucket(from).from, until: lastDay && getBucket(lastDay).until };
}

/** A change or a moving average reads earlier buckets, so the period selects whole buckets after it is computed. */
function filterAfterStage(
  stages: Stage[],
  stageIndex: number,
  time: Output | undefined,
  range: TimeRange,
): { stages: Stage[]; note?: string } | undefined {
  const isReduced = stages.slice(0, stageIndex).some(({ type }) => /^(?:aggregate|limit|share|rank)$/.test(type));
  if (time?.expression.type !== "timeBucket" || time.expression.unit === "decade" || isReduced) return undefined;
  const unit = time.expression.unit === "hour" ? "day" : time.expression.unit;
  const wholeRange = widenRange(range, unit);
  const predicate: Predicate = {
    type: "inPeriod",
    period: { type: "range", ...wholeRange },
    args: [{ type: "output", name: time.name }],
  };
  const isWidened = describeRange(wholeRange) !== describeRange(range);
  return {
    stages: stages.toSpliced(stageIndex + 1, 0, { type: "filter", predicate }),
    note: isWidened ? `Covers whole ${unit}s: ${describeRange(wholeRange)}.` : undefined,
  };
}

/** Restricts `query` to the period, in place of its own. Undefined if the period does not apply to it. */
export function applyPeriod(query: SemanticQuery, context: PeriodContext): AppliedPeriod | undefined {
  const { index, period, today } = context;
  const conjuncts = listConjuncts(query.filter);
  const nestedTests = listQueryNodes(index, query)
    .filter(isPeriodTest)
    .filter((test) => !conjuncts.includes(test));
  if (nestedTests.length > 0) return moveComparison(query, nestedTests, context);
  const field = findTimeField(query, context);
  if (!field) return undefined;

  const isOwnTest = (test: Predicate): test is PeriodTest =>
    isPeriodTest(test) && (test.args[0].type === "output" || isTestOn(test, field));
  const stageTests = query.stages.flatMap((stage) => (stage.type === "filter" ? listConjuncts(stage.predicate) : []));
  const replaced = [...conjuncts, ...stageTests].filter(isOwnTest).map((test) => resolvePeriod(test.period, today));
  const others = conjuncts.filter((test) => !isOwnTest(test));
  const stages = query.stages.flatMap((stage): Stage[] => {
    if (stage.type !== "filter") return [stage];
    const predicate = combinePredicates(listConjuncts(stage.predicate).filter((test) => !isOwnTest(test)));
    return predicate ? [{ ...stage, predicate }] : [];
  });
  const range = resolvePeriod(period, today);
  const ownText = replaced.map(describeRange).find((text) => text !== describeRange(range));
  const note = ownText && `Shows ${describeRange(range)} in place of its own period, ${ownText}.`;

  const stageIndex = stages.findLastIndex((stage) => "periodCount" in stage && stage.periodCount !== undefined);
  const stage = stages[stageIndex];
  if (!stage || !("time" in stage)) {
    const filter = combinePredicates([...others, { type: "inPeriod", period, args: [field] }]);
    return { query: { ...query, filter, stages }, field, note };
  }
  const time = query.dimensions.find(({ name }) => name === stage.time);
  const filtered = filterAfterStage(stages, stageIndex, time, range);
  if (!filtered) return undefined;
  const result = { ...query, filter: combinePredicates(others), stages: filtered.stages };
  return { query: result, field, note: [note, filtered.note].filter(Boolean).join(" ") || undefined };
}
