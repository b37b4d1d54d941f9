import pluralize from "pluralize";
import type { Catalog } from "../schema/catalog";
import { moneyName } from "../schema/column-names";
import type { Term } from "../terms";
import { joinTokens, type Link, type LinkContext, listSpans, type Vocabulary } from "./link";
import { getNameIndex } from "./name-index";
import { getNameCost, getWordCost, splitName, splitToken } from "./name-match";

/** Columns that any table may have, so that the word alone does not identify the table. */
const genericColumnStems = /^(nam|id|description|detail|cod|titl)$/;
const nameEnd = /^(and|for|[,.?]|)$/;

/** Links spans of tokens to the tables, columns and metrics that they may name. */
export function linkNames(
  { tokens, catalog }: Pick<LinkContext, "tokens" | "catalog">,
  vocabulary: Vocabulary,
): Link[] {
  const index = getNameIndex(catalog);
  // At the end of a name, as in "invoice no", the word abbreviates "number" and negates nothing.
  const parts = tokens.map((token, at) =>
    token.folded === "no" && at > 0 && nameEnd.test(tokens[at + 1]?.folded ?? "")
      ? splitName("number")
      : splitToken(token),
  );
  // The last word of a span must be in the name.
  const candidates = parts.map((words) => {
    const last = words.at(-1);
    const entries = index.filter(
      ([part]) => last && (part.stem.endsWith(last.stem) || getWordCost(last, part, vocabulary) !== undefined),
    );
    return new Set(entries.flatMap(([, names]) => names));
  });
  const links: Link[] = [];
  for (const { from, to, span } of listSpans(tokens, 6)) {
    const [words, phrase] = [parts.slice(from, to).flat(), joinTokens(span)];
    if (words.length === 0 || (/^numbers?$/.test(phrase) && tokens[to]?.folded === "of")) continue;
    if (span[0]?.folded === "no" && words[0]?.word === "number") continue;
    const isQuoted = span.some((token) => token.quoted);
    const extraCost = vocabulary.isKeyword(phrase) ? 0.3 : isQuoted ? 1 : 0;
    const form = {
      ...vocabulary.getWordForm(phrase, tokens[from - 1]?.folded),
      bare: words.length === 1 && genericColumnStems.test(words[0]?.stem ?? ""),
    };
    for (const name of candidates[to - 1] ?? []) {
      const cost = getNameCost(words, name, vocabulary);
      if (cost === undefined) continue;
      const kind = name.terms[0]?.kind === "table" ? "table" : "column";
      // "Revenue" is a synonym for a column of sales, never for the rows of a sales table.
      const isSynonym = !name.parts.some(({ root }) => root === words.at(-1)?.root);
      if (
        kind === "table" &&
        isSynonym &&
        ((moneyName.test(phrase) && !/(payment|donation)s?$/.test(phrase)) || form.verb)
      )
        continue;
      // In a single sheet, a verb that named the rows would add no condition: "people we hired".
      if (kind === "table" && form.verb && catalog.soleTable && (words.length === 1 || cost > 0)) continue;
      // "Customers paid" is a noun and a verb, and no synonym of "payment member".
      const endsWithVerb = span.length > 1 && vocabulary.getWordForm(span.at(-1)?.folded ?? "").isPast;
      if (kind === "table" && endsWithVerb && cost > 1) continue;
      const terms = name.terms.map((term) =>
        term.kind === "table" &&
        moneyName.test(catalog.getTable(term.ref.table).words) &&
        /\b(order|transaction|row|record|receipt|line)s?$/.test(phrase)
          ? { ...term, ...form, ref: { ...term.ref, isRowNoun: true } }
          : term.kind === "column" && name.parts.at(-1)?.word === "id" && !/((?<!pa)id|number|code)s?\b/.test(phrase)
            ? { ...term, ...form, namesRows: true }
            : term.kind === "column" && words[0]?.word.startsWith("line")
              ? { ...term, ...form, ref: { ...term.ref, isPerLine: true } }
              : { ...term, ...form },
      );
      const [term] = terms;
      const isPluralCategory = form.plural && term?.kind === "column" && !catalog.isQuantity(term.ref);
      const spelling = isPluralCategory && /[a-z]$/.test(name.spelling) ? pluralize(name.spelling) : name.spelling;
      const exact = cost + name.cost < 0.12 && !isQuoted ? kind : undefined;
      links.push({ from, to, terms, cost: cost + name.cost + extraCost, spelling, exact });
    }
  }
  return links.filter((link) => !isShadowedByMetric(link, links) && !absorbsDocumentNoun(link, links, catalog));
}

/** In "how many orders weigh over 2 kg", the plural is the subject, and does not qualify a column as in "order weight". */
function absorbsDocumentNoun({ from, to, exact, terms: [term] }: Link, links: Link[], catalog: Catalog): boolean {
  const isDocumentNoun = ({ terms: [noun], ...other }: Link): boolean =>
    other.from === from &&
    other.to < to &&
    noun?.kind === "column" &&
    noun.plural === true &&
    catalog.getColumn(noun.ref).grain !== undefined;
  return !exact && term?.kind === "column" && catalog.isQuantity(term.ref) && links.some(isDocumentNoun);
}

/** A word that names a metric does not also name a column through a weaker synonym. */
function isShadowedByMetric({ from, to, cost, terms: [term] }: Link, links: Link[]): boolean {
  const isMetric = (other: Term | undefined): boolean => other?.kind === "column" && other.ref.isMetric === true;
  return (
    term?.kind === "column" &&
    !isMetric(term) &&
    cost > 1 &&
    links.some((other) => other.from === from && other.to === to && other.cost <= cost && isMetric(other.terms[0]))
  );
}
