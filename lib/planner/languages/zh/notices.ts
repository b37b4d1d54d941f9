import { noRowsNotice, tieNoticePrefix } from "@/core/contract/findings";

/** The sentences of the semantic model and of the result checks. `{}` stands for a name or a value. */
const sentences: [english: string, chinese: string][] = [
  ["Deleted rows, where {} is {}, are left out.", "已排除 $1 标记为删除的记录。"],
  ["Only rows of {} where {} are included.", "只包含 $1 中满足 $2 的记录。"],
  ["Values of {} that are not numbers are {}.", "已忽略 $1 中不是数字的值。"],
  ["Values of {} that are not dates are left out.", "已忽略 $1 中不是日期的值。"],
  ["Values of {} that differ only in leading or trailing spaces count as one.", "$1 中仅首尾空格不同的值算作同一个。"],
  [
    "{} is in several currencies, so it is given for each {} and not {} across them.",
    "$1 有多种货币，因此按 $2 分别给出。",
  ],
  [
    "The cells of {} are formatted in several currencies, which are not converted.",
    "$1 的单元格有多种货币格式，未做换算。",
  ],
  ["{} comes from a sheet that is hidden in the workbook.", "$1 来自工作簿中隐藏的工作表。"],
  [
    "Some formulas in {} had no saved value, so those cells count as empty.",
    "$1 中部分公式没有保存结果，这些单元格按空值处理。",
  ],
  ["Save the workbook in a spreadsheet program and import it again.", "请用电子表格软件保存工作簿后重新导入。"],
  ["The rows of {} with the same {} count as one {}.", "$1 中 $2 相同的行算作一条记录。"],
  ["The dates in {} could have the day or the month first.", "$1 中的日期可能是日在前，也可能是月在前。"],
  ["{} could be a percentage or an amount, and is read as a percentage.", "$1 可能是百分比或金额，这里按百分比处理。"],
  ["{} could be a percentage or an amount, and is read as an amount.", "$1 可能是百分比或金额，这里按金额处理。"],
  ["{} has no sign, so this mixes debits and credits.", "$1 没有正负号，因此结果混合了收入和支出。"],
  ["{} tells them apart.", "可以用 $1 区分。"],
  ["{} is a level at a point in time{}so it does not add up over time.", "$1 是时点值，不能按时间累加。"],
  ["{} is text, and is read as numbers with a decimal point.", "$1 是文本，这里按数字读取。"],
  ["{} is read as a fraction: 0.25 is 25%.", "$1 按小数读取：0.25 即 25%。"],
  ["{} is read as a duration, in hours.", "$1 按时长读取，单位为小时。"],
  ["{} is read as true where it is {}.", "$1 的值为 $2 时视为“是”。"],
  [
    "{} is read as a list{}and a row counts for each of its elements.",
    "$1 按列表读取，每条记录在它的每个元素下各计一次。",
  ],
  ["{} is read as per unit, so it is multiplied by {}.", "$1 按单件的值读取，已乘以 $2。"],
  ["{} is read as the whole line's.", "$1 按整行的值读取。"],
  ["If it is per unit, ask for “{} times {}”.", "如果它是单件的值，请乘以数量再提问。"],
  ["{} is read as {}.", "$1 按 $2 读取。"],
  ["{} is defined as {}.", "$1 的定义是 $2。"],
  ["{} is the sum of {}, less the sum of {}.", "$1 是 $2 的合计减去 $3 的合计。"],
  ["{} is the sum of the negative values of {}, without its sign.", "$1 是 $2 中负值的合计，取绝对值。"],
  ["{} is the sum of the positive values of {}.", "$1 是 $2 中正值的合计。"],
  ["{} is the sum of {}.", "$1 是 $2 的合计。"],
  [
    "The {} is the percentage of rows where {} is true, of those where it has a value.",
    "$1 是 $2 为“是”的记录占有值记录的百分比。",
  ],
  [
    "The reading of {} is inferred from a sample, and is not verified on the whole table.",
    "$1 的读取方式由样本推断，未在全表上验证。",
  ],
  ["{}% of all {} values are 0, and count as such.", "$2 有 $1% 的值为 0，按 0 计算。"],
  ["If 0 means unknown, add “with {} over 0”.", "如果 0 表示未知，请加上“大于 0”的条件。"],
  ["The values of {} are percentages, so they are divided by 100.", "$1 是百分数，已除以 100。"],
  ["A missing {} counts as 0.", "$1 为空时按 0 计算。"],
  ["The formula has no value for rows with no {}.", "$1 为空的记录不参与该公式的计算。"],
  ["Rows whose {} is {} count unless a filter excludes them.", "除非被筛选条件排除，$1 为 $2 的记录也计算在内。"],
  ["Rows whose {} is {} are left out of the amounts.", "金额不含 $1 为 $2 的记录。"],
  ["This includes {} that belong to deleted {}.", "包含属于已删除的 $2 的 $1。"],
  ["Values of {} that differ only in letter case count as one.", "$1 中仅大小写不同的值算作同一个。"],
  ["Values of {} that differ only in letter case count separately.", "$1 中仅大小写不同的值分别计算。"],
  ["{} is a price, rate or level, so its sum is seldom meaningful.", "$1 是价格、比率或时点值，其合计通常没有意义。"],
  ["{} is a percentage, so its sum is not an amount{}.", "$1 是百分比，其合计不是金额。"],
  [
    "The groups overlap, and can add up to more than the total: {} belongs to {}.",
    "各组的 $1 有重叠，相加可能超过总数。",
  ],
  [noRowsNotice, "没有符合条件的记录。"],
  ["{} ranges from {} to {}.", "$1 的范围是 $2 至 $3。"],
  ["{} with none are left out.", "没有相关记录的 $1 未列出。"],
  ["Nothing in {} matches {}.", "$1 中没有 $2。"],
  ["Near values: {}.", "相近的值：$1。"],
  ["The result column {} is NULL in every row.", "结果列 $1 全部为空。"],
  [`${tieNoticePrefix}: {} also {}.`, "截断处有并列：还有其他记录的值相同。"],
];

const translations = sentences.map(([english, chinese]): [RegExp, string] => [
  new RegExp(`^${english.split("{}").map(RegExp.escape).join("(.+?)")}$`),
  chinese,
]);

/** An assumption or a warning in Chinese. A sentence with no translation stays in English, so that none is lost. */
export function translateNotice(notice: string): string {
  const translateSentence = (sentence: string): string => {
    const translation = translations.find(([pattern]) => pattern.test(sentence));
    return translation ? sentence.replace(...translation) : sentence;
  };
  return notice
    .split(/(?<=\.) (?!\d)/)
    .map(translateSentence)
    .join(" ");
}
