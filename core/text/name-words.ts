import { splitIdentifier } from "./words";

/** Common words of table and column names. Each also matches its plural and its past participle. */
const commonWords = `account active address age amount approve arrive artist balance bill birth book brand branch buyer
  cancel category channel charge city class client close code comment company complete contact cost country course create
  credit currency customer date day deliver department description detail discount due email employee end enroll event
  expense fee file first full gender grade group hire home hour income invoice issue item job last level limit line list
  location manager margin max media member method min modify month name net note number open order owner parent
  patient pay payment percent period person phone plan play postal price product profit project purchase qty quantity
  quarter rate rating reason region rent rental reorder report require return revenue role salary sale score seller ship
  shipping size staff start state status stock store student supplier support tax team territory ticket time title total
  track type unit update user value vendor week weight year zip`.split(/\s+/);
const endings = ["", "s", "d", "ed", "ped", "led"];
const contentWords = new Set(commonWords.flatMap((word) => endings.map((ending) => word + ending)));
const firstWords = contentWords.union(new Set(["is", "has"]));
const laterWords = contentWords.union(new Set(["in", "on", "of", "to", "by", "at", "per", "id"]));

/** The last word of a name that begins with an uncommon one, such as `genreid`. */
const suffixPattern =
  /^(\p{L}{2,}?)(timestamp|datetime|date|time|price|amount|quantity|number|count|code|name|status|key|id)$/u;
/** Ordinary words that look as if they were joined. */
const singleWordPattern =
  /^(?:(?:up|candi|man|vali|consoli|accommo)date|(?:date|life|run|over|part|full|half|down|up|air|play|mari|any|some)time|\w*(?:ac|dis|head)count|\w*(?:paid|valid|void|oid|brid|grid|acid|liquid|fluid|solid|rapid|humid|lipid|raid|maid|laid|said|druid|squid|madrid|pyramid|covid)|(?:tur|hoc|mon|joc|whis|don)key|(?:sur|user|nick|fore)name|(?:lineitem|playlist|timeline|weekend|weekday|birthday|payday)s?)$/;
/** Bounds the recursion of `segmentText`. */
const maxJoinedLength = 40;

/** Undefined unless all of `text` is common words. Longer words are preferred. */
function segmentText(text: string, vocabulary: Set<string>): string[] | undefined {
  if (text === "") return [];
  for (let length = text.length; length > 1; length--) {
    const rest = vocabulary.has(text.slice(0, length)) && segmentText(text.slice(length), laterWords);
    if (rest) return [text.slice(0, length), ...rest];
  }
  return undefined;
}

/** Splits words that are written without separators, as a server that folds `UnitsInStock` to lower case gives them. */
export function splitJoinedWords(word: string): string[] {
  if (word.length < 5 || word.length > maxJoinedLength || singleWordPattern.test(word)) return [word];
  return segmentText(word, firstWords) ?? suffixPattern.exec(word)?.slice(1) ?? [word];
}

/** Like `splitIdentifier`, which needs no vocabulary, but also splits joined words. */
export function splitNameWords(name: string): string[] {
  return splitIdentifier(name).flatMap(splitJoinedWords);
}
