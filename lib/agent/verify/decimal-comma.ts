const englishWordPattern = /\b(?:the|is|are|was|were|of|and|with|has|have|had|for|to|by)\b/gi;
/** Frequent words of languages that write a decimal comma. */
const decimalCommaWordPattern =
  /(?<!\p{L})(?:de[mnrst]?|die|das|und|ist|sind|von|mit|im|bei|gibt|l[ae]s?|est|sont|du|et|el|los|es|del|hay|il|di|[èéà]|com|em|het|een|van|och|og|på|jest|\p{Script=Cyrillic}+)(?!\p{L})/giu;

/** Digits with every separator between them. A space separates only groups of three digits. */
const numberPattern = /(?<!\d)(?:\d{1,3}(?:[ \u00a0\u202f]\d{3}(?!\d))+|\d+)(?:[.,]\d+)*/g;
const groupedPattern = /^\d{1,3}(?:\.\d{3})+,\d+$|^\d{1,3}(?:\s\d{3})+,\d\d?$/;
const decimalCommaPattern = /^(?:\d+|\d{1,3}(?:[.\s]\d{3})+)(?:,\d+)?$/;
const ambiguousPattern = /^[1-9]\d{0,2}[.,]\d{3}$/;

export function isDecimalCommaLanguage(text: string): boolean {
  const countMatches = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  return countMatches(decimalCommaWordPattern) > countMatches(englishWordPattern);
}

/**
 * Rewrites each number that has a decimal comma with English separators, at the same length. Unless `isCommaLanguage`,
 * the number must have digit groups or precede `%` or `€`, since `3,4` may be a list.
 */
export function normalizeSeparators(text: string, isCommaLanguage: boolean): string {
  return text.replace(numberPattern, (number, index: number) => {
    const hasUnit = /,\d\d?$/.test(number) && /^\s?[%€]/.test(text.slice(index + number.length).slice(0, 2));
    const isLocal = (isCommaLanguage || hasUnit) && decimalCommaPattern.test(number) && !/^0\./.test(number);
    if (!groupedPattern.test(number) && (!isLocal || ambiguousPattern.test(number))) return number;
    return number.replace(/\D/g, (separator) => (separator === "," ? "." : ","));
  });
}

/** For `1.200` or `1,200`, the factor from its English reading to its reading with a decimal comma. */
export function getAlternativeFactor(digits: string): number | undefined {
  if (!ambiguousPattern.test(digits)) return undefined;
  return digits.includes(".") ? 1e3 : 1e-3;
}
