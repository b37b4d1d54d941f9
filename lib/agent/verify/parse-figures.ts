import { parseChineseNumeral } from "@/core/text/chinese-numerals";
import { type ChangeDirection, findChangeDirection } from "./change-direction";
import { getAlternativeFactor, isDecimalCommaLanguage, normalizeSeparators } from "./decimal-comma";
import { parseLeadingDurationUnit } from "./duration-units";
import { type DateMatch, parseDates } from "./parse-dates";
import { type Fraction, parseFractions } from "./parse-fractions";
import { chineseNumeralPattern, englishNumeralPattern, parseEnglishNumeral } from "./parse-numerals";

/** A quantity in a text. Its sign is dropped, since prose writes -200 as "a loss of 200". */
export interface Quantity {
  start: number;
  end: number;
  value: number;
  /** The range of exact values that the text can stand for, given its precision and a word such as "about". */
  min: number;
  max: number;
  /** `lower` after a word such as "over", and `upper` after one such as "under". */
  bound?: "lower" | "upper";
  /** 1e6 for `1.2M`. `value` includes it. */
  scale: number;
  /** Multiplies `value` if its separator has the opposite meaning, as in the German `1.200`. */
  alternativeFactor?: number;
  unit: "percent" | "multiple" | "currency" | "none";
  /** For a duration: the length of its unit in seconds. */
  unitSeconds?: number;
  /** Four digits with no separator or unit, between 1000 and 2999. */
  canBeYear: boolean;
  /** Followed by a word for a day of the month, as in 12日. */
  canBeDay?: boolean;
  /** For a percentage that is worded as a change. */
  direction?: ChangeDirection;
}

export type Figure = Quantity | DateMatch;

const scales: Record<string, number> = {
  ...{ hundred: 100, k: 1e3, thousand: 1e3, m: 1e6, mm: 1e6, mn: 1e6, million: 1e6 },
  ...{ b: 1e9, bn: 1e9, billion: 1e9, t: 1e12, tn: 1e12, trillion: 1e12 },
  ...{ mio: 1e6, millionen: 1e6, millions: 1e6, millones: 1e6, mrd: 1e9, milliarden: 1e9, milliards: 1e9 },
  ...{ 千: 1e3, 万: 1e4, 百万: 1e6, 千万: 1e7, 亿: 1e8, 万亿: 1e12 },
};

const digitsPattern = String.raw`\d{1,3}(?:[,\u00a0\u202f]\d{3}(?!\d))+(?:\.\d+)?|\d+(?:\.\d+)?(?:e[+-]?\d+)?|(?<![\w.])\.\d+`;
const scalePattern = String.raw`[ \u00a0]?(?:hundred|thousand|[mb]illion|trillion|mio|million(?:en|s)|millones|mrd|milliard(?:en|s))\b|(?:mm|[mbt]n|[kmbt])\b(?! ?\d\d?s\b)| ?多?(?:万亿|百万|千万|[万亿]|千(?![克米瓦]))`;
const quantityPattern = new RegExp(
  `(?<currency>[$€£¥￥])?(?:(?<digits>${digitsPattern})|(?<english>${englishNumeralPattern})|(?<chinese>${chineseNumeralPattern}))(?<scale>${scalePattern})?(?<percent>[ \u00a0\u202f]?[%％])?`,
  "gi",
);

/** Numbers that state no amount. */
const nonQuantityPattern = new RegExp(
  [
    // A time of day, a quarter, a decade, or the second year of 2024-25.
    /\d\d?:\d\d(?::\d\d)?|\b\d\d? ?[ap]\.?m\b|\d ?季度|(?<![\d.]|m )\b(?:\d\d)?\d0['’]?s\b|\d+ ?(?:年代|世纪)|(?<=\b\d{4}[-–/])\d\d\b/,
    // A version, or part of a name such as A380 or SKU-12.
    /\d+(?:\.\d+){2,}|\b(?!(?:USD|EUR|GBP|CNY|RMB|JPY)\d)[A-Za-z_]+\d\w*|\b[A-Z]+-\d[\w-]*/,
    // A rank or a list marker.
    /\d+(?:st|nd|rd|th)\b|(?:第|\bNo\. ?|#)\s?\d\d?(?!\d)|(?<=^|[\t\n；：])[(（]?\d[、)）]/,
    // The scale of a rating or a rate.
    /(?<=\.\d+\W{0,2}(?:stars? )?out of |\.\d+\/|满分为?)(?:5|10|100)\b|(?<=\bper )10{2}\b/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

const unitPatterns: [Quantity["unit"], RegExp][] = [
  ["percent", /^(?: ?(?:per ?cent|prozent|pour cent|por ciento|pp\b|pct\b)| ?个?百分点)/i],
  ["multiple", /^(?:[x×](?!\w)| times\b|[- ]?fold\b| ?倍)/i],
];
/** The second half of "2 hours 15 minutes". */
const durationRemainderPattern =
  /^ ?(?:(?:hours?|hrs?|h|个?小时),? ?(?:and )?(\d\d?) ?(?:minutes?|mins?|m\b|分钟?)|(?:minutes?|mins?|m|分钟?),? ?(?:and )?(\d\d?) ?(?:seconds?|secs?|s\b|秒))/i;

const headerScalePattern = /[(（](?:in |单位[:：])?[$€£¥]? ?(?:(k|m|bn?|thousand|[mb]illion)s?\b|(百万|千万|[万亿]))/gi;
const metricUnitPattern = /^ ?(?:(?:[kMGT]Wh?|k[mg]|[kKMGT]B|tonnes?)\b|公里|千米|公斤|千克|吨|[兆吉]瓦)/;

const approximatePrefix =
  /(?:\b(?:about|around|roughly|approximately|approx\.|some|close to|near)|[~≈约]|大概|约为|约占|约有|约合|约是) ?$/i;
const lowerBoundPrefix =
  /(?:\b(?:over|above|more than|at least|exceed\w*|upwards of|topp\w+|past|(?:sur)?pass\w+|cross\w+)|[>≥超逾]|超过了?|突破了?|高于|至少) ?$/i;
const upperBoundPrefix =
  /(?:\b(?:under|below|less than|fewer than|nearly|almost|at most|shy of|up to)|[<≤近]|不到|不足|低于) ?$/i;

/** Lists the dates and quantities of `text`, in order. */
export function parseFigures(text: string): Figure[] {
  // Each replacement has the length of the original, so offsets stay valid.
  const halfWidth = text.replace(/[０-９]|(?<=[０-９])．/g, (character) => character.normalize("NFKC"));
  const isCommaLanguage = isDecimalCommaLanguage(text);
  const normalized = normalizeSeparators(halfWidth, isCommaLanguage);
  const dates = parseDates(normalized);
  const fractions = parseFractions(normalized).map((fraction) => convertFraction(fraction, normalized));
  const characters = normalized.split("");
  for (const { start, end } of [...dates, ...fractions]) characters.fill("\0", start, end);
  const remaining = characters.join("").replace(nonQuantityPattern, (match) => "\0".repeat(match.length));

  const quantities: Quantity[] = [];
  for (const match of remaining.matchAll(quantityPattern)) {
    const isNumerator = /^1 in (?:every )?\d{1,3}\b/.test(remaining.slice(match.index, match.index + 20));
    if (isNumerator || match.index < (quantities.at(-1)?.end ?? 0)) continue;
    const digits = /\d[\d.,]*\d/.exec(text.slice(match.index, match.index + match[0].length))?.[0] ?? "";
    const alternativeFactor = isCommaLanguage ? getAlternativeFactor(digits) : undefined;
    quantities.push({ ...parseQuantity(match, remaining), alternativeFactor });
  }
  return [...dates, ...fractions, ...quantities].sort((first, second) => first.start - second.start);
}

export function isQuantity(figure: Figure): figure is Quantity {
  return "value" in figure;
}

/**
 * `quantity` as it is written, in a scale that a table header gives, as "($M)" does, in a smaller metric unit, and
 * divided by each of `factors`.
 */
export function listReadings(quantity: Quantity, text: string, factors: number[]): Quantity[] {
  const { value, min, max, alternativeFactor = 1 } = quantity;
  const scaleQuantity = (scale: number): Quantity => ({
    ...quantity,
    value: scale === 1 ? value : Number((value * scale).toPrecision(15)),
    min: min * scale,
    max: max * scale,
  });
  const writtenScales = [...new Set([1, alternativeFactor])];
  if (quantity.unit === "percent" || quantity.unit === "multiple") return writtenScales.map(scaleQuantity);
  const headerScales = text
    .slice(0, quantity.start)
    .matchAll(headerScalePattern)
    .map(([, english, chinese]) => scales[(english ?? chinese ?? "").toLowerCase()] ?? 1);
  const metricScales = metricUnitPattern.test(text.slice(quantity.end, quantity.end + 10)) ? [1e3, 1e6, 1e9] : [];
  const textScales = quantity.scale === 1 ? [...headerScales, ...metricScales] : [];
  return Array.from(new Set([...writtenScales, ...textScales, ...factors.map((factor) => 1 / factor)]), scaleQuantity);
}

function parseQuantity({ 0: match, index: start, groups = {} }: RegExpExecArray, text: string): Quantity {
  const end = start + match.length;
  const [before, after] = [text.slice(Math.max(0, start - 20), start), text.slice(end, end + 40)];
  const { english, chinese } = groups;
  const digits =
    groups.digits?.replace(/[,\u00a0\u202f]/g, "") ??
    String(english ? parseEnglishNumeral(english) : parseChineseNumeral(chinese ?? ""));
  // The first bound of "10–15%" or "1.2 to 1.5 million" takes the suffix of the second.
  const rangeSuffix = /^ ?(?:[-–~至到]|to) ?[$€£¥]?([\d.]+) ?(%|[mb]illion|[kmb]\b|[万亿])/i.exec(after);
  const isRange =
    !groups.scale && !groups.percent && Number(digits) < Number(rangeSuffix?.[1]) && Number(digits) < 1000;
  const suffix = groups.scale ?? (isRange ? rangeSuffix?.[2] : "") ?? "";
  const scale = scales[suffix.replace(/[\s多]/g, "").toLowerCase()] ?? 1;

  const remainder = durationRemainderPattern.exec(after);
  const unitSeconds = remainder ? (remainder[1] ? 3_600 : 60) : parseLeadingDurationUnit(after);
  if (remainder) {
    const value = Number(digits) + Number(remainder[1] ?? remainder[2]) / 60;
    const range = { min: value - 1 / 60, max: value + 1 / 60 };
    return {
      start,
      end: end + remainder[0].length,
      value,
      ...range,
      scale,
      unit: "none",
      unitSeconds,
      canBeYear: false,
    };
  }
  const value = Number(digits);
  if (/\b(?:one|1) in (?:every )?$/i.test(before) && value < 1000) {
    const range = { min: 100 / (value + 0.5), max: 100 / (value - 0.5) };
    return { start, end, value: 100 / value, ...range, scale, unit: "percent", canBeYear: false };
  }
  const isPercent = groups.percent !== undefined || suffix === "%" || before.endsWith("百分之");
  const wordUnit = /^ percentage points?/.test(after)
    ? "percent"
    : unitPatterns.find(([, pattern]) => pattern.test(after))?.[0];
  const isCurrency = groups.currency !== undefined || /^ ?(?:[美欧]?元|dollars|euros)/.test(after);
  const unit = isPercent ? "percent" : isCurrency ? "currency" : (wordUnit ?? "none");
  const [below, above] = getTolerances(digits, before, suffix.includes("多") ? "多" : after);
  return {
    start,
    end,
    value: value * scale,
    min: (value - below) * scale,
    max: (value + above) * scale,
    bound: below === above ? undefined : below < above ? "lower" : "upper",
    scale,
    unit,
    unitSeconds,
    canBeYear: unit === "none" && !unitSeconds && /^[12]\d{3}$/.test(match),
    canBeDay: /^(?:[-–~至到]\d\d?)? ?[日号]/.test(after),
    direction: isPercent ? findChangeDirection(text.slice(Math.max(0, start - 30), start), after) : undefined,
  };
}

function convertFraction({ start, end, percent, tolerance }: Fraction, text: string): Quantity {
  const bound = findBound(text.slice(Math.max(0, start - 20), start), text.slice(end, end + 10));
  const [min, max] = {
    lower: [percent - 0.5, percent + 3 * tolerance],
    upper: [percent - 2 * tolerance, percent + 0.5],
    none: [percent - tolerance, percent + tolerance],
  }[bound ?? "none"] as [number, number];
  return { start, end, value: percent, min, max, bound, scale: 1, unit: "percent", canBeYear: false };
}

function findBound(before: string, after: string): Quantity["bound"] {
  if (lowerBoundPrefix.test(before) || /^(?:\+|多|余| ?[个元人]?以上)/.test(after)) return "lower";
  return upperBoundPrefix.test(before) ? "upper" : undefined;
}

/** How far below and above `digits` the exact value can be. */
function getTolerances(digits: string, before: string, after: string): [number, number] {
  const value = Number(digits);
  const [mantissa = "", exponent = 0] = digits.toLowerCase().split("e");
  const decimalCount = mantissa.split(".")[1]?.length ?? 0;
  const precision = 10 ** (Number(exponent) - decimalCount);
  const zeroCount = decimalCount > 0 ? 0 : (/(?<=[1-9])0*$/.exec(mantissa)?.[0].length ?? 0);
  // 12,000 can be rounded to thousands, and 25 to fives.
  const step = precision * 10 ** zeroCount * (/50*$/.test(mantissa) && value >= 15 ? 5 : 1);
  const rounding = precision / 2 + value * 1e-14;
  const margin = Math.max(precision, Math.min(step, value * 0.2));

  const bound = findBound(before, after);
  if (bound) return bound === "lower" ? [rounding, margin] : [margin, rounding];
  const isApproximate = approximatePrefix.test(before) || /^.?(?:左右|上下)|^ or so/.test(after);
  const maxRelativeError = isApproximate ? 0.1 : zeroCount >= 2 && value >= 1000 ? 0.01 : 0;
  const tolerance = Math.max(rounding, Math.min(step / 2, value * maxRelativeError));
  return [tolerance, tolerance];
}

export function isInRange({ min, max }: Quantity, value: number): boolean {
  return Math.abs(value) >= min && Math.abs(value) <= max;
}
