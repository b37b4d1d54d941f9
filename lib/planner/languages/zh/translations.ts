/** Parses entries of the form `客户 顾客=customer|client`: Chinese words, and their English translations, best first. */
export function parseTranslations(text: string): Map<string, string[]> {
  const translations = new Map<string, string[]>();
  for (const entry of text.trim().split(/,\s+/)) {
    const [words = "", phrases = ""] = entry.split("=");
    for (const word of words.split(" ")) translations.getOrInsert(word, []).push(...phrases.split("|"));
  }
  return translations;
}
