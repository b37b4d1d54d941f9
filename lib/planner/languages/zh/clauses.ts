import { decline } from "../../decline";
import { isSameColumn } from "../../request";
import type { Catalog } from "../../schema/catalog";
import type { Term } from "../../terms";
import { createPhrase, findTerm, getReference, joinCodes, modifierCode, type Phrase } from "./phrases";

export const withLink: Term = { kind: "link", role: "with" };
export const sum: Term = { kind: "aggregate", aggregate: "sum" };
/** Columns whose value, in 研发部女员工占比, selects the whole of a percentage. */
const scopeName = /\b(department|team|region|city|country|province|store|branch|class|channel|location)\b/;

/** Removes the phrases whose class matches `pattern` from `phrases`, and returns them. */
export function extractPhrases(
  phrases: Phrase[],
  pattern: RegExp,
  isEligible = (_: Phrase): boolean => true,
): Phrase[] {
  const extracted = phrases.filter((phrase) => pattern.test(phrase.code) && isEligible(phrase));
  phrases.splice(0, phrases.length, ...phrases.filter((phrase) => !extracted.includes(phrase)));
  return extracted;
}

/** The conditions that a percentage measures. The others select its whole. */
function extractSharePart(phrases: Phrase[], catalog: Catalog): Phrase[] {
  const divider = phrases.findIndex(({ code }) => code === "z");
  const isNoun = ({ code }: Phrase): boolean => /[TCQM]/.test(code);
  if (divider >= 0) {
    const [part, whole] = [phrases.slice(0, divider).findLast(isNoun), phrases.slice(divider).find(isNoun)];
    const [partRef, wholeRef] = [part, whole].map((noun) => noun && getReference([noun]));
    // 占总销售额 repeats the measure, and 利润占销售额 is a ratio of two.
    if (part && whole && partRef && wholeRef) {
      if (!isSameColumn(partRef, wholeRef)) {
        part.terms.push(...(phrases[divider] as Phrase).terms, ...whole.terms);
        extractPhrases(phrases, /[z%q]/);
      }
      phrases.splice(phrases.indexOf(whole), 1);
    }
  }
  if (!/[z%]/.test(joinCodes(phrases))) return [];
  const scope = divider < 0 ? phrases : phrases.slice(0, divider);
  const conditions = scope.filter(({ code }) => /[FV]/.test(code));
  const columns = conditions
    .map((condition) => getReference([condition]))
    .map((ref) => (ref?.column ? catalog.getColumn(ref) : undefined));
  const hasScope =
    /[FV].*[d%].*[FV]/.test(joinCodes(scope)) ||
    (divider < 0 && columns.length === 2 && scopeName.test(columns[0]?.words ?? ""));
  if (conditions.length > 1 && !hasScope) decline("ambiguous_share");
  // 男女比例 asks for the share of each value.
  const last = conditions.at(-1);
  if (last && findTerm([last], "and") && last.code === "V" && columns.at(-1)?.distinct === 2) {
    if (joinCodes(phrases).includes("G")) decline("ambiguous_share");
    Object.assign(last, createPhrase("G", { kind: "group", ref: getReference([last]) ?? decline() }));
    conditions.length = 0;
  }
  const part =
    conditions.at(-1) ?? (divider >= 0 && /P.*z.*P/.test(joinCodes(phrases)) ? decline("ambiguous_share") : undefined);
  extractPhrases(phrases, /[z%qn]/);
  phrases.push(createPhrase("%", { kind: "share" }));
  return extractPhrases(phrases, /[FV]/, (phrase) => phrase === part);
}

/** The parts of a question. `nouns` holds what no other clause has taken, in the order of the question. */
export type Clauses = Record<
  "nouns" | "conditions" | "groups" | "rankings" | "tops" | "sorts" | "who" | "share" | "sharePart" | "comparisons",
  Phrase[]
> & {
  modifiers: Term[];
};

export function splitClauses(nouns: Phrase[], catalog: Catalog): Clauses {
  const isCondition = (phrase: Phrase): boolean => phrase.code !== "D" || Boolean(findTerm([phrase], "column")?.verb);
  return {
    modifiers: extractPhrases(nouns, new RegExp(modifierCode)).flatMap(({ terms }) => terms),
    sharePart: extractSharePart(nouns, catalog),
    share: extractPhrases(nouns, /%/),
    conditions: extractPhrases(nouns, /[FVPD]/, isCondition),
    groups: extractPhrases(nouns, /G/),
    rankings: extractPhrases(nouns, /[Ke]/),
    tops: extractPhrases(nouns, /[tf]/),
    sorts: extractPhrases(nouns, /[Os]/),
    who: extractPhrases(nouns, /W/),
    comparisons: extractPhrases(nouns, /v/),
    nouns,
  };
}

/** 累计 with no time buckets is a plain total. */
export function resolveCumulative({ nouns, groups, modifiers }: Clauses, catalog: Catalog): void {
  const index = modifiers.findIndex((term) => term.kind === "running" && !term.periodCount);
  const isTime = (phrase: Phrase): boolean => {
    const ref = getReference([phrase]);
    return ref?.column !== undefined && catalog.getColumn(ref).isTime;
  };
  if (index < 0 || [...groups, ...nouns].some(isTime)) return;
  modifiers.splice(index, 1);
  if (!/a/.test(joinCodes(nouns))) nouns.push(createPhrase("a", sum));
}

/** 对比 turns "A and B" into "A versus B". */
export function resolveComparison({ comparisons, conditions, groups }: Clauses): void {
  if (comparisons.length === 0) return;
  const compared = conditions.find(({ terms }) => terms.some(({ kind }) => kind === "and" || kind === "versus"));
  if (compared) compared.terms = compared.terms.map((term) => (term.kind === "and" ? { kind: "versus" } : term));
  else if (groups.length === 0) decline();
}
