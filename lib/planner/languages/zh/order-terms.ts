import { decline } from "../../decline";
import { removePercentUnit } from "../../grammar/percent-unit";
import type { Catalog } from "../../schema/catalog";
import { getTermReference, isLink, type Term } from "../../terms";
import { resolveComparison, resolveCumulative, splitClauses, withLink } from "./clauses";
import { resolveOutputs } from "./outputs";
import { buildPhrases } from "./phrase-rules";
import { createPhrase, isSameNoun, joinCodes } from "./phrases";

/** 2025年入职 and 发货日期在3月 name the column that the periods and time buckets apply to. */
function bindNamedDate(terms: Term[], catalog: Catalog): Term[] {
  const isImplied = (term: Term): boolean => {
    const ref = getTermReference(term);
    return ref?.guessed === true && catalog.getColumn(ref).isTime;
  };
  const date = terms.find((term, index) => {
    if (term.kind !== "column" || term.ref.guessed || !catalog.getColumn(term.ref).isTime) return false;
    const next = terms.slice(index + 1).find(({ kind }) => kind !== "copula" && kind !== "compare");
    return terms[index - 1]?.kind !== "not" && (term.verb || (next !== undefined && isImplied(next)));
  });
  if (date?.kind !== "column" || !terms.some(isImplied)) return terms;
  const { table, column } = date.ref;
  return terms
    .filter((term) => term !== date)
    .map((term) => (isImplied(term) ? ({ ...term, ref: { ...getTermReference(term), table, column } } as Term) : term));
}

/** Chinese puts conditions, groups and rankings before the noun, and the grammar expects them after it. */
export function orderTerms(words: Term[], catalog: Catalog): Term[] {
  const terms = [...bindNamedDate(words, catalog)];
  removePercentUnit(terms, "change");
  const phrases = buildPhrases(terms, catalog);
  if (/k(?![TCBD]|d?$)/.test(joinCodes(phrases))) decline();
  const clauses = splitClauses(phrases, catalog);
  resolveCumulative(clauses, catalog);
  resolveComparison(clauses);
  const outputs = resolveOutputs(clauses, words, catalog);
  const { modifiers, conditions, sharePart, rankings } = clauses;
  const link = (catalog.soleTable ? undefined : words.find((term) => isLink(term, "trade"))) ?? withLink;
  const isLeading = ({ kind }: Term): boolean => /^(everything|random|new)$/.test(kind);
  // The ranking applies to the last noun: 工资最高的3名员工的姓名.
  const ownerIndex = outputs.findIndex(({ code }) => code === "d") + 1;
  const ranking = rankings.map((each) => createPhrase("K", link, each));
  // The grammar would merge a column with an adjacent test of its own values, so the ranking goes between them.
  const testsOutput = isSameNoun(outputs.slice(-1), conditions.slice(0, 1));
  return createPhrase(
    "",
    modifiers.find(({ kind }) => kind === "amend"),
    clauses.who,
    clauses.share,
    ...modifiers.filter(isLeading),
    outputs.slice(0, ownerIndex),
    clauses.tops,
    outputs.slice(ownerIndex),
    testsOutput ? ranking : [],
    conditions.map((condition) => createPhrase("F", condition.code === "D" ? withLink : link, condition)),
    sharePart.map((condition) => createPhrase("F", { kind: "copula" }, withLink, condition)),
    testsOutput ? [] : ranking,
    clauses.groups,
    clauses.sorts,
    ...modifiers.filter((term) => term.kind !== "amend" && !isLeading(term)),
  ).terms;
}
