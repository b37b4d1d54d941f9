import { parseChineseNumeral } from "@/core/text/chinese-numerals";
import { monthNames, readPeriod } from "@/lib/planner/languages/en/periods";
import { tokenize } from "@/lib/planner/languages/en/tokens";
import type { Locale } from "../analysis";
import type { ChangeRequest } from "./explain-change";
import { yearEarlier } from "./periods";

export interface ChangeQuestion extends Pick<ChangeRequest, "period" | "baseline" | "premise"> {
  locale: Locale;
  /** What remains of the question: the measure, with any filter or grouping. */
  measureText: string;
}

interface Grammar {
  cue: RegExp;
  drop: RegExp;
  rise: RegExp;
  change: RegExp;
  filler: RegExp;
  /** Removes the periods from `text`. */
  extractPeriods(text: string, today: string): Pick<ChangeQuestion, "period" | "baseline"> & { rest: string };
}

const englishYearEarlier =
  /\b(?:yoy|year[- ]o(?:ver|n)[- ]year|(?:(?:compared (?:to|with)|vs\.?|versus|than|against|from) )?(?:(?:a|one) year (?:ago|earlier|before)|the (?:year before|same \w+ (?:last year|a year (?:ago|earlier)))))\b/i;
const englishPreceding =
  /\b(?:mom|qoq|(?:month|quarter|week)[- ]o(?:ver|n)[- ]\w+|(?:compared (?:to|with)|vs\.?|versus|than|against|from) the \w+ before)\b/i;
const englishPreposition =
  /\b(compared (?:to|with)|relative to|vs\.?|versus|than|against|from|between|since|in|during|for|over|on|of|to|and)\s*$/i;

function extractEnglishPeriods(question: string, today: string): ReturnType<Grammar["extractPeriods"]> {
  const year = Number(today.slice(0, 4));
  const text = question
    .replace(englishYearEarlier, " ")
    .replace(englishPreceding, " ")
    .replace(/\b(\d{4})-(q[1-4])\b/gi, "$2 $1")
    .replace(
      /\b(?:the )?(?:(first|1st)|(second|2nd)|(third|3rd)|fourth|4th) quarter\b/gi,
      (_, first, second, third) => `Q${first ? 1 : second ? 2 : third ? 3 : 4}`,
    )
    .replace(
      /\b(q[1-4]|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*) (?:of )?(last|this) year\b/gi,
      (_, name, which) => `${name} ${year - Number(/last/i.test(which))}`,
    );
  const tokens = tokenize(text);
  const found: { text: string; isBaseline: boolean }[] = [];
  let [rest, offset] = ["", 0];
  for (let index = 0; index < tokens.length; index++) {
    const length = readPeriod(tokens.slice(index), today)?.length;
    const [start, end] = [tokens[index]?.start, tokens[index + (length ?? 0) - 1]?.end];
    if (!length || end === undefined) continue;
    const before = text.slice(offset, start);
    const preposition = englishPreposition.exec(before)?.[1] ?? "";
    // "Orders over 2000" compares an amount.
    if (/^(over|than)$/i.test(preposition) && /^\d+$/.test(text.slice(start, end)) && found.length === 0) continue;
    found.push({
      text: text.slice(start, end),
      isBaseline: /^(compared|relative|v|than|against|from|between|since)/i.test(preposition),
    });
    rest += `${before.replace(englishPreposition, "")} `;
    offset = end;
    index += length - 1;
  }
  // A third period stays in the text, which then has no reading.
  if (found.length > 2) return { rest: question };
  const baseline = found.find(({ isBaseline }) => isBaseline) ?? (found.length > 1 ? found[0] : undefined);
  return {
    rest: rest + text.slice(offset),
    period: found.find((period) => period !== baseline)?.text,
    baseline: englishYearEarlier.test(question) ? yearEarlier : baseline?.text,
  };
}

const chinesePeriod =
  /(?<comparison>比|较|对比|相比于?|[与和跟从])?\s*(?:(?<iso>\d{4}-\d\d(?:-\d\d)?)|(?<relative>上上?|本|这)个?(?<unit>月|季度?|周|星期)|(?:(?<year>\d{4})\s*年?|(?<yearWord>[今去前])年)?\s*(?:(?<month>\d{1,2}|[一二三四五六七八九十]{1,2})\s*月份?|第?(?<quarter>[1-4一二三四])季度|q(?<quarterDigit>[1-4]))|(?<wholeYear>(?:19|20)\d\d)(?!\d)\s*年?|(?<wholeYearWord>[今去前])年)/gi;

function translatePeriod(parts: Record<string, string | undefined>, today: string): string {
  const { iso, relative, unit = "", month, yearWord = parts.wholeYearWord, quarter = parts.quarterDigit } = parts;
  if (iso) return iso;
  if (relative)
    return `${relative.startsWith("上") ? "last" : "this"} ${unit === "月" ? "month" : unit.startsWith("季") ? "quarter" : "week"}`;
  const year =
    parts.year ?? parts.wholeYear ?? (yearWord ? Number(today.slice(0, 4)) - "今去前".indexOf(yearWord) : "");
  const toNumber = (text: string): number => Number(text) || Number(parseChineseNumeral(text));
  return `${month ? (monthNames[toNumber(month) - 1] ?? `${month}月`) : quarter ? `Q${toNumber(quarter)}` : ""} ${year}`.trim();
}

function extractChinesePeriods(question: string, today: string): ReturnType<Grammar["extractPeriods"]> {
  const yearEarlierPattern = /同比|(?:比|较|[与和跟])?(?:去年|上年)同期/;
  const text = question.replace(yearEarlierPattern, "");
  const found = [...text.matchAll(chinesePeriod)].map(({ groups = {} }) => groups);
  if (found.length > 2 || found.some(({ relative }) => relative === "上上")) return { rest: question };
  const baseline = found.find(({ comparison }) => comparison) ?? (found.length > 1 ? found[0] : undefined);
  const period = found.find((groups) => groups !== baseline);
  return {
    rest: text.replace(chinesePeriod, ""),
    period: period && translatePeriod(period, today),
    baseline: yearEarlierPattern.test(question) ? yearEarlier : baseline && translatePeriod(baseline, today),
  };
}

const grammars: Record<Locale, Grammar> = {
  zh: {
    cue: /为什么|为何|为啥|怎么会?|(?:是)?(?:什么|啥)?原因(?:是什么|有哪些|何在)?|是什么(?=导致|造成)|解释|归因|拆解/g,
    drop: /下降|下跌|下滑|减少|降低|回落|萎缩|暴跌|变少|变低|跌|降|少了|低了|掉了|[这那]么[低少差]/g,
    rise: /上升|上涨|增长|增加|提高|提升|暴涨|变多|变高|涨|多了|高了|[这那]么[高多好]/g,
    change: /变化|变动|波动|变了/g,
    filler:
      /请问?|帮我|分析|一下|导致|造成|环比|相比|突然|大幅|明显|[这那]么多|我们的?|会|了|呢|吗|[?？。，,]|^[\s的在到]+|[\s的在到]+$/g,
    extractPeriods: extractChinesePeriods,
  },
  en: {
    cue: /\b(?:why|how come|what(?:'s|’s| is| was| has)? (?:caused|causing|causes|drove|driving|drives|explains|led to|made|behind|contributed (?:most )?to|accounts for)|what(?= changed\b| happened\b)|explain|(?:(?:what(?:'s| is| was| are| were) )?the )?(?:reasons?|(?:root )?causes?|drivers?) (?:for|of|behind)|(?:break ?down|decompose|investigate|analy[sz]e) (?:of )?(?=the (?:\w+ ){0,2}(?:drop|decline|decrease|fall|dip|rise|increase|jump|spike|change)\b))/gi,
    drop: /\b(?:drop(?:s|ped|ping)?|f[ae]ll(?:s|en|ing)?|declin(?:e[sd]?|ing)|decreas(?:e[sd]?|ing)|dip(?:s|ped)?|down|slump(?:ed)?|shr[iau]nk|plummet(?:ed)?|plunged?|tank(?:ed)?|crash(?:ed)?|low(?:er)?|worse|weak(?:er)?|fewer|slow(?:ed|down)?)\b/gi,
    rise: /\b(?:ris(?:e[sn]?|ing)|rose|increas(?:e[sd]?|ing)|gr[eo]w(?:s|n|th|ing)?|up|jump(?:ed)?|spiked?|surged?|soar(?:ed)?|climb(?:ed)?|improved?|high(?:er)?|better|strong(?:er)?|more(?! than \d))\b/gi,
    change: /\b(?:chang(?:e[sd]?|ing)|differ(?:ent|ence)?|moved?|happened)\b/gi,
    filler:
      /\b(?:please|can you|could you|tell me|help me understand|did|does|do|has|have|had|been|is|are|was|were|there|we|see|our|my|an?|go(?:ne|ing)?|went|got|get|so much|so|such|much|suddenly|sharply|sudden|sharp|big|recently|lately|it|that|this|things)\b|[?!]|\.\s*$/gi,
    extractPeriods: extractEnglishPeriods,
  },
};

function removeEdgeWords(text: string): string {
  const edgeWords = /^(?:\s|(?:the|in|of|to|with)\b)+|(?:[\s,]|\b(?:the|in|of|to|by|off))+$/gi;
  return text.replace(/\s+/g, " ").replace(edgeWords, "");
}

/** Returns undefined unless `question` asks why something changed. */
export function parseChangeQuestion(question: string, today: string): ChangeQuestion | undefined {
  for (const locale of ["zh", "en"] as const) {
    const { cue, drop, rise, change, filler, extractPeriods } = grammars[locale];
    if (question.length > 300 || !question.match(cue)) continue;
    const { rest, period, baseline } = extractPeriods(question, today);
    const text = rest.replace(cue, " ");
    // Only the last word of direction is the premise. An earlier one can be a value: "why did high priority tickets drop".
    const patterns = [
      [drop, "drop"],
      [rise, "rise"],
      [change, undefined],
    ] as const;
    const words = patterns.flatMap(([pattern, premise]) =>
      [...text.matchAll(pattern)].map((match) => ({ match, premise })),
    );
    const isAdjective = ({ match }: (typeof words)[number]): number =>
      Number(/^(low|high|weak|strong|more)$/i.test(match[0]));
    const [word] = words.sort((a, b) => isAdjective(a) - isAdjective(b) || b.match.index - a.match.index);
    if (!word) continue;
    const remaining = `${text.slice(0, word.match.index)} ${text.slice(word.match.index + word.match[0].length)}`;
    // "IT" and "A" can be stored values.
    const measureText = remaining.replace(filler, (match) =>
      /^[A-Z]+$/.test(match) && /[a-z]/.test(question) ? match : " ",
    );
    return {
      locale,
      period,
      baseline,
      premise: word.premise,
      measureText: removeEdgeWords(measureText).replace(/^[\s的]+|[\s的]+$/g, ""),
    };
  }
  return undefined;
}
