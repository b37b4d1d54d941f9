import { parseChineseNumeral } from "@/core/text/chinese-numerals";

/** A share that is written in words, such as "a third" or "七成". */
export interface Fraction {
  start: number;
  end: number;
  percent: number;
  /** In percentage points. */
  tolerance: number;
}

const numerators = ["one", "two", "three", "four"];
const denominators = ["half", "third", "quarter", "fifth"];
const qualifierPattern = "about|around|roughly|nearly|almost|over|under|than|approximately|exactly";
const chineseDigitPattern = "[一二两三四五六七八九]";

/** "Half" and "a quarter" also name periods, so they count only after a qualifier or before "of the". */
const englishPattern = new RegExp(
  String.raw`(?<=\b(?<qualifier>${qualifierPattern}) |^|\W)(?<!(?:first|second|1st|2nd|last|latter|back|top|bottom|upper|lower|other|each|the|and|a)[- ])(?:(?<numerator>a|${numerators.join("|")})[- ])?(?<denominator>${denominators.join("|")})s?\b(?![- ](?:an?|\w*illion|year|hour|day|as|the)\b)(?=(?<whole> of (?:all|the|total|our|your)\b(?! (?:year|month|day)))?)`,
  "gi",
);
const chinesePattern = new RegExp(
  `(?<![前后另])一半|(?<![百千万])(?<denominator>${chineseDigitPattern}|十)分之(?<numerator>${chineseDigitPattern})|(?<![\\d.,第唯统])(?<tenths>${chineseDigitPattern}|\\d(?:\\.\\d)?)成(?![本员交功品绩长为立果都])`,
  "g",
);

export function parseFractions(text: string): Fraction[] {
  const createFraction = (
    { 0: match, index }: RegExpExecArray,
    percent: number,
    tolerance = percent / 10,
  ): Fraction => ({
    start: index,
    end: index + match.length,
    percent,
    tolerance,
  });
  const english = text.matchAll(englishPattern).flatMap((match) => {
    const { qualifier, whole, numerator, denominator = "" } = match.groups ?? {};
    const divisor = denominators.indexOf(denominator.toLowerCase()) + 2;
    const dividend = Math.max(1, numerators.indexOf(numerator?.toLowerCase() ?? "") + 1);
    const isPeriod = divisor === 4 && !/^ of\b/.test(text.slice(match.index + match[0].length));
    const isShare = (qualifier || whole) && (numerator || divisor === 2) && dividend < divisor && !isPeriod;
    return isShare ? [createFraction(match, (100 * dividend) / divisor)] : [];
  });
  const chinese = text.matchAll(chinesePattern).map((match) => {
    const { numerator = "一", denominator = "二", tenths } = match.groups ?? {};
    if (tenths) return createFraction(match, 10 * (Number(tenths) || Number(parseChineseNumeral(tenths))), 5);
    return createFraction(
      match,
      (100 * Number(parseChineseNumeral(numerator))) / Number(parseChineseNumeral(denominator)),
    );
  });
  return [...english, ...chinese];
}
