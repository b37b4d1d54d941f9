import type { Condition, Filter, Period, Reference, Scalar } from "../../request";
import type { Catalog } from "../../schema/catalog";
import type { PlannedRequest } from "../language";
import { hanCharacter } from "./schema-words";

const comparisons = { "=": "等于", "<": "小于", "<=": "不超过", ">": "大于", ">=": "不低于" };
const timeComparisons = { "=": "等于", "<": "早于", "<=": "不晚于", ">": "晚于", ">=": "不早于" };
const operators = { "+": "+", "-": "−", "*": "×", "/": "÷", percent: "÷", days: "−" };
const aggregates = {
  count: "去重计数",
  sum: "合计",
  avg: "平均值",
  min: "最小值",
  max: "最大值",
  median: "中位数",
  percentile: "分位数",
  stddev: "标准差",
  variance: "方差",
  corr: "相关系数",
  closing: "期末值",
  custom: "",
};
const timeUnits: Record<string, string> = {
  hour: "小时",
  day: "日",
  week: "周",
  month: "月",
  quarter: "季度",
  year: "年",
  decade: "年代",
  weekday: "星期",
};

/** Sets a Latin name apart from the Chinese text around it. */
function quoteName(name: string): string {
  return hanCharacter.test(name) ? name : `“${name}”`;
}

export function describeReference(ref: Reference, catalog: Catalog): string {
  const { table, column, aggregate, formula, parameter } = ref;
  if (column === undefined)
    return catalog.soleTable ? (aggregate ? "记录数" : "记录") : quoteName(table) + (aggregate ? "的数量" : "");
  const operands = formula?.operands.map((operand) =>
    typeof operand === "number" ? operand : describeReference(operand, catalog),
  );
  const name = formula
    ? `（${operands?.join(` ${operators[formula.operator]} `)}${{ days: "，天", percent: "，%" }[formula.operator as string] ?? ""}）`
    : quoteName(catalog.soleTable || ref.isMetric || catalog.isList(table) ? column : `${table}.${column}`);
  const bucket = ref.unit ?? ref.part;
  const label = bucket ? `${name}（${timeUnits[bucket]}）` : ref.binWidth ? `${name}（每 ${ref.binWidth} 一档）` : name;
  if (typeof parameter === "number") return `${label}的 ${Math.round(parameter * 100)}% 分位数`;
  if (parameter) return `${label}与${describeReference(parameter, catalog)}的相关系数`;
  return aggregate && aggregate !== "custom" ? `${label}的${aggregates[aggregate]}` : label;
}

function describeValue(value: Scalar): string {
  return typeof value === "boolean"
    ? value
      ? "“是”"
      : "“否”"
    : typeof value === "string"
      ? `“${value}”`
      : ` ${value}`;
}

function describePeriod({ from, until }: Period): string {
  const last = until && new Date(Date.parse(until) - 86_400_000).toISOString().slice(0, 10);
  if (!from || !last) return from ? ` ${from} 及以后` : ` ${last} 及以前`;
  if (from.endsWith("-01-01") && last === `${from.slice(0, 4)}-12-31`) return ` ${from.slice(0, 4)} 年`;
  return from === last ? ` ${from} ` : ` ${from} 至 ${last} `;
}

function describeCondition({ ref, test, negated }: Condition, catalog: Catalog): string {
  const name = describeReference(ref, catalog);
  const [not, is] = negated ? ["不", "不是"] : ["", "为"];
  const negation = negated ? "并非" : "";
  switch (test.type) {
    case "is":
      if (typeof test.values[0] === "boolean") return `${name}为${describeValue(test.values[0] !== Boolean(negated))}`;
      if (ref.part === "weekday")
        return name + is + test.values.map((day) => `周${"一二三四五六日"[Number(day) - 1]}`).join("或");
      return name + is + test.values.map(describeValue).join("或");
    case "compare":
      return name + negation + comparisons[test.comparison] + describeValue(test.value);
    case "column":
      return (
        name +
        negation +
        (catalog.getColumn(ref).isTime ? timeComparisons : comparisons)[test.comparison] +
        describeReference(test.other, catalog)
      );
    case "against":
      return `${name}${negation}${comparisons[test.comparison]}全部记录的${aggregates[test.aggregate]}`;
    case "between":
      return `${name}${not}在 ${test.low} 到 ${test.high} 之间`;
    case "period":
      return `${name}${not}在${describePeriod(test)}`.trim();
    case "missing":
      return `${name}${not}为空${test.orZero ? "或 0" : ""}`;
    case "exists":
      return `没有${name}`;
    default:
      return name + not + { contains: "包含", starts: "开头是", ends: "结尾是" }[test.type] + describeValue(test.text);
  }
}

function describeFilters(filters: Filter[], catalog: Catalog): string {
  const describe = (condition: Condition): string =>
    describeCondition(condition, catalog) + (catalog.includesNull(condition) ? "（含空值）" : "");
  return filters.map((filter) => filter.map(describe).join("或")).join("，且");
}

/** How the question was read, as one clause for each step of the plan. */
export function describeReading({ request, plan, catalog }: PlannedRequest): string {
  const { filters, partition, shareFilters, change, running, rollup, firstEvent, order } = request;
  const describe = (...refs: Reference[]): string => refs.map((ref) => describeReference(ref, catalog)).join("、");
  const groups = plan.groupBy.filter((ref) => !partition?.includes(ref));
  const related = plan.related.flatMap(({ steps, negated, where }) =>
    !negated && where.length === 0 && steps.length > 0 ? `有${quoteName(steps.at(-1)?.to ?? "")}` : [],
  );
  const periods = change?.periods?.map((condition) => describeCondition(condition, catalog));
  const clauses = [
    filters.length + related.length > 0 &&
      `筛选${[...related, describeFilters(filters, catalog)].filter(Boolean).join("，且")}`,
    plan.related.some(({ selectsDocuments }) => selectsDocuments) && "明细行的条件按整单判断",
    groups.length > 0 && `按${describe(...groups)}分组`,
    plan.countsGroups
      ? "统计组数"
      : plan.measures.length > 0
        ? `计算${describe(...plan.measures)}`
        : `列出${plan.distinct ? "不重复的" : ""}${describe(...request.outputs)}`,
    firstEvent && `各以最早的${describe(firstEvent)}为准`,
    request.share && (shareFilters ? `求其中${describeFilters(shareFilters, catalog)}的占比` : "求各组占总体的百分比"),
    change && (periods ? `比较${periods.join("与")}的变化` : `与上一${timeUnits[change.unit ?? ""] ?? "期"}比较`),
    running &&
      `求${running.periodCount ? ` ${running.periodCount} ${timeUnits[running.unit ?? ""]}移动` : "累计"}${running.aggregate === "sum" ? "总和" : `平均值${running.periodCount ? "（不计无记录的时段）" : ""}`}`,
    rollup && `再对${request.zeros ? "" : "有记录的"}各${describe(rollup.over)}求${aggregates[rollup.aggregate]}`,
    order && `按${describe(order.ref)}${order.descending ? "降序" : "升序"}排列`,
    plan.limit !== undefined &&
      `${partition ? `每个${describe(...partition)}` : ""}${plan.random ? "随机取" : "取前"} ${plan.limit} 项`,
  ];
  return clauses.filter(Boolean).join("；");
}
