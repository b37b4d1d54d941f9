import { listSingularForms } from "@/core/text/words";

const alphabet = "abcdefghijklmnopqrstuvwxyz";

/** A word's singulars and plurals, without the word itself. */
export function listInflections(word: string): string[] {
  if (!/^[a-z]{3,}$/.test(word)) return [];
  const singulars = listSingularForms(word).slice(1);
  if (singulars.length > 0) return singulars;
  return [/[^aeiou]y$/.test(word) ? `${word.slice(0, -1)}ies` : `${word}${/(?:s|x|ch|sh)$/.test(word) ? "es" : "s"}`];
}

/** Lists every string one edit from `word`: deletion, insertion, substitution or transposition. */
export function listSingleEdits(word: string): string[] {
  // Skip short words, which have too many neighbours, and numbers, where an edit changes the meaning.
  if (!/^\p{L}{4,24}$/u.test(word)) return [];
  const letters = new Set(alphabet + word);
  const edits = new Set<string>();
  for (let index = 0; index <= word.length; index++) {
    const [head, tail] = [word.slice(0, index), word.slice(index)];
    edits.add(head + tail.slice(1));
    edits.add(head + tail.charAt(1) + tail.charAt(0) + tail.slice(2));
    for (const letter of letters) {
      edits.add(head + letter + tail);
      if (word.length > 4) edits.add(head + letter + tail.slice(1));
    }
  }
  edits.delete(word);
  return [...edits].filter((edit) => edit.length > 3);
}
