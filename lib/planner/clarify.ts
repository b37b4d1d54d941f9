import { distance } from "fastest-levenshtein";
import type { SemanticQuery } from "@/core/semantic/semantic-query";
import type { SynonymOffer } from "@/lib/threads/chat-message";
import { maxRisk } from "./confidence";
import type { PlannerOutput } from "./exchange";
import { type FailedInterpretation, getQueryKey, interpretQuestion, type QuestionContext } from "./interpret";
import type { Token } from "./links/link";
import { isBucketed, listUnusedTables } from "./request";
import type { Catalog } from "./schema/catalog";
import { findCodedColumnName } from "./schema/thesaurus";

interface Candidate {
  question: string;
  synonym?: SynonymOffer["definition"];
}

interface Replacement {
  text: string;
  target: Omit<SynonymOffer["definition"], "type" | "name">;
  /** How often a question means such a name, before its spelling is compared. */
  prior: number;
  role: "rows" | "quantity" | "category" | "value";
  /** It is a value of a status or type column, so it reads as an adjective. */
  isStatus?: boolean;
}

const maxChoiceCount = 5;
/** Each candidate is planned before it is offered, so this bounds the work for a declined question. */
const maxCandidateCount = 20;
const maxPlannedTokens = 130;
const maxPrefixCount = 4;
const maxEnumeratedValues = 8;

function listReplacements(catalog: Catalog): Replacement[] {
  const tables = catalog.tables.map(
    ({ name, words }): Replacement => ({
      role: "rows",
      text: words,
      target: { table: name },
      prior: catalog.soleTable ? 0.25 : 0.35,
    }),
  );
  const metrics = catalog.metrics.map(
    ({ name, words }): Replacement => ({ role: "quantity", text: words, target: { metric: name }, prior: 0.3 }),
  );
  const columns = catalog.columns
    .filter(({ secret, isKey, isTime, grain }) => grain || !(secret || isKey || isTime))
    .flatMap((column): Replacement[] => {
      const { ref, samples, distinct = 0, kind, repeats } = column;
      const isEnumerated = kind === "text" && repeats && distinct <= maxEnumeratedValues;
      const isStatus = /status|stage|state|outcome|result|type/.test(column.words);
      const prior = isStatus ? 0.2 : 0.05;
      return [
        {
          text: /\p{sc=Han}/u.test(column.name) ? column.name : (column.grain?.words ?? catalog.getUniqueName(column)),
          target: ref,
          role: column.grain ? "rows" : catalog.isQuantity(ref) ? "quantity" : "category",
          prior: repeats || catalog.isQuantity(ref) ? 0.3 : 0.1,
        },
        ...(isEnumerated ? samples : []).map(
          (value): Replacement => ({ role: "value", text: `"${value}"`, target: { ...ref, value }, prior, isStatus }),
        ),
      ];
    });
  return [...metrics, ...columns, ...tables];
}

/** From 0 to 1: how much `word` looks like a misspelling, an abbreviation or a derivative of a word of `name`. */
function getSimilarity(word: string, name: string): number {
  const scores = (name.toLowerCase().match(/[\p{L}\d]+/gu) ?? []).map((part) => {
    const isAbbreviation =
      word.length > 1 &&
      word.length <= part.length &&
      new RegExp(`^${[...word].map(RegExp.escape).join(".*")}`).test(part);
    const similarity = 1 - distance(word, part) / Math.max(word.length, part.length);
    return Math.max(
      isAbbreviation || word.slice(0, 4) === part.slice(0, 4) ? 0.8 : 0,
      similarity > 0.55 ? similarity : 0,
    );
  });
  return Math.max(0, ...scores);
}

/** Replaces each token that is a key of `replacements`. */
function replaceTokens(question: string, replacements: Map<Token, string>): string {
  const descending = [...replacements].sort(([a], [b]) => b.start - a.start);
  const replaced = descending.reduce(
    (text, [{ start, end }, word]) => text.slice(0, start) + word + text.slice(end),
    question,
  );
  return replaced.replace(/\s+/g, " ").trim();
}

/** The roles of the names that can follow `prefix`: a grouping is not a quantity, and an average is not of a category. */
function listExpectedRoles(prefix: string): Replacement["role"][] {
  if (/\b(average|avg|mean|median|sum)( of)? $/i.test(prefix)) return ["quantity"];
  if (/^which $/i.test(prefix)) return ["rows", "category", "value"];
  const isRanking = /\b(top|bottom|best|worst|most|least|\w+est|sort(ed)?|rank(ed)?|order(ed)? by)\b/i.test(prefix);
  if (/\b(by|per|each) $/i.test(prefix)) return isRanking ? ["quantity", "rows", "category"] : ["rows", "category"];
  if (/\b(in|from|at|on|to)( the)? $/i.test(prefix)) return ["value"];
  // After a number, the word is a unit or a thing that is counted.
  return /\d $/.test(prefix) ? ["rows"] : ["rows", "quantity", "category", "value"];
}

/** A question that lost a word and now starts or ends with a preposition or an article, or has two prepositions in a row. */
const incompleteQuestion =
  /^(by|per|of|in|for) |\b(by|of|for|per|in|on|and|with|to|from|an?|the|each|were|was|are|is|have|has)$|\([^)]*$|\b(of|by|per|from|in) (by|per|of|in|for|to)\b/i;

/** The question without its unknown words and, if those are adjacent, with them replaced by the likeliest names. */
function listWordCandidates({
  question,
  tokens,
  links,
  unknownTokens: run,
  catalog,
}: FailedInterpretation): Candidate[] {
  const firstIndex = tokens.indexOf(run[0] as Token);
  const removals = run.map((token): [Token, string] => [token, ""]);
  const remainder = replaceTokens(question, new Map(removals));
  const withoutUnknownWords = incompleteQuestion.test(remainder) ? [] : [{ question: remainder }];
  if (run.some((token, index) => tokens[firstIndex + index] !== token)) return withoutUnknownWords;
  const name = question.slice(run[0]?.start, run.at(-1)?.end);
  const prefix = question.slice(0, run[0]?.start);
  const roles = listExpectedRoles(prefix);
  const isCounted = /\b(how many|(number|count) of) $/i.test(prefix);
  const modifiedTables = links.flatMap(({ from, terms: [term], cost }) =>
    from === firstIndex + run.length && cost < 0.5 && (term?.kind === "table" || term?.kind === "column")
      ? term.ref.table
      : [],
  );
  // Only a value can stand for an adjective or a participle, and only one of the noun's own table.
  const isModifier = modifiedTables.length > 0 || /\w{3}ed$/.test(name);
  const getScore = ({ text }: Replacement): number => Math.max(...run.map(({ folded }) => getSimilarity(folded, text)));
  const fitsPosition = (replacement: Replacement): boolean => {
    const { role, target, isStatus } = replacement;
    const isSimilar = getScore(replacement) > 0;
    if (!isModifier) return isSimilar || (roles.includes(role) && !(isStatus && roles.length === 1));
    const isOwnValue = role === "value" && (modifiedTables.length === 0 || modifiedTables.includes(target.table ?? ""));
    return isOwnValue && (isSimilar || isStatus === true);
  };
  const replacements = listReplacements(catalog)
    .filter(fitsPosition)
    .filter(({ target }) => !(isCounted && "metric" in target))
    .filter(({ text }) => !question.toLowerCase().includes(text.toLowerCase().replaceAll('"', "")))
    .map((replacement) => ({ ...replacement, score: replacement.prior + getScore(replacement) }))
    .sort((a, b) => b.score - a.score);
  // A word such as "female" may stand for a numeric code of the column that it is a value of.
  const codeColumns = catalog.columns.filter(
    ({ words, isNumber, distinct = 0 }) =>
      isNumber && distinct <= maxEnumeratedValues && findCodedColumnName(name.toLowerCase())?.test(words),
  );
  const codes = codeColumns.flatMap(({ ref, words, samples }) =>
    samples.map(
      (value): Candidate => ({
        question: `${remainder.replace(/[\s.?!]+$/, "")} with ${words} ${value}`,
        synonym: { type: "synonym", name, ...ref, value },
      }),
    ),
  );
  return [
    ...codes,
    ...withoutUnknownWords,
    ...replacements.map(
      ({ text, target }): Candidate => ({
        question: replaceTokens(question, new Map([...removals, [run[0] as Token, text]])).replace(
          /\b(in|from|at|on|to) the "/i,
          '$1 "',
        ),
        synonym: { type: "synonym", name, ...target },
      }),
    ),
  ];
}

/** Leaving out a known word would change the meaning, so only an aside in parentheses is removed. */
function listCandidates(failure: FailedInterpretation): Candidate[] {
  const { question, rewordings, decline } = failure;
  if (rewordings.length > 0)
    return [...new Set(rewordings)].slice(0, maxChoiceCount).map((text) => ({ question: text }));
  if (decline.code === "unknown_word") return listWordCandidates(failure);
  const withoutAside = question.replace(/\s*\(.*?\)/, "");
  return withoutAside === question || decline.code === "too_long" ? [] : [{ question: withoutAside }];
}

/** The query for the part of the question that was understood: all but its unknown words, or else its first words. */
function* findPartialQuery(
  { question, tokens, unknownTokens, decline }: FailedInterpretation,
  context: QuestionContext,
): Generator<void, SemanticQuery | undefined> {
  if (decline.code === "too_long") return undefined;
  const [firstUnknown] = unknownTokens;
  const prefixes = tokens
    .slice(0, firstUnknown ? tokens.indexOf(firstUnknown) : -1)
    .map(({ end }) => question.slice(0, end))
    .toReversed();
  const remainders = firstUnknown ? [replaceTokens(question, new Map(unknownTokens.map((token) => [token, ""])))] : [];
  for (const text of [...remainders, ...prefixes.slice(0, maxPrefixCount)]) {
    const result = interpretQuestion({ ...context, question: text });
    yield;
    if ("query" in result) return result.query;
  }
  return undefined;
}

/** Finds answerable questions close to a declined one. It yields after each plan, so that other requests can run. */
export function* findChoices(
  failure: FailedInterpretation,
  context: QuestionContext,
): Generator<void, Omit<PlannerOutput, "plan">> {
  const choicesByQuery = new Map<string, string>();
  const synonyms: SynonymOffer[] = [];
  let partialQuery: SemanticQuery | undefined;
  for (const { question, synonym } of listCandidates(failure).slice(
    0,
    Math.min(maxCandidateCount, Math.max(4, maxPlannedTokens / failure.tokens.length)),
  )) {
    if (choicesByQuery.size === maxChoiceCount) break;
    const result = interpretQuestion({ ...context, question });
    yield;
    if ("decline" in result || choicesByQuery.has(getQueryKey(result.query))) continue;
    // A table that replaces a word and is then unused does not explain the word.
    if (synonym?.table && !synonym.column && listUnusedTables(result.request).includes(synonym.table)) continue;
    // "Total quantity by revenue" would have one group for each row's revenue.
    if (result.plan.groupBy.some((ref) => ref.isMetric && !isBucketed(ref))) continue;
    const choice = result.risk > maxRisk ? context.language.confirmationPrefix + question : question;
    choicesByQuery.set(getQueryKey(result.query), choice);
    if (synonym) synonyms.push({ choice, definition: synonym });
    else partialQuery ??= result.query;
  }
  partialQuery ??= yield* findPartialQuery(failure, context);
  return { choices: [...choicesByQuery.values()], synonyms: synonyms.length > 0 ? synonyms : undefined, partialQuery };
}
