import { formatCount, formatNumber } from "@/core/text/format-text";
import { capitalize } from "@/lib/planner/languages/en/reading";
import type { Locale } from "../analysis";
import { formatList } from "../wording";

export type TrendUnit = "day" | "month" | "year";

const formatWhen = (period: string): string => `${period.length === "YYYY-MM-DD".length ? "on" : "in"} ${period}`;

const english = {
  noTable: "This database has no table with rows.",
  figuresTitle: "Key figures",
  getBoardTitle: (name: string) => `${name} overview`,
  getTrendTitle: (measure: string, unit: TrendUnit) => `${capitalize(measure)} by ${unit}`,
  getBreakdownTitle: (measure: string, dimension: string, limit?: number) =>
    `${capitalize(measure)} by ${dimension}${limit ? ` (top ${limit})` : ""}`,
  getUnitName: (unit: TrendUnit): string => unit,
  describeFigures: (figures: [string, string][], range?: [string, string]) =>
    `${range ? `From ${range[0]} to ${range[1]}` : "In all"}: ${formatList(
      figures.map((figure) => figure.join(" ")),
      "en",
    )}.`,
  describePeak: (measure: string, period: string, value: string) =>
    `${capitalize(measure)} was highest ${formatWhen(period)} (${value}).`,
  describeLatest: (period: string, value: string | undefined, previous: string, change: string, isRise: boolean) =>
    `${value ? `${capitalize(formatWhen(period))} it was ${value},` : "That is"} ${isRise ? "up" : "down"} ${change} from ${previous}.`,
  describePartial: (date: string, period: string) => `The data ends on ${date}, so ${period} may be incomplete.`,
  describeLeader: (dimension: string, label: string, value: string, share?: string) =>
    `By ${dimension}, the highest is ${label}, with ${value}${share ? ` (${share})` : ""}.`,
  describeScope: (table: string, time: string | undefined, otherCount: number) =>
    `This overview is of ${table}${time ? `, dated by ${time}` : ", which has no date for a trend"}.${otherCount > 0 ? ` It leaves out ${formatCount(otherCount, "other table")}; name one for its own overview.` : ""}`,
  describeUndated: (count: number) => `The trend leaves out ${formatCount(count, "row")} with no date.`,
  describeFailure: (title: string, message: string) => `“${title}” is left out: ${message}`,
  getChangeQuestion: (measure: string, isRise: boolean, period: string) =>
    `Why did ${measure.replace(/^number/, "the number")} ${isRise ? "rise" : "drop"} ${formatWhen(period)}?`,
  checkQuestion: "Check this data",
};

const chinese: typeof english = {
  noTable: "这个数据库里没有包含数据的表。",
  figuresTitle: "主要指标",
  getBoardTitle: (name) => `${name} 概览`,
  getTrendTitle: (measure, unit) => `每${{ day: "日", month: "月", year: "年" }[unit]}${measure}`,
  getBreakdownTitle: (measure, dimension, limit) => `按${dimension}的${measure}${limit ? `（前 ${limit}）` : ""}`,
  getUnitName: (unit) => ({ day: "日期", month: "月份", year: "年份" })[unit],
  describeFigures: (figures, range) =>
    `${range ? `${range[0]} 至 ${range[1]}` : "总计"}：${figures.map((figure) => figure.join(" ")).join("，")}。`,
  describePeak: (measure, period, value) => `${measure}在 ${period} 最高（${value}）。`,
  describeLatest: (period, value, previous, change, isRise) =>
    `${value ? `${period} 为 ${value}，` : ""}比 ${previous} ${isRise ? "上升" : "下降"} ${change}。`,
  describePartial: (date, period) => `数据截至 ${date}，${period} 可能不完整。`,
  describeLeader: (dimension, label, value, share) =>
    `按${dimension}，最高的是 ${label}：${value}${share ? `（占 ${share}）` : ""}。`,
  describeScope: (table, time, otherCount) =>
    `本概览基于 ${table}，${time ? `日期取自 ${time}` : "该表没有可用于趋势的日期"}。${otherCount > 0 ? `另有 ${otherCount} 个表未包含，可指定表名查看。` : ""}`,
  describeUndated: (count) => `趋势不含 ${formatNumber(count)} 行没有日期的记录。`,
  describeFailure: (title, message) => `未能生成“${title}”：${message}`,
  getChangeQuestion: (measure, isRise, period) => `为什么 ${period} 的${measure}${isRise ? "上升" : "下降"}了？`,
  checkQuestion: "检查数据质量",
};

export const overviewMessages: Record<Locale, typeof english> = { en: english, zh: chinese };
