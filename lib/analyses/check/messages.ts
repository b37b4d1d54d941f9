import { formatCount, formatNumber, truncateText } from "@/core/text/format-text";
import type { Locale } from "../analysis";
import { formatList } from "../wording";

const maxListedNames = 12;
const quoteValues = (values: string[]): string => values.map((value) => `“${truncateText(value, 40)}”`).join(", ");

function listNames(names: string[], locale: Locale): string {
  const moreCount = names.length - maxListedNames;
  const more = moreCount > 0 ? [locale === "en" ? `${formatNumber(moreCount)} more` : `另外 ${moreCount} 个`] : [];
  return formatList([...names.slice(0, maxListedNames), ...more], locale);
}

const english = {
  noTable: "This database has no table to check.",
  kinds: {
    duplicates: "duplicates",
    orphans: "orphaned keys",
    dates: "impossible dates",
    spellings: "variant spellings",
    outliers: "outliers",
    missing: "missing values",
  },
  describeDuplicateRows: (count: number, table: string, key?: string) =>
    `${formatCount(count, "duplicate row")} in ${table}${key ? `, apart from ${key}` : ""}`,
  describeDuplicateKeys: (count: number, column: string) =>
    `${formatCount(count, "duplicate key")} in ${column}, on rows that differ`,
  describeOrphans: (count: number, column: string, parent: string) =>
    `${formatCount(count, "orphaned key")} in ${column}, with no row in ${parent}`,
  describeMissing: (count: number, column: string, share: string) =>
    `${formatCount(count, "missing value")} in ${column} (${share})`,
  describeNonNumbers: (count: number, column: string) =>
    `${formatCount(count, "text value")} among the numbers of ${column}`,
  describeInvalidDates: (count: number, column: string) => `${formatCount(count, "invalid date")} in ${column}`,
  describeOldDates: (count: number, column: string) =>
    `${formatCount(count, "date")} in ${column} before 1900, or a placeholder such as 1970-01-01`,
  describeFutureDates: (count: number, column: string) => `${formatCount(count, "future date")} in ${column}`,
  describeReversedDates: (count: number, end: string, start: string) =>
    `${formatCount(count, "row")} with ${end} before ${start}`,
  describeSpellings: (count: number, column: string, example: string[]) =>
    `${formatCount(count, "row")} with a variant spelling in ${column}: ${quoteValues(example)}`,
  describeOutliers: (count: number, column: string, example: string, [low, high]: [string, string]) =>
    `${formatCount(count, "outlier")} in ${column}: ${example}, where the rest are ${low} to ${high}`,
  describeNegatives: (count: number, column: string) => `${formatCount(count, "negative value")} in ${column}`,
  describeProblemCount: (count: number, kinds: string[]) =>
    `Found ${formatCount(count, "possible problem")}: ${formatList(kinds, "en")}. Open each to see its rows.`,
  describeCleanKinds: (kinds: string[]) =>
    `Found no ${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(kinds)}.`,
  describeMoreProblems: (titles: string[]) =>
    `Also found, with no rows shown; check one table to see them: ${listNames(titles, "en")}.`,
  describeOptional: (columns: string[]) =>
    `These columns have empty values and look optional: ${listNames(columns, "en")}.`,
  describeChecked: (tables: string[], columnCount: number) =>
    `Checked every row of ${listNames(tables, "en")}, in ${formatCount(columnCount, "column")}.`,
  describeSkippedTables: (tables: string[], limit: number) =>
    `Not checked, since the limit is ${limit} tables: ${listNames(tables, "en")}. Name a table to check it.`,
  describeViews: (names: string[]) => `Views and unreadable tables are not checked: ${listNames(names, "en")}.`,
  describeSkippedColumns: (columns: string[], limit: number) =>
    `Not checked, being secret, binary or past the limit of ${limit} columns: ${listNames(columns, "en")}.`,
  describeUncheckedSpellings: (columns: string[]) =>
    `Too many columns or values to check every spelling of ${listNames(columns, "en")}.`,
  incomplete: "The check is incomplete: some of its queries failed.",
  noJoins: "No table refers to another, so no key can be orphaned.",
  describeFailure: (kind: string, table: string, message: string) => `${table} was not checked for ${kind}: ${message}`,
};

export type CheckMessages = typeof english;

const chinese: CheckMessages = {
  noTable: "这个数据库里没有可检查的表。",
  kinds: {
    duplicates: "重复的行或键",
    orphans: "孤立的键",
    dates: "不可能的日期",
    spellings: "不一致的写法",
    outliers: "异常值",
    missing: "缺失值",
  },
  describeDuplicateRows: (count, table, key) => `${table} 有 ${count} 行重复${key ? `（不计 ${key}）` : ""}`,
  describeDuplicateKeys: (count, column) => `${column} 有 ${count} 个重复的键，且各行内容不同`,
  describeOrphans: (count, column, parent) => `${column} 有 ${count} 个键在 ${parent} 中不存在`,
  describeMissing: (count, column, share) => `${column} 有 ${count} 个缺失值（${share}）`,
  describeNonNumbers: (count, column) => `${column} 有 ${count} 个值不是数字`,
  describeInvalidDates: (count, column) => `${column} 有 ${count} 个无效日期`,
  describeOldDates: (count, column) => `${column} 有 ${count} 个日期早于 1900 年，或是 1970-01-01 之类的占位值`,
  describeFutureDates: (count, column) => `${column} 有 ${count} 个未来的日期`,
  describeReversedDates: (count, end, start) => `${count} 行的 ${end} 早于 ${start}`,
  describeSpellings: (count, column, example) => `${column} 有 ${count} 行写法不一致：${quoteValues(example)}`,
  describeOutliers: (count, column, example, [low, high]) =>
    `${column} 有 ${count} 个异常值：${example}，其余在 ${low} 至 ${high} 之间`,
  describeNegatives: (count, column) => `${column} 有 ${count} 个负值`,
  describeProblemCount: (count, kinds) =>
    `发现 ${count} 处可能的问题：${formatList(kinds, "zh")}。点开每一项可查看相关的行。`,
  describeCleanKinds: (kinds) => `未发现${formatList(kinds, "zh")}。`,
  describeMoreProblems: (titles) => `另有以下问题未列出相关的行，可单独检查某个表：${listNames(titles, "zh")}。`,
  describeOptional: (columns) => `以下列有空值，看起来是选填的：${listNames(columns, "zh")}。`,
  describeChecked: (tables, columnCount) => `已检查 ${listNames(tables, "zh")} 的所有行，共 ${columnCount} 列。`,
  describeSkippedTables: (tables, limit) =>
    `每次最多检查 ${limit} 个表，未检查：${listNames(tables, "zh")}。可指定表名单独检查。`,
  describeViews: (names) => `未检查视图和无法读取的表：${listNames(names, "zh")}。`,
  describeSkippedColumns: (columns, limit) =>
    `未检查机密列、二进制列和前 ${limit} 列之后的列：${listNames(columns, "zh")}。`,
  describeUncheckedSpellings: (columns) => `列或取值过多，未能检查 ${listNames(columns, "zh")} 的全部写法。`,
  incomplete: "检查不完整：部分查询失败了。",
  noJoins: "没有表引用其他表，因此不会有孤立的键。",
  describeFailure: (kind, table, message) => `未能检查 ${table} 的${kind}：${message}`,
};

export const checkMessages: Record<Locale, CheckMessages> = { en: english, zh: chinese };
