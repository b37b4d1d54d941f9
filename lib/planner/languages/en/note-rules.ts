import { stemWord } from "@/core/text/words";
import type { Note } from "@/lib/knowledge/records";
import { joinTokens } from "../../links/link";
import { linkNames } from "../../links/names";
import type { QueryPlan } from "../../plan/plan-types";
import { isSameColumn } from "../../request";
import type { Catalog } from "../../schema/catalog";
import { toPlainWords } from "../../schema/column-names";
import { meaningSeparator } from "../../schema/notes";
import { getTermReference } from "../../terms";
import { vocabulary } from "./lexicon";
import { tokenize } from "./tokens";

const definitionPattern = new RegExp(
  `^(?:an? |the )?['"]?([\\p{L} -]{2,40}?)['"]?${meaningSeparator}(.+?)[.。]?$`,
  "iu",
);
const restrictionPattern =
  /\b(exclud\w+|only|ignore\w*|except|never|without|leaves? out|net of)\b|不含|不包[括含]|不算|不计|排除|剔除|扣除|去掉|[只仅](?:算|计|统计|包[括含])/i;

function findPhrase(question: string, phrase: string): { start: number; end: number } | undefined {
  // Chinese has no spaces between its words.
  const start = /\p{sc=Han}/u.test(phrase) ? question.indexOf(phrase) : -1;
  if (start >= 0) return { start, end: start + phrase.length };
  const tokens = tokenize(question);
  const stems = tokenize(phrase).map(({ folded }) => stemWord(folded));
  const index = tokens.findIndex((_, start) =>
    stems.every((stem, offset) => stemWord(tokens[start + offset]?.folded ?? "") === stem),
  );
  const [first, last] = [tokens[index], tokens[index + stems.length - 1]];
  return first && last ? { start: first.start, end: last.end } : undefined;
}

/** The term that a note defines, and its meaning. A note that is a formula has become a metric, and is left out. */
function parseDefinition({ column, text }: Note, catalog: Catalog): { term: string; meaning: string } | undefined {
  const [, term, meaning] = (!column && definitionPattern.exec(text.trim())) || [];
  if (!term || !meaning) return undefined;
  const isMetric = /[*/+(×]| - /.test(meaning) && catalog.metrics.some(({ words }) => words === toPlainWords(term));
  return isMetric ? undefined : { term, meaning };
}

/** `question` with each term that a note defines ("blockbuster means movie with revenue over 1bn") replaced by its meaning. */
export function expandTerms(question: string, catalog: Catalog): string {
  let expanded = question;
  for (const note of catalog.notes) {
    const definition = parseDefinition(note, catalog);
    const range = definition && findPhrase(expanded, definition.term);
    if (range) expanded = expanded.slice(0, range.start) + definition.meaning + expanded.slice(range.end);
  }
  return expanded;
}

/** The words that a note restricts: "revenue" in "revenue excludes refunds". */
function findRestrictedPhrase(note: Note): string | undefined {
  const index = note.text.search(restrictionPattern);
  if (index < 0) return undefined;
  const subject = joinTokens(tokenize(note.text.slice(0, index))).replace(
    /^(the|an?) | (always|should|must|is|are|counts?)\b|^(计算|统计)|(的?时候?|应该?|要|需要|必须|一律)* ?,?$/g,
    "",
  );
  return (subject || note.column || note.table)?.replaceAll("_", " ");
}

/** Whether `phrase` can name the root table of `plan`, or a column that it aggregates. */
function isUsedByPlan(phrase: string, { root, measures }: QueryPlan, catalog: Catalog): boolean {
  const tokens = tokenize(phrase);
  const links = linkNames({ tokens, catalog }, vocabulary).filter(({ from, to }) => to - from === tokens.length);
  const best = links.some(({ exact }) => exact) ? links.filter(({ exact }) => exact) : links;
  const refs = best.flatMap(({ terms }) => terms.flatMap((term) => getTermReference(term) ?? []));
  const getSource = (ref: (typeof refs)[number]): typeof ref => {
    const source = ref.column ? catalog.getColumn(ref).rowExpression : undefined;
    return source?.type === "field" ? { table: source.entity, column: source.name } : ref;
  };
  return refs.some((ref) =>
    ref.column ? measures.some((measure) => isSameColumn(getSource(measure), getSource(ref))) : ref.table === root,
  );
}

/**
 * A note that an answer must not ignore. It restricts a word of the question, or it restricts or defines another word
 * for what `plan` aggregates: "revenue excludes refunds" also holds for "total sales".
 */
export function findRestriction(question: string, catalog: Catalog, plan: QueryPlan | undefined): Note | undefined {
  return catalog.notes.find((note) => {
    const restricted = findRestrictedPhrase(note);
    const phrase = restricted ?? parseDefinition(note, catalog)?.term;
    if (phrase === undefined) return false;
    return findPhrase(question, phrase)
      ? restricted !== undefined
      : plan !== undefined && isUsedByPlan(phrase, plan, catalog);
  });
}
