import { readDefinitions } from "../catalog/definitions/store";
import { findSearchSynonyms, type SearchSynonym } from "../search/text/parse-query";
import type { TextSearch } from "./plan/text-search";

/** The sources' defined synonyms that apply to a search. An exact phrase has none. */
export async function loadSearchSynonyms(
  { text, match }: TextSearch,
  sources: { directory: string }[],
): Promise<SearchSynonym[]> {
  if (match === "phrase") return [];
  const entries = (await Promise.all(sources.map(readDefinitions))).flatMap((stored) => stored.entries);
  const pairs = entries.flatMap(({ definition }): [string, string][] => {
    if (definition.type !== "synonym") return [];
    const meaning = definition.value ?? definition.metric ?? definition.column ?? definition.table;
    return typeof meaning === "string" ? [[definition.name, meaning]] : [];
  });
  return pairs.length > 0 ? findSearchSynonyms(text, pairs) : [];
}

export function describeSynonyms(synonyms: SearchSynonym[] = []): string[] {
  return synonyms.map(([typed, alternative]) => `“${typed}” also matches its synonym “${alternative}”.`);
}
