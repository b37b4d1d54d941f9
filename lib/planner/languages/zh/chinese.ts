import type { Catalog } from "../../schema/catalog";
import { grammarWords } from "../en/lexicon";
import { tokenize as tokenizeEnglish } from "../en/tokens";
import type { Language } from "../language";
import { answerCommand, translateSearch } from "./commands";
import { linkTokens } from "./link-tokens";
import { describeDecline, listFollowUps, listRewordings, listStarterQuestions } from "./messages";
import { orderTerms } from "./order-terms";
import { hanCharacter, labelModel, listTranslations } from "./schema-words";
import { describeAnswer } from "./sentence";
import { tokenize } from "./tokens";

/** An English question may have Chinese names and values, and a Chinese one English names. Grammar words decide. */
function isChinese(question: string, catalog?: Catalog): boolean {
  if (/[\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u.test(question)) return false;
  const words = tokenizeEnglish(question).filter(({ quoted }) => !quoted);
  const chineseWords = words.map(({ text }) => text).filter((text) => hanCharacter.test(text));
  const isColumnName = (text: string): boolean => catalog?.columns.some(({ name }) => name === text) ?? false;
  const hasEnglishGrammar = words.some(
    ({ folded }) => /^[a-z]{2,}$/.test(folded) && !/^(top|vs)$/.test(folded) && grammarWords.has(folded),
  );
  if (!hasEnglishGrammar) return chineseWords.length > 0;
  return chineseWords.some((text) => /的|多少|哪|[各每按最]|平均|是/.test(text) && !isColumnName(text));
}

export const chinese: Language = {
  name: "Chinese",
  matches: isChinese,
  confirmationPrefix: "是的：",
  anaphor: /^(其中|[他她它]们|这些)/,
  labelModel,
  listTranslations,
  answerCommand,
  translateSearch,
  tokenize,
  linkTokens,
  orderTerms,
  describeAnswer,
  describeDecline,
  listRewordings,
  listFollowUps,
  listStarterQuestions,
};
