import { foldWords, stemWord } from "@/core/text/words";
import type { Scalar } from "../request";
import type { Catalog } from "../schema/catalog";
import type { CatalogColumn } from "../schema/catalog-table";
import { getWordRoot } from "../schema/column-names";
import { listValueMeanings } from "../schema/notes";

/** A stored value that a phrase may stand for. */
export interface ValueCandidate {
  column: CatalogColumn;
  value: Scalar;
  cost: number;
  /** The phrase is only a part of the value, or nearly equal to it. */
  isInexact?: boolean;
}

interface ValueIndex {
  byPhrase: Map<string, ValueCandidate[]>;
  /** The values of categorical columns, by the root of each of their words. */
  byWordRoot: Map<string, ValueCandidate[]>;
}

const sexWords: Record<string, string[]> = { f: ["female", "woman", "girl"], m: ["male", "man", "boy"] };
const maxCategoryCount = 40;

export function toPhraseKey(text: string): string {
  return foldWords(text).map(stemWord).join(" ");
}

/** The words for a column's codes: "women" for F, and a flag's name for its true value. */
function listCodeWords(column: CatalogColumn): [string, Scalar][] {
  if (column.isKey && column.isNumber) return [];
  const flagName = column.words.replace(/^(is|has|if|was) | (yn|flag)$/, "");
  if (column.field?.encoding?.type === "boolean") return [[flagName, true]];
  const codes = column.samples.map((value) => String(value).toLowerCase());
  const isFlag = codes.every((code) => /^(0|1|y|n|yes|no|t|f|true|false)$/.test(code));
  return column.samples.flatMap((value, index): [string, Scalar][] => {
    const code = codes[index] ?? "";
    if (/\b(sex|gender)\b/.test(column.words)) {
      return (sexWords[code[0] ?? ""] ?? []).map((word) => [word, value]);
    }
    const isTrue = isFlag && /^(1|y|yes|t|true)$/.test(code) && !/\b(count|number|quantity)\b/.test(column.words);
    return isTrue ? [[flagName, value]] : [];
  });
}

function buildValueIndex(catalog: Catalog): ValueIndex {
  const phrases: [string, ValueCandidate][] = [];
  const roots: [string, ValueCandidate][] = [];
  for (const column of catalog.columns) {
    const synonyms = (column.field?.valueSynonyms ?? []).map(({ synonym, value }): [string, Scalar] => [
      synonym,
      value as Scalar,
    ]);
    const meanings = [...listCodeWords(column), ...listValueMeanings(catalog.notes, column), ...synonyms];
    for (const [phrase, value] of meanings) {
      const candidate = { column, value, cost: phrase === column.words ? -1 : 0.2 };
      phrases.push([toPhraseKey(phrase), candidate]);
      if (value === true && !phrase.includes(" ")) roots.push([getWordRoot(phrase), { ...candidate, cost: 0.2 }]);
    }
    if (column.isNumber || column.isTime || column.field?.encoding?.type === "boolean") continue;
    const isCategory = column.repeats && (column.distinct ?? 0) <= maxCategoryCount && (column.meanLength ?? 0) < 30;
    for (const value of (column.allowed ?? column.samples).filter((sample) => typeof sample === "string")) {
      // The server's value lookup leaves out values as short as a grade.
      if (value.length <= 3 || isCategory) phrases.push([toPhraseKey(value), { column, value, cost: 0.1 }]);
      const words = isCategory ? foldWords(value) : [];
      for (const word of words.filter(({ length }) => length > 2))
        roots.push([
          getWordRoot(word),
          { column, value, cost: words.length > 1 ? 0.9 : 0.5, isInexact: words.length > 1 },
        ]);
    }
  }
  const groupByKey = (entries: [string, ValueCandidate][]): Map<string, ValueCandidate[]> =>
    new Map(
      [...Map.groupBy(entries, ([key]) => key)].map(([key, group]) => [key, group.map(([, candidate]) => candidate)]),
    );
  return { byPhrase: groupByKey(phrases), byWordRoot: groupByKey(roots) };
}

const indexes = new WeakMap<Catalog, ValueIndex>();

export function getValueIndex(catalog: Catalog): ValueIndex {
  return indexes.getOrInsertComputed(catalog, buildValueIndex);
}
