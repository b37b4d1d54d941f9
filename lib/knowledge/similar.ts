import { foldWords, questionWords, stemWord } from "@/core/text/words";

/** Weight of question words such as "how many", which indicate a query's shape rather than its subject. */
const shapeWeight = 0.25;
const shapeStems = new Set([...questionWords].map(stemWord));

const getStems = (text: string): Set<string> => new Set(foldWords(text).map(stemWord));

/** Sorts `items` by IDF-weighted cosine similarity to `question`, from 0 to 1. */
export function rankBySimilarity<Item>(
  question: string,
  items: Item[],
  getText: (item: Item) => string,
): { item: Item; similarity: number }[] {
  const texts = items.map((item) => ({ item, stems: getStems(getText(item)) }));
  const documentFrequency = new Map<string, number>();
  for (const { stems } of texts)
    for (const stem of stems) documentFrequency.set(stem, (documentFrequency.get(stem) ?? 0) + 1);

  function computeSquaredNorm(stems: Iterable<string>): number {
    let total = 0;
    for (const stem of stems) {
      const inverseDocumentFrequency = Math.log(1 + (items.length + 1) / (documentFrequency.get(stem) ?? 1));
      total += (shapeStems.has(stem) ? inverseDocumentFrequency * shapeWeight : inverseDocumentFrequency) ** 2;
    }
    return total;
  }

  const questionStems = getStems(question);
  const questionWeight = computeSquaredNorm(questionStems);
  return texts
    .map(({ item, stems }) => {
      const shared = computeSquaredNorm(stems.intersection(questionStems));
      return { item, similarity: shared === 0 ? 0 : shared / Math.sqrt(questionWeight * computeSquaredNorm(stems)) };
    })
    .sort((first, second) => second.similarity - first.similarity);
}
