import type { Decline, DeclineCode } from "../../decline";
import type { Catalog } from "../../schema/catalog";
import type { Language, PlannedRequest } from "../language";
import { translateNotice } from "./notices";
import { describeReading, describeReference } from "./reading";

const messages: Record<DeclineCode, (parts: { names: string[]; subject: string; reading: string }) => string> = {
  unknown_word: ({ names }) =>
    `在这个数据库的表、列和值中，我找不到${[...new Set(names)]
      .slice(0, 4)
      .map((word) => `“${word.slice(0, 40)}”`)
      .join("、")}。`,
  unparsed: () => "这些词我都认识，但不确定它们之间的关系。",
  ambiguous: () => "这个问题有不止一种理解。",
  near_value: () => "没有找到这个值，但有一个相近的。",
  low_confidence: ({ reading }) => `我不确定是否理解正确。你的意思是：${reading}？`,
  empty_result: ({ reading, names }) =>
    [`按“${reading}”没有找到结果，也可能是我理解有误。`, ...names.map(translateNotice)].join(" "),
  no_join_path: ({ names: [from, to] }) => `没有找到关联 ${from} 和 ${to} 的键。`,
  ambiguous_join: ({ names }) => `这些表有多种关联方式${names.length > 0 ? `：${names.join("、")}` : ""}。请指明一种。`,
  multiplied_rows: ({ names: [joined, measured] }) => `关联 ${joined} 会重复计算 ${measured} 的行，结果会出错。`,
  unrelated_rows: () => "这会把两个表中无关的行配对。请分别提问。",
  empty_groups: () => "有些分组可能没有任何记录，这会影响答案。",
  count_or_sum: ({ subject }) => `这可能指${subject}的条数，也可能指金额合计。`,
  average_or_single: ({ subject }) => `这可能指${subject}的平均值，也可能指单条记录的值。`,
  ambiguous_or: () => "我不确定“或”连接的是哪些条件。",
  ambiguous_share: () => "我不确定占比的分母。请这样问：“……中……的占比”。",
  ambiguous_year: () => "我不确定是哪一年。请写明年份。",
  missing_ranking: () => "我不确定按什么排名。请这样问：“……最高的5个……”。",
  missing_time_column: () => "这需要一个日期列，但我不确定用哪一列。",
  unsortable_text: ({ names: [name, sample] }) => `${name} 存的是“${sample}”这样的文本，无法按数值排序。`,
  unit_conflict: ({ names: [unit, name] }) => `${name} 的单位不是${unit}，我不做单位换算。请用该列的单位提问。`,
  currency_conflict: ({ names: [typedCurrency, name, storedCurrency = "多种货币"] }) =>
    `${name} 的币种是${storedCurrency}，我没有 ${typedCurrency} 的汇率。请去掉币种再提问。`,
  summed_rate: ({ names: [name] }) => `${name} 是百分比，合计没有意义。可以问它的平均值。`,
  secret_column: () => "这一列像是密码或密钥，我不会读取。",
  no_previous_answer: () => "这像是追问，但前面没有可以接续的回答。",
  note_restriction: ({ names: [note] }) =>
    `有一条备注写着“${note}”，我无法应用它。请在 Definitions 页面把它定义为指标，或连接一个模型。`,
  unsupported_analysis: () => "我无法在一个查询中完成这些步骤。请分开提问，或连接一个模型。",
  unsupported_search: () => "我只能按简单条件搜索一个表，并统计匹配的条数。",
  unsupported_language: () => "没有语言模型时，我只能理解中文和英文。请在 Settings 中连接一个模型。",
  write_request: () => "我只读取数据，不做修改。",
  too_long: ({ names: [count, limit] }) => `这个问题有 ${count} 个词，上限是 ${limit} 个。请一次问一件事。`,
  greeting: () => "我可以对这些数据做列表、计数、排名和汇总。",
};

export function getMessage(code: DeclineCode): string {
  return messages[code]({ names: [], subject: "", reading: "" });
}

export const describeDecline: Language["describeDecline"] = ({ code, details }, { catalog, hasChoices, planned }) => {
  const subject = details.ref ? describeReference(details.ref, catalog) : "";
  const text = messages[code]({
    names: details.names ?? [],
    subject,
    reading: planned ? describeReading(planned) : "",
  });
  return hasChoices ? text + (planned ? "" : "你想问的是哪一个？") : `${text}下面是我能回答的一些问题。`;
};

export function listRewordings(question: string, { code, details: { ref } }: Decline, catalog: Catalog): string[] {
  const stem = question.replace(/[\s。?？!！]+$/, "");
  if (code === "empty_groups") return [`${stem}，包括没有记录的`, `${stem}，不包括没有记录的`];
  if (code === "average_or_single")
    return ["平均", "总"].map((word) => stem.replace(/(?<=^|的|哪.\p{sc=Han}{2})(?=[^的]+最)/u, word));
  if (code !== "missing_ranking" || !ref) return [];
  const { columns, metrics } = catalog.getTable(ref.table);
  return [...metrics, ...columns]
    .filter((column) => catalog.isQuantity(column.ref))
    .map(({ name }) => `${stem}，按${name}排名`);
}

export function listFollowUps({ plan, catalog }: PlannedRequest): string[][] {
  if (plan.measures.length === 0) return [];
  const categories = catalog
    .getTable(plan.root)
    .columns.filter(
      ({ name, kind, repeats, distinct = 0 }) =>
        kind === "text" && repeats && distinct <= 20 && !plan.groupBy.some(({ column }) => column === name),
    );
  return [plan.groupBy.some(({ unit }) => unit) ? ["环比呢"] : ["按月呢"], categories.map(({ name }) => `按${name}呢`)];
}

/** Groups of candidate first questions. The first of each group that can be planned is offered. */
export function listStarterQuestions(catalog: Catalog): string[][] {
  const quantities = catalog.columns.filter(({ ref }) => catalog.isQuantity(ref)).map(({ name }) => name);
  const categories = catalog.columns.filter(({ kind, repeats }) => kind === "text" && repeats).map(({ name }) => name);
  return [
    catalog.tables.map(({ name }) => `${catalog.soleTable ? "" : name}一共有多少条记录？`),
    categories.map((name) => `${name}的分布`),
    quantities.map((name) => `${name}的平均值是多少？`),
  ];
}
