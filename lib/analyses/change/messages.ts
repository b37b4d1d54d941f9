import { formatCount } from "@/core/text/format-text";
import { capitalize } from "@/lib/planner/languages/en/reading";
import type { Locale } from "../analysis";
import { formatList } from "../wording";

interface TotalFigures {
  measure: string;
  baselinePeriod: string;
  currentPeriod: string;
  baseline: string;
  current: string;
  /** The size of the change, with its percentage where it has one. */
  change: string;
  direction: "rise" | "drop" | "none";
}

export interface Contribution {
  label: string;
  /** With its sign. */
  change: string;
  /** Of the total change. */
  share?: string;
  presence?: "new" | "gone";
}

const english = {
  changeColumn: "change",
  percentagePoints: " points",
  getSameDaysTitle: (baseline: string, current: string) => `The same days: ${current} against ${baseline}`,
  othersLabel: "(all others)",
  getTotalTitle: (measure: string, baseline: string, current: string) =>
    `${capitalize(measure)}: ${current} against ${baseline}`,
  getSplitTitle: (measure: string, dimension: string) => `Change in ${measure} by ${dimension}`,
  describeFalsePremise: (measure: string, premise: "rise" | "drop", period: string) =>
    `${capitalize(measure)} did not ${premise} in ${period}.`,
  describeTotal: ({ measure, baselinePeriod, currentPeriod, baseline, current, change, direction }: TotalFigures) =>
    direction === "none"
      ? `${capitalize(measure)} was ${current} in both ${baselinePeriod} and ${currentPeriod}.`
      : `${capitalize(measure)} ${direction === "rise" ? "rose" : "fell"} by ${change}, from ${baseline} in ${baselinePeriod} to ${current} in ${currentPeriod}.`,
  describeLateStart: (date: string, period: string) => `The data starts on ${date}, so ${period} may be incomplete.`,
  describeEarlyEnd: (date: string, period: string) => `The data ends on ${date}, so ${period} may be incomplete.`,
  describeSameDays: (dayCount: number, period: string, value: string) =>
    `In the first ${dayCount === 1 ? "day" : `${dayCount} days`} of ${period} it was ${value}.`,
  describeSplit: (dimension: string, leaders: Contribution[], opposite?: Contribution) => {
    const format = ({ label, change, share, presence }: Contribution): string => {
      const details = [
        share && `${share} of the change`,
        presence && { new: "none before", gone: "none now" }[presence],
      ].filter(Boolean);
      return `${label} ${change}${details.length > 0 ? ` (${details.join("; ")})` : ""}`;
    };
    return `By ${dimension}: ${leaders.map(format).join(", ")}${opposite ? `, offset by ${format(opposite)}` : ""}.`;
  },
  arithmeticNote:
    "This is arithmetic: it shows where the change is, not what caused it. Each split adds up to the whole change.",
  ratioNote: "For an average or a rate, a group contributes through its own value and through its share of the rows.",
  describeDefaultedYear: (period: string) => `No year was given, so this is ${period}, the latest in the data.`,
  describeDefaultedPeriod: (period: string) =>
    `No period was given, so this is ${period}, the latest that can be compared.`,
  describeReading: (measure: string, time: string, filter?: string) =>
    `The measure is ${measure}${filter ? ` where ${filter}` : ""}, dated by ${time}.`,
  describeCurrency: (currency: string, others: string[]) =>
    `Amounts in different currencies are not added. This is for ${currency}; name ${formatList(others, "en")} to see another.`,
  describeNonAdditive: (measure: string) =>
    `The change cannot be split: ${measure} is not a total, an average or a ratio of totals, so the changes of groups do not add up to it.`,
  describeOverlap: (dimensions: string[], measure: string) =>
    `There is no split by ${formatList(dimensions, "en")}, because the groups' ${measure} does not add up to the total.`,
  describeOmitted: (examples: string[], count: number) =>
    `It is not split by ${formatCount(count, "further column")} (${examples.join(", ")}${count > examples.length ? ", …" : ""}); add “by” and a name for one.`,
  describeFailure: (dimension: string, message: string) => `The split by ${dimension} failed: ${message}`,
  noDimension: "There is no column with several groups to split it by.",
  describeNoTime: (table: string) => `${table} has no date, so there are no periods to compare.`,
  describeCoarseTime: (time: string) => `${time} is not precise enough for this period.`,
  describeEmptyPeriod: (period: string, first: string, last: string) =>
    `There is no data for ${period}, so nothing can be compared. The data runs from ${first} to ${last}.`,
  describeNoValue: (measure: string, period: string) =>
    `There is no ${measure} in ${period} for these rows, so nothing can be compared.`,
  describeUnknownMeasure: (text: string) =>
    `I cannot read “${text}” as one measure of this data. Name a metric or a numeric column, with its table if several have one of that name.`,
  getQuestion: (measure: string, period: string) =>
    `Why did ${measure.replace(/^number/, "the number")} change in ${period}?`,
};

const chinese: typeof english = {
  changeColumn: "变化",
  percentagePoints: " 个百分点",
  getSameDaysTitle: (baseline, current) => `相同天数：${current} 对比 ${baseline}`,
  othersLabel: "（其余合计）",
  getTotalTitle: (measure, baseline, current) => `${measure}：${current} 对比 ${baseline}`,
  getSplitTitle: (measure, dimension) => `按${dimension}的${measure}变化`,
  describeFalsePremise: (measure, premise, period) =>
    `${period} 的${measure}并没有${premise === "rise" ? "上升" : "下降"}。`,
  describeTotal: ({ measure, baselinePeriod, currentPeriod, baseline, current, change, direction }) =>
    direction === "none"
      ? `${baselinePeriod} 和 ${currentPeriod} 的${measure}都是 ${current}。`
      : `${measure}从 ${baselinePeriod} 的 ${baseline} 变为 ${currentPeriod} 的 ${current}，${direction === "rise" ? "上升" : "下降"}了 ${change}。`,
  describeLateStart: (date, period) => `数据始于 ${date}，${period} 可能不完整。`,
  describeEarlyEnd: (date, period) => `数据截至 ${date}，${period} 可能不完整。`,
  describeSameDays: (dayCount, period, value) => `${period} 的前 ${dayCount} 天为 ${value}。`,
  describeSplit: (dimension, leaders, opposite) => {
    const format = ({ label, change, share, presence }: Contribution): string => {
      const details = [
        share && `占变化的 ${share}`,
        presence && { new: "上期没有", gone: "本期没有" }[presence],
      ].filter(Boolean);
      return `${label} ${change}${details.length > 0 ? `（${details.join("，")}）` : ""}`;
    };
    return `按${dimension}：${leaders.map(format).join("，")}${opposite ? `；${format(opposite)} 抵消了一部分` : ""}。`;
  },
  arithmeticNote: "这只是算术分解：它说明变化出现在哪里，不说明原因。每种分解的合计都等于总变化。",
  ratioNote: "对于平均值或比率，一个分组的贡献来自它自身的数值和它所占的比重。",
  describeDefaultedYear: (period) => `问题没有指明年份，这里取数据中最近的 ${period}。`,
  describeDefaultedPeriod: (period) => `问题没有指明期间，这里取最近可比较的 ${period}。`,
  describeReading: (measure, time, filter) => `指标为${measure}${filter ? `（${filter}）` : ""}，日期取自 ${time}。`,
  describeCurrency: (currency, others) =>
    `不同币种的金额不能相加。这里是 ${currency}；可指明 ${formatList(others, "zh")} 查看其他币种。`,
  describeNonAdditive: (measure) =>
    `无法分解这一变化：${measure}不是合计、平均值或合计之比，各分组的变化加起来不等于总变化。`,
  describeOverlap: (dimensions, measure) =>
    `没有按${formatList(dimensions, "zh")}分解，因为各分组的${measure}加起来不等于总数。`,
  describeOmitted: (examples, count) =>
    `另有 ${count} 列（如${formatList(examples, "zh")}）未分解；可在问题中加上“按”和名称。`,
  describeFailure: (dimension, message) => `按${dimension}分解失败：${message}`,
  noDimension: "没有可用于分组的列。",
  describeNoTime: (table) => `${table} 没有日期，无法比较期间。`,
  describeCoarseTime: (time) => `${time} 的精度不足以区分这个期间。`,
  describeEmptyPeriod: (period, first, last) => `${period} 没有数据，无法比较。数据的范围是 ${first} 至 ${last}。`,
  describeNoValue: (measure, period) => `这些记录在 ${period} 没有${measure}，无法比较。`,
  describeUnknownMeasure: (text) => `无法把“${text}”理解为这份数据的一个指标。请指明一个指标或数值列。`,
  getQuestion: (measure, period) => `为什么${period}的${measure}变化了？`,
};

export const changeMessages: Record<Locale, typeof english> = { en: english, zh: chinese };
