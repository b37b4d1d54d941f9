import type { ValueMatch } from "@/core/contract/schema";
import { foldText } from "@/core/text/words";
import type { Catalog } from "../schema/catalog";
import { getWordRoot } from "../schema/column-names";
import { listSynonyms } from "../schema/thesaurus";
import type { Term } from "../terms";
import { listCountrySpellings } from "./countries";
import { joinTokens, type Link, type LinkContext, listSpans, type Token, type Vocabulary } from "./link";
import { getValueIndex, toPhraseKey, type ValueCandidate } from "./value-index";

const statusName = /status|stage|state|outcome|result/;
const countryName = /\b(country|nationality)\b/;
const irregularDemonyms = new Map(
  Object.entries({
    american: /^(USA?|United States)$/,
    british: /^(UK|GB|United Kingdom)$/,
    dutch: /Netherlands$/,
    french: /^France$/,
    norwegian: /^Norway$/,
    spanish: /^Spain$/,
    swiss: /^Switzerland$/,
  }),
);
const matchCosts = { exact: 0.1, plural: 0.3, partial: 1.3, typo: 1.6 };

/** A match inside a list or a JSON text is a value of one of its elements or fields. */
function toCandidates({ table, column: name, value, match, phrase }: ValueMatch, catalog: Catalog): ValueCandidate[] {
  const findInText = (texts: unknown[]): string[] =>
    texts.filter((text): text is string => typeof text === "string" && toPhraseKey(text) === toPhraseKey(phrase));
  const listJoin = catalog
    .listJoins(table)
    .find(
      ({ from, to }) =>
        [from, to].some((side) => catalog.isList(side.table)) &&
        [from, to].some((side) => side.table === table && side.columns.includes(name)),
    );
  if (listJoin) {
    const { columns } = catalog.getTable(listJoin.from.table === table ? listJoin.to.table : listJoin.from.table);
    const elements = findInText(value.split(/[[\]",;|]/).map((element) => element.trim()));
    return columns.flatMap((column) => elements.map((element) => ({ column, value: element, cost: matchCosts.exact })));
  }
  const columns = catalog.getTable(table).columns.filter(({ field }) => (field?.column ?? field?.name) === name);
  const jsonFields = columns.filter(({ field }) => field?.jsonPath);
  if (jsonFields.length > 0) {
    return jsonFields.flatMap((column) => {
      const pattern = new RegExp(`"${RegExp.escape(column.field?.jsonPath?.at(-1) ?? "")}"\\s*:\\s*"([^"]*)"`);
      return findInText([pattern.exec(value)?.[1]]).map((text) => ({ column, value: text, cost: matchCosts.exact }));
    });
  }
  return columns
    .filter(({ field }) => field?.encoding?.type !== "boolean")
    .map((column) => ({
      column,
      value: column.field?.encoding?.type === "trimmed" ? value.trim() : value,
      cost: matchCosts[match],
      isInexact: matchCosts[match] > 1,
    }));
}

function createCandidateFinder({ catalog, matches }: LinkContext): (text: string) => ValueCandidate[] {
  const { byPhrase } = getValueIndex(catalog);
  const matchesByPhrase = Map.groupBy(
    matches.filter(({ table }) => catalog.hasTable(table)),
    ({ phrase }) => toPhraseKey(phrase),
  );
  return (text) => {
    const key = toPhraseKey(text);
    return [
      ...(matchesByPhrase.get(key) ?? []).flatMap((match) => toCandidates(match, catalog)),
      ...(byPhrase.get(key) ?? []),
    ];
  };
}

/** The extra cost of taking `span` for a value, or undefined if it is better taken as plain words. */
function getContextCost(
  span: Token[],
  before: Token | undefined,
  { column, value, isInexact }: ValueCandidate,
  vocabulary: Vocabulary,
): number | undefined {
  if (span.some((token) => token.quoted)) return 0;
  // A number that happens to be a postal code is likelier a year or an amount.
  if (span.every((token) => /^\d+$/.test(token.text))) return isInexact ? undefined : 1.2;
  const isMarked = span.some((token) => token.proper || /\P{ASCII}/u.test(token.text));
  const isKeyword = vocabulary.isKeyword(joinTokens(span)) || span.every((token) => vocabulary.isKeyword(token.folded));
  if (isKeyword) {
    if (isInexact) return undefined;
    if (isMarked) return 0.2;
    const phrase = joinTokens(span);
    const mayBeValue =
      span.length > 1 ||
      (vocabulary.isVerb(phrase) && /^[^.?;]/.test(before?.text ?? "")) ||
      /^(new|unknown|missing|returning|repeat|duplicate)$/.test(phrase) ||
      (/^(us|it)$/.test(phrase) && /^(in|the|from)$/.test(before?.folded ?? ""));
    return mayBeValue && column.repeats && (column.distinct ?? 0) <= 12 ? -0.6 : undefined;
  }
  if (isInexact) {
    const isIntroduced = /^(by|named|called|for|from|at|to|with|on|did|does|has)$/.test(before?.folded ?? "");
    return (column.meanLength ?? 0) >= 40 ? undefined : isMarked || isIntroduced ? 0 : column.repeats ? 0.2 : undefined;
  }
  // Among thousands of titles, nearly any word is one.
  if (isMarked || column.repeats || !/^\p{Lu}/u.test(String(value))) return 0;
  return /^[A-Z]{2,4}$/.test(String(value)) && !column.primaryKey ? undefined : span.length > 1 ? 0.2 : 0.6;
}

/** Categorical values that have a derivative or a synonym of `word`: "refunds" for refunded, "win" for Closed Won. */
function findByRoot(word: string, catalog: Catalog): ValueCandidate[] {
  const { byWordRoot } = getValueIndex(catalog);
  const root = getWordRoot(word);
  return (
    byWordRoot.get(root) ??
    byWordRoot.get(getWordRoot(`${word.replace(/s$/, "")}ing`)) ??
    listSynonyms(root, "valueRoot")
      .flatMap((synonym) => byWordRoot.get(synonym) ?? [])
      .filter(({ column, isInexact }) => !isInexact || statusName.test(column.words))
      .map((candidate) => ({ ...candidate, cost: candidate.cost + 0.5 }))
  );
}

/** The countries that a word such as "Canadian" refers to. */
function findByDemonym(word: string, catalog: Catalog): ValueCandidate[] {
  const stem = /^(\w{4,}?)(?:ian|an|ese|ish|i)$/.exec(word)?.[1];
  const pattern = irregularDemonyms.get(word) ?? (stem && new RegExp(`^${stem}\\w{0,3}$`, "i"));
  if (!pattern) return [];
  return catalog.columns
    .filter(({ words }) => countryName.test(words))
    .flatMap((column) =>
      column.samples.filter((value) => pattern.test(String(value))).map((value) => ({ column, value, cost: 0.3 })),
    );
}

/** Links spans of tokens to the stored values that they may mean. */
export function linkValues(context: LinkContext, vocabulary: Vocabulary): Link[] {
  const { tokens, catalog, question } = context;
  const findCandidates = createCandidateFinder(context);
  const hasCountries = catalog.columns.some(({ words }) => countryName.test(words));
  const links: Link[] = [];
  for (const { from, to, span } of listSpans(tokens, 14)) {
    const [first, last] = [span[0] as Token, span.at(-1) as Token];
    if (!toPhraseKey(first.text) || (!toPhraseKey(last.text) && !/[.+#!]/.test(last.text))) continue;
    const typed = question.slice(first.start, last.end);
    const found = [typed, joinTokens(span)].map(findCandidates).find(({ length }) => length > 0) ?? [];
    // The "no" of "no shows" is not a flag's value.
    if (/^(no|yes)$/i.test(typed) && !first.quoted && !first.proper) continue;
    const stored = found.filter((candidate) => !candidate.isInexact);
    const exact =
      stored.length > 0 || !hasCountries
        ? stored
        : listCountrySpellings(typed)
            .flatMap(findCandidates)
            .filter(({ column, isInexact }) => !isInexact && countryName.test(column.words));
    // The verb in "guests that we serve" does not select the role Server.
    const related =
      exact.length === 0 && span.length === 1
        ? [
            ...findByRoot(first.folded, catalog).filter(
              ({ value }) => !(vocabulary.isVerb(first.folded) && /[eo]r$/.test(String(value))),
            ),
            ...findByDemonym(first.folded, catalog),
          ]
        : [];
    const candidates = [exact, related, found].find(({ length }) => length > 0) ?? [];
    for (const [column, inColumn] of Map.groupBy(candidates, (candidate) => candidate.column)) {
      const alike = filterBySpelling(inColumn, span);
      // "Closed" covers both Closed Won and Closed Lost, but each name that has the word is a reading of its own.
      const isOneReading = candidates === exact || (candidates === related && statusName.test(column.words));
      for (const reading of isOneReading ? [alike] : alike.map((candidate) => [candidate])) {
        const best = reading[0] as ValueCandidate;
        const extraCost = getContextCost(span, tokens[from - 1], best, vocabulary);
        if (extraCost === undefined) continue;
        const values = [...new Set(reading.map((candidate) => candidate.value))];
        const term: Term = { kind: "test", ref: column.ref, test: { type: "is", values } };
        const spelling =
          best.isInexact && values.length === 1 ? `"${best.value}"` : `${catalog.getUniqueName(column)} ${typed}`;
        const cost = best.cost + extraCost + (catalog.isLabel(column.ref) ? 0 : 0.3);
        links.push({
          from,
          to,
          terms: [term],
          cost,
          spelling,
          isCorrection: best.cost === matchCosts.typo && !column.repeats,
        });
      }
    }
  }
  return links;
}

/** "A" and "A+", or "Alien" and "Aliens", share their words but are different values. */
function filterBySpelling(candidates: ValueCandidate[], span: Token[]): ValueCandidate[] {
  const typed = joinTokens(span).replaceAll(" ", "");
  const alike = candidates.filter(({ value }) => foldText(String(value)).replaceAll(" ", "") === typed);
  return alike.length > 0 ? alike : candidates;
}
