import type { Catalog } from "../schema/catalog";
import { english } from "./en/english";
import type { Language } from "./language";
import { chinese } from "./zh/chinese";

export const languages: Language[] = [chinese, english];

export function detectLanguage(question: string, catalog?: Catalog): Language | undefined {
  return languages.find((language) => language.matches(question, catalog));
}

/** The planner declines a longer question, so its translations would only count against the length limit. */
const maxTranslatedLength = 300;

/** `question` and the translations of its words: the text to look up stored values and rank tables by. */
export function getLookupText(question: string): string {
  const translations =
    question.length > maxTranslatedLength
      ? []
      : languages.flatMap((language) => language.listTranslations?.(question) ?? []);
  return [question, ...translations].join("; ");
}
