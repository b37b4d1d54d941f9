import { Temporal } from "temporal-polyfill";
import type { SemanticQuery } from "@/core/semantic/semantic-query";
import { getBucketLabel } from "@/core/semantic/time-period";
import { createField, negatePredicate } from "@/lib/planner/plan/build-expression";
import type { CatalogColumn } from "@/lib/planner/schema/catalog-table";
import type { CheckedRows } from "@/lib/threads/chat-message";
import { type Analysis, type AnalysisContext, createDeclinedAnalysis, type Locale } from "../analysis";
import { isAdditive } from "../change/change-query";
import { type Coverage, createTimeBucket, getCoveredRange, loadCoverage } from "../coverage";
import { type Dimension, listDimensions } from "../dimensions";
import { listAssumptions, removeRepeatedNotices, runSemanticQuery, runTasks } from "../run-queries";
import { describeTime, listMeasures, loadSubject, type Measure, type Subject } from "../subject";
import { createFormatter, findCurrencyColumn, formatLabel, formatPercent, joinSentences, readColumn } from "../wording";
import { overviewMessages, type TrendUnit } from "./messages";

interface Description {
  sentences: string[];
  /** A question to ask next. */
  question?: string;
}

/** One result of the overview, and the sentences that describe it. */
interface Section {
  title: string;
  query: SemanticQuery;
  /** The title if the query's limit cuts no group off. */
  completeTitle?: string;
  describe(result: CheckedRows): Description;
}

const breakdownCount = 3;
const maxGroupCount = 10;
const maxTrendMonths = 60;

function createTrend(
  subject: Subject,
  time: CatalogColumn,
  coverage: Coverage,
  measure: Measure,
  locale: Locale,
): Section {
  const messages = overviewMessages[locale];
  const { months, grain } = coverage;
  const isShort = months.length <= 2 && grain === "day";
  const unit: TrendUnit = isShort ? "day" : grain === "year" || months.length > maxTrendMonths ? "year" : "month";
  const name = messages.getUnitName(unit);
  const expression = grain === "year" ? createField(time.ref) : createTimeBucket(time, unit);
  const toLabel = (date: Temporal.PlainDate): string => String(getBucketLabel(date.toPlainDateTime(), unit));
  return {
    title: messages.getTrendTitle(measure.name, unit),
    query: {
      dimensions: [{ name, expression }],
      measures: [measure],
      joins: subject.paths.get(time.ref.table),
      stages: [
        { type: "filter", predicate: negatePredicate({ type: "isMissing", args: [{ type: "output", name }] }) },
        { type: "sort", keys: [{ name }] },
      ],
    },
    describe(result): Description {
      const lastDate = Temporal.PlainDate.from(getCoveredRange(coverage)?.last ?? "");
      const isPartial = toLabel(lastDate.add({ days: 1 })) === toLabel(lastDate);
      const sentences = isPartial ? [messages.describePartial(String(lastDate), toLabel(lastDate))] : [];
      if (findCurrencyColumn(result) || result.rows.length < 2) return { sentences };
      const format = createFormatter(result, measure.name);
      const cells = readColumn(result, measure.name);
      const values = new Map(readColumn(result, name).map((label, index) => [String(label), Number(cells[index])]));
      const [peakLabel, peak] = [...values].reduce((best, entry) => (entry[1] > best[1] ? entry : best));
      const getEarlierLabel = (count: number): string => toLabel(lastDate.subtract({ [`${unit}s`]: count }));
      const [latestLabel, previousLabel] = [getEarlierLabel(Number(isPartial)), getEarlierLabel(Number(isPartial) + 1)];
      const [latest, previous = 0] = [values.get(latestLabel), values.get(previousLabel)];
      const peakSentence = messages.describePeak(measure.name, peakLabel, format(peak));
      if (latest === undefined || previous <= 0 || latest === previous)
        return { sentences: [peakSentence, ...sentences] };
      const [change, isRise] = [formatPercent(Math.abs(latest / previous - 1)), latest > previous];
      const latestValue = latestLabel === peakLabel ? undefined : format(latest);
      return {
        sentences: [
          peakSentence,
          messages.describeLatest(latestLabel, latestValue, previousLabel, change, isRise),
          ...sentences,
        ],
        question: messages.getChangeQuestion(measure.name, isRise, latestLabel),
      };
    },
  };
}

/** `total` is given if the groups' values add up to it. */
function createBreakdown(
  { label, keys, joins, groupCount }: Dimension,
  measure: Measure,
  total: number | undefined,
  locale: Locale,
): Section {
  const messages = overviewMessages[locale];
  const limit = groupCount > maxGroupCount + 2 ? maxGroupCount : undefined;
  return {
    title: messages.getBreakdownTitle(measure.name, label.name, limit),
    completeTitle: messages.getBreakdownTitle(measure.name, label.name),
    query: {
      dimensions: [label, ...keys],
      measures: [measure],
      joins,
      stages: [
        { type: "sort", keys: [{ name: measure.name, descending: true }, { name: label.name }] },
        ...(limit ? [{ type: "limit", count: limit } as const] : []),
      ],
    },
    describe(result): Description {
      const values = readColumn(result, measure.name);
      const [value = null] = values;
      if (value === null || findCurrencyColumn(result)) return { sentences: [] };
      const leaders = readColumn(result, label.name).filter((_, index) => values[index] === value);
      const names =
        leaders
          .slice(0, 3)
          .map((cell) => formatLabel(cell, locale))
          .join(" / ") + (leaders.length > 3 ? " / …" : "");
      const sum = values.reduce<number>((subtotal, cell) => subtotal + Number(cell), 0);
      const hasShare =
        total !== undefined && total > 0 && sum <= total * 1.000001 && values.every((cell) => Number(cell) >= 0);
      const share = hasShare ? formatPercent(Number(value) / total) : undefined;
      return {
        sentences: [messages.describeLeader(label.name, names, createFormatter(result, measure.name)(value), share)],
      };
    },
  };
}

function describeFigures(
  result: CheckedRows,
  measures: Measure[],
  coverage: Coverage | undefined,
  locale: Locale,
): string[] {
  const range = coverage && getCoveredRange(coverage);
  const trimDate = (date: string): string => date.slice(0, { day: 10, month: 7, year: 4 }[coverage?.grain ?? "day"]);
  const currencyName = findCurrencyColumn(result);
  const currencies = currencyName ? readColumn(result, currencyName) : [];
  const figures = measures.map(({ name }): [string, string] => {
    const texts = readColumn(result, name).map(createFormatter(result, name));
    const labelled = texts.map((text, index) =>
      currencyName ? `${text} (${formatLabel(currencies[index], locale)})` : text,
    );
    return [name, labelled.join(" / ")];
  });
  const isAllDated = range && coverage.undatedRowCount === 0;
  return [
    overviewMessages[locale].describeFigures(
      figures,
      isAllDated ? [trimDate(range.first), trimDate(range.last)] : undefined,
    ),
  ];
}

/** The main measures of `tableName` (by default the main table), their trend and their top breakdowns. */
export async function createOverview(context: AnalysisContext, tableName?: string): Promise<Analysis> {
  const { locale, schema, source } = context;
  const messages = overviewMessages[locale];
  const subject = loadSubject(context, tableName);
  if (!subject || subject.table.rowCount === 0) return createDeclinedAnalysis(messages.noTable);
  const { table, time, catalog, paths } = subject;
  const measures = listMeasures(subject, locale);
  const main = measures[0] as Measure;
  const [figures, coverage] = await Promise.all([
    runSemanticQuery(
      context,
      { dimensions: [], measures, stages: [] },
      { title: messages.figuresTitle, isChecked: true },
    ),
    time && loadCoverage(context, subject, time),
  ]);

  const total = isAdditive(main.expression, catalog) ? Number(readColumn(figures.output, main.name)[0]) : undefined;
  const trendMeasures = measures.slice(0, 2);
  const trends =
    time && coverage?.months.length
      ? trendMeasures.map((measure) => createTrend(subject, time, coverage, measure, locale))
      : [];
  const breakdowns = listDimensions(subject, locale)
    .filter(({ label }) => label.name.toLowerCase() !== main.name.toLowerCase())
    .slice(0, breakdownCount + (trends.length % 2 === 0 ? 1 : 0))
    .map((dimension) => createBreakdown(dimension, main, total, locale));

  const { values, failures } = await runTasks(context, [...trends, ...breakdowns], async (section) => {
    const result = await runSemanticQuery(context, section.query, section);
    if (section.completeTitle && result.output.rows.length < maxGroupCount) result.input.title = section.completeTitle;
    return { section, result, ...section.describe(result.output) };
  });
  const results = [figures, ...values.map(({ result }) => result)];
  const trend = values.find(({ section }) => section === trends[0]);
  const paragraphs = [
    describeFigures(figures.output, measures, coverage, locale),
    trend?.sentences ?? [],
    values.flatMap(({ section, sentences }) => (breakdowns.includes(section) ? sentences : [])),
  ];
  const otherCount = schema.tables.filter(({ name, kind }) => kind === "table" && !paths.has(name)).length;
  return {
    findings: paragraphs.filter((sentences) => sentences.length > 0).map((sentences) => joinSentences(sentences)),
    scope: [
      messages.describeScope(table.name, time && describeTime(subject, time), otherCount),
      ...(coverage?.undatedRowCount ? [messages.describeUndated(coverage.undatedRowCount)] : []),
      ...listAssumptions(results),
      ...failures.map(({ item, message }) => messages.describeFailure(item.title, message)),
    ],
    results: removeRepeatedNotices(results),
    boardTitle: messages.getBoardTitle(tableName ?? source.name),
    choices: [...(trend?.question ? [trend.question] : []), messages.checkQuestion],
  };
}
