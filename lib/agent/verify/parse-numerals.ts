const englishUnits =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(
    " ",
  );
const englishTens = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");

/** A numeral below 100 in English words. "One" and "two" are left out: most uses of them are not quantities. */
export const englishNumeralPattern = `\\b(?:(?:${englishTens.join("|")})(?:[- ](?:${englishUnits.slice(1, 10).join("|")}))?|${englishUnits.slice(3).join("|")})\\b(?![- ](?:fifths|tenths)\\b|(?<=three)[- ]quarters)`;

/** A Chinese numeral before a classifier, which separates it from a word such as 十分 or 三星. */
export const chineseNumeralPattern =
  "(?<![第几数零一二两三四五六七八九十百千万亿])(?:[三四五六七八九十]|[一二两][十百千万亿])[零一二两三四五六七八九十百千万亿]*(?=多?[个位名家笔单条部件次人元种款倍张项台])";

export function parseEnglishNumeral(text: string): number {
  const words = text.toLowerCase().split(/[- ]/);
  const values = words.map((word) =>
    englishTens.includes(word) ? (englishTens.indexOf(word) + 2) * 10 : englishUnits.indexOf(word),
  );
  return values.reduce((sum, value) => sum + value);
}
