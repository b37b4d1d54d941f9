import type {
  AggregateExpression,
  Expression,
  Output,
  Predicate,
  SemanticQuery,
  Stage,
} from "@/core/semantic/semantic-query";
import { combinePredicates, restrictAggregates } from "@/core/semantic/traverse-query";
import { decline } from "../decline";
import {
  createPresenceCondition,
  type Filter,
  isBucketed,
  isRows,
  isSameColumn,
  isSameReference,
  type Reference,
} from "../request";
import type { Catalog } from "../schema/catalog";
import {
  buildChangeStages,
  buildPeriodComparison,
  buildRunningStage,
  selectsWholeBuckets,
  toOutput,
} from "./build-analysis";
import {
  applyBuckets,
  buildExpression,
  buildPredicate,
  createField,
  createLiteral,
  createPercentage,
  negatePredicate,
} from "./build-expression";
import { getOutputName, OutputList } from "./output-list";
import type { QueryPlan, RelatedTest } from "./plan-types";

const countRows: AggregateExpression = { type: "aggregate", name: "count", args: [] };

/** The values of `key` that have a row that passes `filters`, or whose rows pass them in aggregate. */
function buildKeyQuery(key: Reference, filters: Filter[], catalog: Catalog): SemanticQuery {
  const measures: Output[] = [];
  const addMeasure = (ref: Reference): Expression => {
    const name = `measure_${measures.length + 1}`;
    measures.push({ name, expression: buildExpression(ref, catalog), hidden: true });
    return toOutput(name);
  };
  const { having = [], where = [] } = Object.groupBy(filters, ([{ ref }]) => (ref.aggregate ? "having" : "where"));
  const stages = having.map(
    (filter): Stage => ({ type: "filter", predicate: buildPredicate(filter, catalog, addMeasure) }),
  );
  const dimensions = [{ name: "value", expression: createField(key) }];
  return { dimensions, measures, filter: buildFilter(where, [], catalog), stages };
}

function buildFilter(filters: Filter[], related: RelatedTest[], catalog: Catalog): Predicate | undefined {
  const relatedTests = related.map(({ steps, where, negated, sharedValue }) => {
    const test: Predicate = sharedValue
      ? { type: "inQuery", args: [createField(sharedValue)], query: buildKeyQuery(sharedValue, where, catalog) }
      : {
          type: "hasRelated",
          entity: steps[0]?.from ?? "",
          related: steps.at(-1)?.to ?? "",
          filter: buildFilter(where, [], catalog),
        };
    return negated ? negatePredicate(test) : test;
  });
  return combinePredicates([...filters.map((filter) => buildPredicate(filter, catalog)), ...relatedTests]);
}

/** Builds the query for one plan. Each method appends the outputs and stages of one step, in the order that they apply. */
class QueryBuilder {
  private readonly outputs: OutputList;
  private readonly stages: Stage[] = [];
  private readonly measure?: Reference;
  private where: Filter[];
  /** The column that a sort by the measure uses, once a stage has derived another from it. */
  private rankedColumn?: string;

  constructor(
    private readonly plan: QueryPlan,
    private readonly catalog: Catalog,
  ) {
    this.outputs = new OutputList(plan.select, catalog);
    this.measure =
      plan.measures.find((ref) => plan.select.some((selected) => isSameReference(selected, ref))) ?? plan.measures[0];
    this.where = plan.where;
  }

  build(): SemanticQuery {
    const { plan, catalog } = this;
    if (plan.firstEvent) this.addFirstEvent(plan.firstEvent);
    else {
      for (const ref of plan.select) this.outputs.add(ref);
      for (const ref of plan.groupBy) this.addGroupKeys(ref);
      if (!plan.share || !plan.countsGroups) this.addStageFilters(plan.having);
      if (plan.share && !plan.countsGroups) this.addShare();
      if (plan.change || plan.running) this.addTimeAnalysis();
      if (plan.rollup) this.addRollup(plan.rollup);
      else if (plan.countsGroups) this.addGroupCount();
      else this.addRanking();
    }
    const steps = [
      ...plan.joins,
      ...[...plan.related, ...(plan.shareTests?.related ?? [])].flatMap((related) => related.steps),
    ];
    const { table: groupTable, measureTests } = plan.emptyGroups ?? {};
    const measureFilter = measureTests && buildFilter(measureTests.where, measureTests.related, catalog);
    const where = this.where.filter((filter) => !measureTests?.where.includes(filter));
    const related = plan.related.filter((test) => !measureTests?.related.includes(test));
    const isSummary = plan.measures.length > 0 || plan.firstEvent;
    return {
      entity: measureTests ? groupTable : isSummary ? undefined : plan.root,
      dimensions: this.outputs.list(false),
      measures: this.outputs
        .list(true)
        .map((output) => ({ ...output, expression: restrictAggregates(output.expression, measureFilter) })),
      filter: buildFilter(where, related, catalog),
      stages: this.stages,
      distinct: (plan.distinct && !plan.firstEvent) || undefined,
      joins: steps.length > 0 ? steps.map(({ join }) => join) : undefined,
      dropUnmatched: (plan.joins.length > 0 && !measureTests && !plan.share && plan.optional.length === 0) || undefined,
    };
  }

  /** Two rows with the same label are different groups, so a table is grouped by its key. */
  private addGroupKeys(ref: Reference): string[] {
    const { key } = this.catalog.getTable(ref.table);
    const isKeyed =
      isRows(ref) && (ref.table !== this.plan.root || this.plan.firstEvent !== undefined) && key.length > 0;
    return (isKeyed ? key.map((column) => column.ref) : [ref]).map((each) => this.outputs.add(each, true));
  }

  private buildStagePredicate(filter: Filter): Predicate {
    return buildPredicate(filter, this.catalog, (ref) => toOutput(this.outputs.add(ref, true)));
  }

  private addStageFilters(filters: Filter[]): void {
    for (const filter of filters) this.stages.push({ type: "filter", predicate: this.buildStagePredicate(filter) });
  }

  private addShare(): void {
    const { plan, catalog, measure = decline() } = this;
    this.rankedColumn = "percent";
    if (!plan.shareTests) {
      // "Share by channel each month" is of each month's total.
      const times = plan.groupBy.filter((ref) => ref.unit);
      const partition = plan.groupBy.length > 1 ? (times.length > 0 ? times : plan.groupBy.slice(0, -1)) : [];
      const partitionBy = [...partition, ...(plan.partition ?? [])].flatMap((ref) => this.addGroupKeys(ref));
      this.stages.unshift({
        type: "share",
        name: "percent",
        measure: this.outputs.add(measure),
        partitionBy: [...new Set(partitionBy)],
      });
      return;
    }
    const whole = buildExpression(measure, catalog);
    const restricted = restrictAggregates(whole, buildFilter(plan.shareTests.where, plan.shareTests.related, catalog));
    const part: Expression =
      measure.aggregate === "sum"
        ? { type: "function", name: "coalesce", args: [restricted, createLiteral(0)] }
        : restricted;
    this.outputs.replace(measure, [
      { name: this.outputs.add(measure), expression: part },
      { name: "percent", expression: createPercentage(part, whole) },
    ]);
  }

  private addTimeAnalysis(): void {
    const { plan, catalog, outputs, measure = decline() } = this;
    const { change, running } = plan;
    const measureName = plan.share ? "percent" : outputs.add(measure);
    if (change?.periods) {
      if (plan.share || running || plan.having.length > 0) decline("unsupported_analysis");
      const comparison = buildPeriodComparison(measure, measureName, change.periods, catalog);
      outputs.replace(measure, comparison.measures);
      this.stages.push(...comparison.stages);
      this.rankedColumn = "percent_change";
      return;
    }
    const time =
      plan.groupBy.find((ref) => ref.column && !ref.part && catalog.getColumn(ref).isTime) ??
      decline("missing_time_column");
    const [timeName, bucket] = [outputs.add(time), time.unit ?? "year"];
    if (change) this.stages.push(...buildChangeStages(change, measureName, timeName, bucket));
    if (running) this.stages.push(buildRunningStage(running, measureName, timeName, bucket));
    if (change) this.rankedColumn = "percent_change";
    // The first month of a year has a previous month, so the period is selected after the stage that reads it.
    const laterFilters =
      change || running?.periodCount ? this.where.filter((filter) => selectsWholeBuckets(filter, time)) : [];
    this.where = this.where.filter((filter) => !laterFilters.includes(filter));
    for (const filter of laterFilters)
      this.stages.push({ type: "filter", predicate: buildPredicate(filter, catalog, () => toOutput(timeName)) });
  }

  private addRollup({ aggregate, over }: NonNullable<QueryPlan["rollup"]>): void {
    const { plan, outputs, measure = decline() } = this;
    if (plan.share || plan.change || plan.running || plan.limit !== undefined || aggregate === "custom")
      decline("unsupported_analysis");
    const names = plan.groupBy.filter((ref) => !isSameReference(ref, over)).map((ref) => outputs.add(ref));
    const name = `${aggregate === "avg" ? "average" : aggregate}_${outputs.add(measure).replace(/^total_/, "")}`;
    const expression: Expression = { type: "aggregate", name: aggregate, args: [toOutput(outputs.add(measure))] };
    this.stages.push({
      type: "aggregate",
      dimensions: names.map((each) => ({ name: each, expression: toOutput(each) })),
      measures: [{ name, expression }],
    });
    if (names.length > 0) this.stages.push({ type: "sort", keys: names.map((each) => ({ name: each })) });
  }

  private addGroupCount(): void {
    const { plan, catalog } = this;
    const name = getOutputName({ ...(plan.groupBy[0] as Reference), aggregate: "count" }, catalog);
    const filter = plan.share
      ? combinePredicates(plan.having.map((each) => this.buildStagePredicate(each)))
      : undefined;
    const expression = { ...countRows, filter };
    const percent = plan.share ? [{ name: "percent", expression: createPercentage(expression, countRows) }] : [];
    this.stages.push({ type: "aggregate", dimensions: [], measures: [{ name, expression }, ...percent] });
  }

  /** Dates each group by its earliest event, and then filters, lists or counts the groups by that date. */
  private addFirstEvent(time: Reference): void {
    const { plan, catalog, outputs, stages } = this;
    const counted = plan.measures[0];
    const key = counted ? { ...counted, aggregate: undefined } : (plan.select[0] as Reference);
    outputs.add(key);
    this.addGroupKeys(key);
    const firstTime = toOutput(outputs.add({ ...time, aggregate: "min" }));
    const isOfTime = ([{ ref }]: Filter): boolean => isSameColumn(ref, time);
    for (const filter of this.where.filter(isOfTime))
      stages.push({
        type: "filter",
        predicate: buildPredicate(filter, catalog, (ref) => applyBuckets(firstTime, ref)),
      });
    this.where = this.where.filter((filter) => !isOfTime(filter));
    if (key.column) this.where.push([createPresenceCondition(key)]);
    if (!counted) return;
    const dimensions = plan.groupBy.map(
      (ref): Output => ({ name: getOutputName(ref, catalog), expression: applyBuckets(firstTime, ref) }),
    );
    const name = `new_${getOutputName(counted, catalog)}`;
    stages.push({ type: "aggregate", dimensions, measures: [{ name, expression: countRows }] });
    const [bucket] = dimensions;
    if (!bucket && (plan.change || plan.running)) decline("unsupported_analysis");
    if (!bucket) return;
    const unit = plan.groupBy[0]?.unit ?? "year";
    if (plan.change) stages.push(...buildChangeStages(plan.change, name, bucket.name, unit));
    if (plan.running) stages.push(buildRunningStage(plan.running, name, bucket.name, unit));
    stages.push({ type: "sort", keys: [{ name: bucket.name }] });
  }

  private addRanking(): void {
    const { plan, outputs, stages } = this;
    const { order, limit, partition = [] } = plan;
    const getSortColumn = (ref: Reference): string =>
      (ref.aggregate && this.measure && isSameReference(ref, this.measure) && this.rankedColumn) ||
      outputs.addSortKey(ref);
    const keys = order
      ? [
          { name: getSortColumn(order.ref), descending: order.descending },
          ...(order.next ? [{ name: getSortColumn(order.next) }] : []),
        ]
      : [];
    if (partition.length > 0) {
      if (!order || order.offset || limit === undefined) decline("unsupported_analysis");
      stages.push(
        {
          type: "rank",
          name: "rank",
          hidden: true,
          partitionBy: partition.flatMap((ref) => this.addGroupKeys(ref)),
          orderBy: keys,
        },
        {
          type: "filter",
          predicate: { type: "compare", operator: "<=", args: [toOutput("rank"), createLiteral(limit)] },
        },
        { type: "sort", keys: [...partition.map((ref) => ({ name: outputs.addSortKey(ref) })), ...keys] },
      );
      return;
    }
    const laterKeys =
      order && isBucketed(order.ref) && !order.next
        ? plan.groupBy.slice(1).map((ref) => ({ name: outputs.addSortKey(ref) }))
        : [];
    // The key decides a tie, so that the same rows make the cut on every run.
    const [group, otherGroup] = plan.groupBy;
    const tieBreakers =
      limit !== undefined &&
      order?.ref.aggregate &&
      group &&
      !otherGroup &&
      (isRows(group) || this.outputs.list(false).length > 1)
        ? this.addGroupKeys(group).map((name) => ({ name, descending: order.descending }))
        : [];
    if (plan.random || order)
      stages.push({ type: "sort", keys: plan.random ? "random" : [...keys, ...laterKeys, ...tieBreakers] });
    if (limit !== undefined) stages.push({ type: "limit", count: limit, offset: order?.offset });
  }
}

export function buildSemanticQuery(plan: QueryPlan, catalog: Catalog): SemanticQuery {
  return new QueryBuilder(plan, catalog).build();
}
