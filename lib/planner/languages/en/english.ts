import { expandCountryAbbreviations } from "../../links/countries";
import type { Link, LinkContext } from "../../links/link";
import { isSameSpan } from "../../links/link";
import { linkNames } from "../../links/names";
import { linkValues } from "../../links/values";
import { addsNoCondition } from "../../terms";
import type { Language } from "../language";
import { listFollowUps } from "./follow-ups";
import { inlineDefinition } from "./inline-definition";
import { grammarWords, vocabulary } from "./lexicon";
import { linkBusinessTerms } from "./link-business-terms";
import { linkAbsentPayments, linkEventBuckets, linkEvents, linkInfinitives } from "./link-events";
import { linkImplied } from "./link-implied";
import { linkKeywords } from "./link-keywords";
import { bindSeriesDates, linkTime } from "./link-time";
import { linkUnits } from "./link-units";
import { describeDecline, listRewordings } from "./messages";
import { describeAnswer } from "./sentence";
import { correctSpelling } from "./spelling";
import { tokenize } from "./tokens";

/** Question words and articles of other languages in the Latin script. */
const foreignWord =
  /^(combien|quel(le)?s?|est|sont|les|des|par|cuant[oa]s?|cual(es)?|que|los|las|por|hay|quant[oaie]s?|qua(l|is|li|le)|sono|della|wie|viele?|welche[rs]?|nach|der|das|ist|gibt|zeige|hoeveel|welke|zijn|hur|manga|hvor|mange|ile|jest|berapa|kac|nhieu)$/;

function isEnglish(question: string): boolean {
  const words = tokenize(question)
    .filter(({ quoted, folded }) => !quoted && /\p{L}/u.test(folded))
    .map(({ folded }) => folded);
  const keywordCount = words.filter((word) => word.length > 1 && grammarWords.has(word)).length;
  const foreignCount = words.filter((word) => foreignWord.test(word) || !/[a-z]/.test(word)).length;
  return foreignCount === 0 || keywordCount >= foreignCount;
}

/** "Inactive" and "unshipped" negate a value or a verb. */
function linkNegatedWords(context: LinkContext): Link[] {
  return context.tokens.flatMap((token, index) => {
    const word = /^(?:un|in|non)([a-z]{4,})$/.exec(token.folded)?.[1];
    if (!word) return [];
    const single = {
      ...context,
      question: word,
      matches: [],
      tokens: [{ ...token, text: word, folded: word, start: 0, end: word.length }],
    };
    const verbs = linkNames(single, vocabulary).filter(({ terms: [term] }) => term?.kind === "column" && term.verb);
    const values = linkValues(single, vocabulary).filter(({ cost }) => cost < 1);
    return (values.length > 0 ? values : verbs).map(
      ({ terms, cost }): Link => ({
        from: index,
        to: index + 1,
        terms: [{ kind: "not" }, ...terms],
        cost: Math.max(cost, 0) + 0.7,
      }),
    );
  });
}

/** "Region wise sales" is "sales by region". */
function linkWiseSuffix({ tokens }: LinkContext, links: Link[]): Link[] {
  return links.flatMap(({ from, to, terms: [term], cost }): Link[] => {
    const end = tokens[to]?.folded === "-" ? to + 1 : to;
    const isNoun = term?.kind === "column" || term?.kind === "table";
    return isNoun && tokens[end]?.folded === "wise"
      ? [{ from, to: end + 1, terms: [{ kind: "group", ref: term.ref }], cost }]
      : [];
  });
}

/** A verb that only relates two things adds no condition, so a column or value that it may name comes first. */
function penalizeIgnoredName(link: Link, schemaLinks: Link[], { tokens, catalog }: LinkContext): Link {
  if (!addsNoCondition(link.terms)) return link;
  // In "total requested and awarded", the verb is the second item of a list.
  const isListItem = /^(and|vs|versus)$/.test(tokens[link.from - 1]?.folded ?? "") && link.terms.length > 0;
  const isRival = ({ terms: [term], cost }: Link): boolean =>
    cost < 1 && (term?.kind === "test" || (isListItem && term?.kind === "column" && catalog.isQuantity(term.ref)));
  const rivals = schemaLinks.filter((other) => isSameSpan(other, link) && isRival(other));
  if (rivals.length === 0) return link;
  return { ...link, cost: link.cost + 1.2, ignoresValue: rivals.some(({ terms: [term] }) => term?.kind === "test") };
}

/** Spending adds up, even in a column that is averaged by default, such as a purchase price. */
function sumSpending(link: Link, { tokens, catalog, question }: LinkContext): Link {
  const [term] = link.terms;
  const isSpending =
    /^spen(d|t|ding)$/.test(tokens[link.to - 1]?.folded ?? "") && !/\b(average|avg|mean|median)\b/i.test(question);
  const isPrice =
    term?.kind === "column" && catalog.isCurrency(term.ref) && catalog.getDefaultAggregate(term.ref) === "avg";
  return isSpending && isPrice
    ? { ...link, terms: [{ kind: "measure", ref: { ...term.ref, aggregate: "sum" } }] }
    : link;
}

function linkTokens(context: LinkContext): Link[] {
  const nameLinks = linkNames(context, vocabulary).map((link) => sumSpending(link, context));
  const schemaLinks = [
    ...nameLinks,
    ...linkValues(context, vocabulary),
    ...linkNegatedWords(context),
    ...linkEvents(context, nameLinks),
    ...linkEventBuckets(context),
    ...linkInfinitives(context),
  ];
  const links = [
    ...linkWiseSuffix(context, schemaLinks),
    ...linkKeywords(context).map((link) => penalizeIgnoredName(link, schemaLinks, context)),
    ...linkTime(context, schemaLinks),
    ...linkUnits(context),
    ...linkAbsentPayments(context),
    ...linkImplied(context),
    ...linkBusinessTerms(context),
  ];
  return bindSeriesDates(links, context);
}

export const english: Language = {
  name: "English",
  matches: isEnglish,
  confirmationPrefix: "Yes: ",
  anaphor: /^(they|them|their|th[eo]se(?! (\w+ )?(with|without|who|whose|that|which|having)\b))\b/i,
  listTranslations: expandCountryAbbreviations,
  inlineDefinition,
  tokenize,
  linkTokens,
  correctSpelling,
  describeAnswer,
  describeDecline,
  listRewordings,
  listFollowUps,
};
