/** Names in common use besides a country's English name and its ISO 3166 code. */
const aliasesByCode: Record<string, string[]> = {
  GB: ["UK", "Great Britain", "Britain"],
  US: ["USA", "United States of America"],
  AE: ["UAE"],
  NL: ["Holland"],
  CZ: ["Czech Republic"],
  TR: ["Turkey"],
};

function indexSpellings(): Map<string, string[]> {
  const displayNames = new Intl.DisplayNames("en", { type: "region", fallback: "none" });
  const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
  const index = new Map<string, string[]>();
  for (const code of letters.flatMap((first) => letters.map((second) => first + second))) {
    const name = displayNames.of(code);
    // A retired code, such as DD, resolves to the name of its successor.
    if (!name || new Intl.Locale(`und-${code}`).region !== code) continue;
    const spellings = [name, code, ...(aliasesByCode[code] ?? [])];
    // In lower case, many codes are words: "in", "to", "at".
    for (const spelling of spellings) index.set(spelling === code ? code : spelling.toLowerCase(), spellings);
  }
  return index;
}

let spellingsByName: Map<string, string[]> | undefined;

/** Every spelling of the country that `text` names: "United Kingdom" and "GB" for "UK". */
export function listCountrySpellings(text: string): string[] {
  spellingsByName ??= indexSpellings();
  return spellingsByName.get(text) ?? spellingsByName.get(text.toLowerCase()) ?? [];
}

/** The spellings of the countries that `question` abbreviates, so that the server looks their stored values up. */
export function expandCountryAbbreviations(question: string): string[] {
  return (question.match(/\b(UK|USA?|UAE)\b/g) ?? []).flatMap(listCountrySpellings);
}
