import { foldText, foldWords, splitIdentifier, stemWord } from "@/core/text/words";
import type { Example, SavedExample } from "./records";

const periodPattern = "(?:second|minute|hour|day|night|week|weekend|fortnight|month|quarter|season|year|decade)s?";
const namedTimePattern =
  "(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|spring|summer|autumn|fall|winter)";
const relativeDatePattern = new RegExp(
  [
    String.raw`\b(?:today|tonight|yesterday|tomorrow|now|currently|recently|lately|ago|so far|to date|[ymq]td|overdue|upcoming)\b`,
    String.raw`\b(?:this|last|next|past|previous|current|coming|recent) (?:\S+ )?(?:${periodPattern}\b|${namedTimePattern})`,
    "[今昨明前]天|[今去明前]年|[本上下这]个?(?:周|星期|月|季度)|最近|过去|目前",
  ].join("|"),
);
const followUpPrefixPattern = /^\W*(?:and|but|or|only|just|now|then|also|same|by|per|for|in|as|(?:what|how) about)\b/;
const backReferencePattern =
  /\b(?:it|them|they|these|those|ones?|instead|again|too|as well|same|previous|above result)\b/;

/** Normalizes case, whitespace and final punctuation. Operators are preserved: "> 5" differs from "< 5". */
export function toQuestionKey(question: string): string {
  return question
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\s+/g, " ")
    .replace(/^ |[\s?!.。]+$/g, "");
}

export function isLikelyFollowUp(question: string): boolean {
  const text = foldText(question);
  return followUpPrefixPattern.test(text) || backReferencePattern.test(text);
}

/** Whether a question that came after another may have taken its subject or a filter from it. */
export function dependsOnPreviousQuestion({ question, sql }: Example): boolean {
  if (isLikelyFollowUp(question)) return true;
  const questionStems = new Set(foldWords(question).map(stemWord));
  const isInQuestion = (word: string): boolean => questionStems.has(stemWord(word));
  const tables = sql.match(/(?<=\b(?:from|join)\s+)(?:"[^"]+"|\S+)/gi) ?? [];
  const literals = sql.match(/'(?!%[a-z]')[^']*'|(?<=(?:[<>=]|\bbetween|\blimit)\s*)\d{2,}/gi) ?? [];
  return !tables.flatMap(splitIdentifier).some(isInQuestion) || !literals.flatMap(foldWords).every(isInQuestion);
}

/**
 * True for a relative date phrase or, in any language, a year that is in `sql` but not in `question` and so was derived
 * from `savedOn`.
 */
export function dependsOnDate({ question, sql, savedOn }: Pick<SavedExample, "question" | "sql" | "savedOn">): boolean {
  const years = sql.match(/\b20\d\d\b/g) ?? [];
  const isDerivedYear = (year: string): boolean =>
    Math.abs(Number(year) - Number(savedOn.slice(0, 4))) <= 10 &&
    !question.includes(year) &&
    // "In 2024" may end at the first day of 2025.
    !question.includes(String(Number(year) - 1));
  return relativeDatePattern.test(foldText(question)) || years.some(isDerivedYear);
}

/** Whether the SQL is valid regardless of the current date and of previous questions. */
export function isRepeatable(example: SavedExample): boolean {
  return example.follows === undefined && !dependsOnDate(example);
}
