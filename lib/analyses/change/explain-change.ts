import { Temporal } from "temporal-polyfill";
import type { Expression, Predicate, SemanticQuery } from "@/core/semantic/semantic-query";
import { toOutput } from "@/lib/planner/plan/build-analysis";
import { createField } from "@/lib/planner/plan/build-expression";
import type { CatalogColumn } from "@/lib/planner/schema/catalog-table";
import { type Analysis, type AnalysisContext, createDeclinedAnalysis, type TitledResult } from "../analysis";
import { type Coverage, getCoveredRange, loadCoverage } from "../coverage";
import { type Dimension, listDimensions } from "../dimensions";
import { listAssumptions, removeRepeatedNotices, runSemanticQuery } from "../run-queries";
import { describeTime, type Measure, type Subject } from "../subject";
import { createFormatter, findCurrencyColumn, formatLabel, formatPercent, joinSentences, readColumn } from "../wording";
import { type Comparison, createTotalQuery, findWeight, isAdditive } from "./change-query";
import { changeMessages } from "./messages";
import {
  type ComparedPeriods,
  countMonths,
  type DateRange,
  findLatestPeriod,
  formatPeriod,
  hasRows,
  resolvePeriods,
} from "./periods";
import { isNegligible, splitChange } from "./split-change";

export interface ChangeRequest extends Pick<SemanticQuery, "filter" | "joins"> {
  subject: Subject;
  measure: Measure;
  /** `filter` in words. */
  filterText?: string;
  /** In English, such as "March" or "2025-Q1". */
  period?: string;
  baseline?: string;
  /** The direction that the question takes for granted. */
  premise?: "rise" | "drop";
  /** By default, the subject's most informative dimensions. */
  dimensions?: Dimension[];
}

function createPeriodTest(time: CatalogColumn, { from, until }: DateRange): Predicate {
  return {
    type: "inPeriod",
    period: { type: "range", from: String(from), until: String(until) },
    args: [createField(time.ref)],
  };
}

/** Why the periods cannot be compared, if they cannot. */
function findPeriodProblem(
  { locale, today }: AnalysisContext,
  { measure }: ChangeRequest,
  time: CatalogColumn,
  coverage: Coverage,
  periods: ComparedPeriods | undefined,
): Analysis | undefined {
  const messages = changeMessages[locale];
  const covered = getCoveredRange(coverage);
  if (!periods || !covered) return createDeclinedAnalysis(messages.describeNoTime(time.ref.table));
  const ranges = [periods.current, periods.baseline];
  const grainMonths = { day: 0, month: 1, year: 12 }[coverage.grain];
  if (ranges.some((range) => countMonths(range) < grainMonths))
    return createDeclinedAnalysis(messages.describeCoarseTime(time.name));
  const emptyRange = ranges.find((range) => !hasRows(coverage, range));
  if (!emptyRange) return undefined;
  const isGap = String(emptyRange.from) > covered.first && String(emptyRange.until) <= covered.last;
  // A period with no rows inside the data is a real zero.
  if (isGap && ranges.some((range) => hasRows(coverage, range))) return undefined;
  const latest = findLatestPeriod(coverage, today);
  const choices =
    latest && coverage.months.length > 1 ? [messages.getQuestion(measure.name, formatPeriod(latest, locale))] : [];
  return createDeclinedAnalysis(
    messages.describeEmptyPeriod(formatPeriod(emptyRange, locale), covered.first, covered.last),
    choices,
  );
}

/** Runs the total. Of several currencies, it selects the one with the largest amounts. */
async function runTotal(
  context: AnalysisContext,
  comparison: Comparison,
  isSum: boolean,
  title: string,
): Promise<{ comparison: Comparison; result: TitledResult; rowIndex: number; note?: string }> {
  const result = await runSemanticQuery(context, createTotalQuery(comparison, isSum), { title, isChecked: true });
  const currencyName = findCurrencyColumn(result.output);
  if (!currencyName || result.output.rows.length === 0) return { comparison, result, rowIndex: 0 };
  const currencies = readColumn(result.output, currencyName);
  const currents = readColumn(result.output, comparison.names.current);
  const sizes = readColumn(result.output, comparison.names.baseline).map(
    (cell, index) => Math.abs(Number(cell)) + Math.abs(Number(currents[index])),
  );
  const rowIndex = sizes.indexOf(Math.max(...sizes));
  const [currency, args] = [currencies[rowIndex], [toOutput(currencyName)] as [Expression]];
  const predicate: Predicate =
    typeof currency === "string" ? { type: "in", values: [currency], args } : { type: "isMissing", args };
  const labels = currencies.map((cell) => formatLabel(cell, context.locale));
  const note =
    labels.length > 1
      ? changeMessages[context.locale].describeCurrency(labels[rowIndex] ?? "", labels.toSpliced(rowIndex, 1))
      : undefined;
  return { comparison: { ...comparison, currencyStages: [{ type: "filter", predicate }] }, result, rowIndex, note };
}

/** States a period that the data covers only in part. If the data ends early, it also gives the same days of the baseline. */
async function describePartialPeriods(
  context: AnalysisContext,
  comparison: Comparison,
  time: CatalogColumn,
  coverage: Coverage,
  { baseline, current }: ComparedPeriods,
): Promise<{ sentences: string[]; results: TitledResult[] }> {
  const { locale } = context;
  const messages = changeMessages[locale];
  const { first = "", last = "" } = getCoveredRange(coverage) ?? {};
  const sentences =
    first > String(baseline.from) ? [messages.describeLateStart(first, formatPeriod(baseline, locale))] : [];
  const coveredUntil = Temporal.PlainDate.from(last).add({ days: 1 });
  if (String(coveredUntil) >= String(current.until)) return { sentences, results: [] };
  sentences.push(messages.describeEarlyEnd(last, formatPeriod(current, locale)));
  const dayCount = current.from.until(coveredUntil).days;
  const sameDays = {
    from: baseline.from,
    until: baseline.from.add(current.from.until(coveredUntil, { largestUnit: "month" })),
  };
  if (String(sameDays.until) >= String(baseline.until)) return { sentences, results: [] };
  const [baselineLabel, currentLabel] = [
    formatPeriod(sameDays, locale),
    formatPeriod({ ...current, until: coveredUntil }, locale),
  ];
  const names = { ...comparison.names, baseline: baselineLabel, current: currentLabel };
  const query = createTotalQuery(
    {
      ...comparison,
      names,
      periods: comparison.periods.with(0, createPeriodTest(time, sameDays)) as Comparison["periods"],
    },
    !comparison.weight,
  );
  const result = await runSemanticQuery(context, query, {
    title: messages.getSameDaysTitle(baselineLabel, currentLabel),
  });
  const value = createFormatter(result.output, baselineLabel)(readColumn(result.output, baselineLabel)[0] ?? null);
  return {
    sentences: [...sentences, messages.describeSameDays(dayCount, formatPeriod(baseline, locale), value)],
    results: [result],
  };
}

/** Compares a measure in two periods, and splits its change by each dimension. */
export async function explainChange(context: AnalysisContext, request: ChangeRequest): Promise<Analysis> {
  const { locale, today } = context;
  const { subject, measure, premise } = request;
  const { time, catalog } = subject;
  const messages = changeMessages[locale];
  if (!time) return createDeclinedAnalysis(messages.describeNoTime(subject.table.name));
  const coverage = await loadCoverage(context, subject, time);
  const periods = resolvePeriods(request, coverage, today);
  const problem = findPeriodProblem(context, request, time, coverage, periods);
  if (problem || !periods) return problem as Analysis;

  const [baselinePeriod, currentPeriod] = [
    formatPeriod(periods.baseline, locale),
    formatPeriod(periods.current, locale),
  ];
  const isSum = isAdditive(measure.expression, catalog);
  const names = { baseline: baselinePeriod, current: currentPeriod, change: messages.changeColumn };
  const { comparison, result, rowIndex, note } = await runTotal(
    context,
    {
      expression: measure.expression,
      weight: isSum ? undefined : findWeight(measure.expression, catalog),
      periods: [createPeriodTest(time, periods.baseline), createPeriodTest(time, periods.current)],
      names,
      filter: request.filter,
      joins: [...(request.joins ?? []), ...(subject.paths.get(time.ref.table) ?? [])],
      currencyStages: [],
    },
    isSum,
    messages.getTotalTitle(measure.name, baselinePeriod, currentPeriod),
  );
  const cells = [names.baseline, names.current].map((name) => readColumn(result.output, name)[rowIndex] ?? null);
  if (cells.includes(null) && (!isSum || cells[0] === cells[1]))
    return createDeclinedAnalysis(
      messages.describeNoValue(measure.name, cells[1] === null ? currentPeriod : baselinePeriod),
    );

  const [baseline, current] = cells.map(Number) as [number, number];
  const format = createFormatter(result.output, names.current);
  const isPercentage =
    result.output.semantic?.columns.find(({ name }) => name === names.current)?.unit?.type === "percent";
  const formatChange = (value: number): string => format(value).replace("%", messages.percentagePoints);
  const total = { measure: measure.name, baseline, current, formatChange };
  const direction = isNegligible(current - baseline, total) ? "none" : current > baseline ? "rise" : "drop";
  const percentage = baseline > 0 && !isPercentage ? ` (${formatPercent(Math.abs(current / baseline - 1))})` : "";
  const change = formatChange(Math.abs(current - baseline)) + percentage;
  const [partial, split] = await Promise.all([
    describePartialPeriods(context, comparison, time, coverage, periods),
    isSum || comparison.weight
      ? splitChange(context, comparison, request.dimensions ?? listDimensions(subject, locale), total)
      : { findings: [messages.describeNonAdditive(measure.name)], scope: [], results: [] },
  ]);
  const headline = [
    ...(premise && premise !== direction ? [messages.describeFalsePremise(measure.name, premise, currentPeriod)] : []),
    messages.describeTotal({
      measure: measure.name,
      baselinePeriod,
      currentPeriod,
      baseline: format(baseline),
      current: format(current),
      change,
      direction,
    }),
    ...partial.sentences,
    ...(note ? [note] : []),
  ];
  const results = [result, ...partial.results, ...split.results];
  return {
    findings: [joinSentences(headline), ...split.findings],
    scope: [
      ...(periods.defaulted === "year" ? [messages.describeDefaultedYear(currentPeriod)] : []),
      ...(periods.defaulted === "period" ? [messages.describeDefaultedPeriod(currentPeriod)] : []),
      ...split.scope,
      messages.describeReading(measure.name, describeTime(subject, time), request.filterText),
      ...listAssumptions(results),
    ],
    results: removeRepeatedNotices(results),
  };
}
