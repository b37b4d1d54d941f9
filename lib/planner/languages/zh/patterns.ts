import { parseChineseNumeral } from "@/core/text/chinese-numerals";
import { weekdayNames } from "../../schema/time-columns";
import { goodsClassifiers } from "../../schema/units";
import type { Term } from "../../terms";
import { monthNames } from "../en/periods";
import { which } from "./keywords";

/** An English phrase or a word of the glossary to link, or terms. */
export type Meaning = string | Term[];

interface PatternContext {
  /** The question up to the match. */
  prefix: string;
  today: string;
}

type Pattern = [source: string, translate: (groups: string[], context: PatternContext) => Meaning[]];

const numeral = "[零一二两三四五六七八九十百千万亿]";
const integer = `(\\d+|${numeral}+)`;
const number = `(-?(?:\\d{1,3}(?:,\\d{3})+|\\d+)(?:\\.\\d+)?(?:[百千]?[万亿]|[千kw](?![a-z克米]))?|[零一二两三四五六七八九十]${numeral}*)`;
const classifier = "[个位名家笔条张款项部首本辆间门所场次类种件台份套座只]";
const year = "((?:19|20)\\d\\d|[一二][〇零一二三四五六七八九]{3})年度?|([今本去前明]|上一)年度?";
const unit = "个?(天|日|周|星期|月|季度|年|小时|分钟|秒)";
const units: Record<string, string> = {
  天: "day",
  日: "day",
  周: "week",
  星期: "week",
  月: "month",
  季度: "quarter",
  年: "year",
  小时: "hour",
  分钟: "minute",
  秒: "second",
};
const exponents: Record<string, number> = { 百: 2, 千: 3, k: 3, 万: 4, w: 4, 亿: 8 };
const yearOffsets: Record<string, number> = { 今: 0, 本: 0, 去: -1, 上一: -1, 前: -2, 明: 1 };

/** Parses 1,200, 1.5万, 3千万 and 两万五. */
export function parseNumber(text = ""): number {
  const [, digits, scale = ""] = /^(-?[\d.]+)(.*)$/.exec(text.replaceAll(",", "")) ?? [];
  if (!digits) return parseChineseNumeral(text);
  return Number(`${digits}e${[...scale].reduce((sum, character) => sum + (exponents[character] ?? 0), 0)}`);
}

function parseYear(written: string | undefined, relative: string | undefined, today: string): number {
  if (!written) return Number.parseInt(today, 10) + (yearOffsets[relative ?? ""] ?? 0);
  return Number([...written.replaceAll("〇", "零")].map((digit) => parseNumber(digit)).join(""));
}

/** The year that the question has named last: 3月 in 2025年1月到3月 is in 2025. */
function findYear({ prefix, today }: PatternContext): number | "" {
  const match = [...prefix.matchAll(new RegExp(year, "g"))].at(-1);
  return match ? parseYear(match[1], match[2], today) : "";
}

function defineCalendarPattern(source: string, format: (groups: string[]) => string): Pattern {
  return [
    `(?:(?:${year})的?)?${source}`,
    ([written, relative, ...groups], context) => {
      const namedYear = written || relative ? parseYear(written, relative, context.today) : findYear(context);
      return [`${format(groups)} ${namedYear}`.trim()];
    },
  ];
}

function createNumber(value: number): Meaning[] {
  return Math.abs(value) <= Number.MAX_SAFE_INTEGER ? [[{ kind: "number", value }]] : [];
}

const count: Term = { kind: "count", question: true };
const averagePer: Term[] = [
  { kind: "aggregate", aggregate: "avg" },
  { kind: "each", isPer: true },
];

const sources: Pattern[] = [
  defineCalendarPattern(
    `${integer}(?:月份?(?:${integer}[日号])?|(?=[到至~-](?:\\d+|${numeral}+)月))`,
    ([month, day]) => `${monthNames[parseNumber(month) - 1]}${day ? ` ${parseNumber(day)}` : ""}`,
  ),
  defineCalendarPattern(
    "(?:第?([1-4一二三四])季度|q([1-4]))",
    ([quarter, digit]) => `q${parseNumber(quarter ?? digit)}`,
  ),
  defineCalendarPattern("([上下])半年", ([half]) => (half === "上" ? "h1" : "h2")),
  [
    year,
    ([written, relative = ""], { today }) => [
      ["last year", "this year"][(yearOffsets[relative] ?? 9) + 1] ?? String(parseYear(written, relative, today)),
    ],
  ],
  [
    "(\\d{4})[-/](\\d\\d?)(?:[-/](\\d\\d?))?(?!\\d)",
    (parts) => [
      parts
        .filter(Boolean)
        .map((part) => part.padStart(2, "0"))
        .join("-"),
    ],
  ],
  ["((?:19|20)?\\d0)年代", ([decade]) => [`${decade}s`]],
  [`(?:最近|过去|近)的?${integer}${unit}`, ([length, name = ""]) => [`last ${parseNumber(length)} ${units[name]}s`]],
  ["(?:最近|过去|近)半年", () => ["last 6 months"]],
  [
    "([本这当上下])一?个?(周|星期|月|季度)",
    ([position = "", name = ""]) => [`${{ 上: "previous", 下: "next" }[position] ?? "this"} ${units[name]}`],
  ],
  ["([今昨明])[天日]", ([day]) => [day === "今" ? "today" : day === "昨" ? "yesterday" : "tomorrow"]],
  ["(?:年初|今年)(?:至今|以来|到现在)", () => ["ytd"]],
  ["(?:周|星期)([一二三四五六日天])", ([day = ""]) => [weekdayNames["一二三四五六".indexOf(day)] ?? "Sunday"]],
  [
    `${integer}${unit}的?(?:移动|滚动|滑动)平均`,
    ([length, name = ""]) => [`${parseNumber(length)} ${units[name]} moving average`],
  ],
  [`${integer}%?分位数?`, ([rank]) => [`p${parseNumber(rank)}`]],
  [
    `(?:(?:排名|排行|排)?(前|后|倒数|最后)|top ?)${integer}(?:${classifier}|大)?`,
    ([end = "前", limit]) => [[{ kind: "top", descending: end === "前", limit: parseNumber(limit) }]],
  ],
  [
    `(?:排名|排在?)?(倒数)?第${integer}(?!\\d|个?[天周月季年])(?:[名位]|([高多大低少小]))?`,
    ([reversed, rank, adjective = "高"]) => {
      const descending = /[高多大]/.test(adjective) === !reversed;
      return [[{ kind: "top", descending, limit: 1, offset: parseNumber(rank) - 1 || undefined }]];
    },
  ],
  ["上?涨了?(?=多少|百分之)", () => ["growth"]],
  // 华东比华北多多少 asks for the difference.
  ["(?<=比.+)(?:[多高]出?了?|差了?)多少[钱个件人单笔]?", () => ["difference"]],
  [
    `${number}%|百分之${number}`,
    ([digits, written]) => [[{ kind: "number", value: parseNumber(digits ?? written), unit: "percent" }]],
  ],
  [`(?!\\d{4}年)${number}${unit}`, ([value, name = ""]) => [`${parseNumber(value)} ${units[name]}s`]],
  // In 1到2万, the 1 is in units of 万 too.
  [
    `${number}(?=[到至~-]([\\d.]+|${numeral})([万亿]))`,
    ([low, high, scale]) =>
      createNumber(parseNumber(low) * (parseNumber(low) < parseNumber(high) ? parseNumber(`1${scale}`) : 1)),
  ],
  [number, ([value = ""]) => [...createNumber(parseNumber(value)), ...(/^(19|20)\d\d$/.test(value) ? [value] : [])]],
  [`${number}[个位名家笔条张款项部首本辆间门所场种]`, ([value]) => createNumber(parseNumber(value))],
  [`(?:卖|售|销售)[出掉]?了?(?:多少|几)[个${goodsClassifiers}](?!订单|客户|种)`, () => ["units sold"]],
  ["(?:卖|售|销售)了?多少钱", () => ["销售额"]],
  ["(?:收获?|采收|采摘|生?产)了?多少(?:公斤|吨)", () => ["产量"]],
  ["多少钱一(?:公斤|吨|件|个|台|份)", () => ["单价"]],
  [
    "(?:需?要|用)?(?:多少|几)天才?能?(签收|送达|到货|发货|解决|关闭)|(签收|送达|到货|发货|解决)天数",
    ([asked, named]) => [
      `${{ 到货: "arrival", 发货: "shipping", 解决: "resolution", 关闭: "close" }[asked ?? named ?? ""] ?? "delivery"} time`,
    ],
  ],
  ["花了?多少钱?", () => ["支出", "金额"]],
  ["(?:多少|几)[种类]", () => [[count, { kind: "distinct" }]]],
  ["多少|几", () => [[count]]],
  [`(?:多少|几)${classifier}`, () => [[count]]],
  ["哪一?|什么", () => [[which]]],
  [`哪一?${classifier}`, () => [[which]]],
  [`[每各]一?${classifier}`, () => ["each"]],
  ["平均每一?", () => [averagePer]],
  [`平均每一?${classifier}`, () => [averagePer]],
  ['(?:提到|提及|关于|有关)[了过]?[“"「]?([^的”"」?]+)[”"」]?', ([text = ""]) => [[{ kind: "about", text }]]],
];

const patterns = sources.map(([source, translate]) => ({ expression: new RegExp(source, "y"), translate }));

/** The numbers, dates and other productive forms that start at `offset` of `text`. */
export function matchPatterns(text: string, offset: number): { end: number; translate(today: string): Meaning[] }[] {
  return patterns.flatMap(({ expression, translate }) => {
    expression.lastIndex = offset;
    const match = expression.exec(text);
    if (!match) return [];
    return {
      end: offset + match[0].length,
      translate: (today: string) => translate(match.slice(1), { prefix: text.slice(0, offset), today }),
    };
  });
}
