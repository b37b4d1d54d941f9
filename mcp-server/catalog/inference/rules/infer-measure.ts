import { hasImportAnnotation } from "@/core/contract/import-annotations";
import type { Field, Unit } from "@/core/semantic/semantic-model";
import { splitIdentifier } from "@/core/text/words";
import { type FieldEvidence, listNumbers } from "./evidence";
import { createNamePattern, documentNouns, isCodeName, isIdentifierName } from "./names";

const currencyCodes = new Set(Intl.supportedValuesOf("currency"));
/** These ISO 4217 codes are not also English words or abbreviations, so they can be recognized in a column's name. */
const currencyWord = /^(?:usd|eur|gbp|jpy|cny|rmb|chf|cad|aud|nzd|inr|sek|nok|dkk|pln|czk|hkd|sgd|krw|brl|mxn|zar)$/;
/** ¥ and kr are each the symbol of several currencies. */
const currenciesBySymbol = new Map(
  Object.entries({
    $: "USD",
    US$: "USD",
    "€": "EUR",
    "£": "GBP",
    "₹": "INR",
    "₩": "KRW",
    元: "CNY",
    RMB: "CNY",
    R$: "BRL",
    A$: "AUD",
    C$: "CAD",
    CA$: "CAD",
    HK$: "HKD",
  }),
);
const durationUnits: [RegExp, Extract<Unit, { type: "duration" }>["unit"]][] = [
  [/^(?:ms|millis|milliseconds|毫秒)$/, "millisecond"],
  [/^(?:s|secs?|seconds|秒)$/, "second"],
  [/^(?:min|mins|minutes|分钟)$/, "minute"],
  [/^(?:h|hrs|hours|小时)$/, "hour"],
  [/^(?:days|天)$/, "day"],
];

const moneyName = createNamePattern(
  "amount|amt|price|cost|costs|revenue|salary|wage|fee|fees|subtotal|balance|profit|income|freight|budget|spend|debit|payment|refund",
  "金额|价|成本|销售额|收入|支出|工资|薪|费|余额|利润",
);
const notMoneyName = createNamePattern(
  "count|number|num|qty|quantity|units|days|ratio|rank|level|range|type|method|index",
  "数量|次数|评价",
);
const nonAdditiveName = createNamePattern(
  "price|rate|ratio|avg|average|mean|median|min|max|minimum|maximum|highest|lowest|per|each|score|rating|stars|age|rank|ranking|" +
    "temp|temperature|humidity|pressure|speed|density|height|elevation|altitude|lat|latitude|lon|lng|longitude|" +
    "probability|index|gpa|level|grade|msrp|unit cost|cost unit|^[xyz]$",
  "单价|价格|售价|进价|均|率|比例|占比|评分|年龄|温度|排名|单位成本",
);
const percentName = createNamePattern("percent|percentage|pct|perc", "百分");
const fractionName = createNamePattern("rate|discount|probability|margin|share|ctr", "率|比例|占比|折扣");
/** Proportions, which are percentages if they exceed 1. A bare `rate` may be a price. */
const proportionName = createNamePattern(
  "(?:probability|likelihood|ctr|(?:tax|vat|interest|commission|conversion|win) rate)$",
  "(?:概率|税率|利率|转化率)$",
);
const notFractionName = createNamePattern("exchange|fx|hourly|daily|rental|amount|value|per|price", "汇率|金额");
const calendarName = createNamePattern(
  "^(?:month|quarter|week|weekday|day|hour|day of (?:the )?\\w+)$|(?:status|type|category|class|gender|sex|room)$",
  "^(?:月|月份|季度|周)$|状态$|类型$",
);
const documentName = new RegExp(`^(?:${documentNouns}|account|订单|发票)$`);

export function isMoneyName(phrase: string): boolean {
  return moneyName.test(phrase) && !notMoneyName.test(phrase);
}

/** The unit of a currency code or symbol; undefined for any other text. */
export function parseCurrency(text: string): Extract<Unit, { type: "currency" }> | undefined {
  const upperCase = text.trim().toUpperCase();
  const code = currencyCodes.has(upperCase) ? upperCase : currenciesBySymbol.get(upperCase);
  return code || /^[A-Z]{0,2}\p{Sc}$|^KR\.?$/u.test(upperCase) ? { type: "currency", code } : undefined;
}

export function inferNumberRole(evidence: FieldEvidence): Field["role"] {
  const { phrase, column } = evidence;
  const areIntegers = listNumbers(evidence).every(Number.isInteger);
  if (column.primaryKey || isIdentifierName(phrase) || isCodeName(phrase)) return "identifier";
  // Order numbers have the same number of digits, or count up from 1; the amounts of a `Sale` column do neither.
  if (areIntegers && documentName.test(phrase) && isSerial(listNumbers(evidence), evidence.isComplete))
    return "identifier";
  return areIntegers && calendarName.test(phrase) ? "dimension" : "measure";
}

function isSerial(numbers: number[], isComplete: boolean): boolean {
  const [min, max] = [Math.min(...numbers), Math.max(...numbers)];
  const isAscending = numbers.every((value, index) => index === 0 || value > (numbers[index - 1] as number));
  return max - min < 2 * numbers.length || (min >= 1000 && max < 2 * min) || (!isComplete && isAscending);
}

/** The unit that a column's comment, text or name states. */
function findStatedUnit({ name, column }: FieldEvidence, symbol: string | undefined): Unit | undefined {
  if (hasImportAnnotation(column.comment, "percentFraction")) return { type: "percent", scale: 1 };
  const stated = symbol ?? /(?:^|[;\s])in (\S+?)(?:;|$)/.exec(column.comment ?? "")?.[1];
  if (stated === "%") return { type: "percent", scale: 100 };
  const bracketed = /[(（[]\s*(?:in )?([^)）\]]{1,12})[)）\]]\s*$/.exec(name)?.[1];
  const words = splitIdentifier(name);
  const currencyText =
    stated ?? words.find((word) => currencyWord.test(word)) ?? /\p{Sc}|(?<=[(（])元/u.exec(name)?.[0];
  const currency = currencyText === undefined ? undefined : parseCurrency(currencyText);
  if (currency) return currency;

  // As the last word of a name, `min` and `s` are seldom units.
  const lastWord = words.findLast((word, index) => index === words.length - 1 && !/^(?:min|s|h)$/.test(word));
  const label = stated ?? bracketed ?? lastWord ?? "";
  const [, unit] = durationUnits.find(([pattern]) => pattern.test(label.toLowerCase())) ?? [];
  if (unit) return { type: "duration", unit };
  return stated || /^(?:cents|kg|km|cm|mm|lbs|kwh|mph|bytes|万元)$/i.test(label) ? { type: "other", label } : undefined;
}

/** `symbol` is the currency or percent sign in the column's text. */
export function inferUnit(evidence: FieldEvidence, symbol: string | undefined): Unit | undefined {
  const { name, phrase } = evidence;
  const stated = findStatedUnit(evidence, symbol);
  if (stated) return stated;
  const numbers = listNumbers(evidence);
  const areFractions = numbers.every((value) => Math.abs(value) <= 1) && !numbers.every(Number.isInteger);
  if (name.includes("%") || /\bin percent\b/.test(phrase)) return { type: "percent", scale: 100 };
  if (percentName.test(phrase)) return { type: "percent", scale: areFractions ? 1 : 100 };
  if (areFractions && fractionName.test(phrase) && !notFractionName.test(phrase)) return { type: "percent", scale: 1 };
  const arePercentages = numbers.some((value) => value > 1) && numbers.every((value) => value >= 0 && value <= 100);
  if (arePercentages && proportionName.test(phrase)) return { type: "percent", scale: 100 };
  return isMoneyName(phrase) ? { type: "currency" } : undefined;
}

/** A balance is found later, since that needs the other columns. */
export function inferAdditivity(evidence: FieldEvidence, unit: Unit | undefined): Field["additivity"] {
  const { phrase } = evidence;
  const numbers = listNumbers(evidence);
  // Years under a name such as `took_office`.
  const areYears =
    numbers.length >= 3 && numbers.every((value) => Number.isInteger(value) && value >= 1900 && value <= 2050);
  if (areYears && !unit) return "non-additive";
  const isLineTotal =
    /\b(?:total|extended|ext|sum)\b|总|合计/.test(phrase) && !/\b(?:avg|average|mean|per)\b/.test(phrase);
  return unit?.type === "percent" || (nonAdditiveName.test(phrase) && !isLineTotal) ? "non-additive" : "additive";
}
