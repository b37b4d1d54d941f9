import {
  isSameSpan,
  isTimeLink,
  isVerbDate,
  type Link,
  type LinkContext,
  listSpans,
  type Token,
} from "../../links/link";
import { linkNames } from "../../links/names";
import { linkValues } from "../../links/values";
import { moneyName } from "../../schema/column-names";
import { getTermReference, type Term } from "../../terms";
import { english } from "../en/english";
import { lexicon, vocabulary } from "../en/lexicon";
import { tokenize as tokenizeEnglish } from "../en/tokens";
import { entityWords, glossary, quantityWords } from "./glossary";
import { except, keywords, keywordTerms, which } from "./keywords";
import { type Meaning, matchPatterns } from "./patterns";
import { getPlaceNames } from "./places";
import { getSchemaWords, hanCharacter, valueSuffix } from "./schema-words";
import { normalizeText } from "./tokens";

type Sense = Omit<Link, "from" | "to">;

/** The extra cost of each later translation of a word. */
const translationRankCost = 0.22;
const maxCompoundTranslations = 6;
const maxCategoryCount = 50;
const countWord = /^(数|数量|个数|次数|量)$/;
const phraseCaches = new WeakMap<LinkContext["matches"], WeakMap<LinkContext["catalog"], Map<string, Sense[]>>>();

/** The meanings of a whole English phrase. */
function linkPhrase(phrase: string, context: LinkContext): Sense[] {
  const cache = phraseCaches
    .getOrInsertComputed(context.matches, () => new WeakMap())
    .getOrInsert(context.catalog, new Map());
  return cache.getOrInsertComputed(`${context.today} ${phrase}`, () => {
    const tokens = tokenizeEnglish(phrase);
    return english
      .linkTokens({ ...context, question: phrase, tokens })
      .filter(({ from, to, isCorrection }) => from === 0 && to === tokens.length && !isCorrection)
      .map(({ terms, cost, exact }) => ({ terms, cost, exact }));
  });
}

/** The tables, columns and categorical values that a noun's translations name. */
function linkNoun(translations: string[], context: LinkContext): Sense[] {
  const { catalog } = context;
  return translations.flatMap((phrase, rank) =>
    linkPhrase(phrase, context).flatMap(({ terms, cost, exact }) => {
      const term = terms.find(getTermReference);
      const ref = term && getTermReference(term);
      if (!ref) return [];
      const column = ref.column === undefined ? undefined : catalog.getColumn(ref);
      // A translation is already inexact, so an English synonym of it is too far for a number: 成本 is not a price.
      if (cost > 0.85 && (catalog.isQuantity(ref) || /^(quantity|units)$/.test(phrase))) return [];
      if (term.kind === "column" && column?.isFlag && !phrase.startsWith("is ")) return [];
      const isCategory = column?.repeats || (column?.distinct ?? 0) <= maxCategoryCount;
      if (term.kind === "test" && (cost > 1.25 || !isCategory)) return [];
      if (rank > 0 && /^(monthly|hourly) /.test(column?.words ?? "")) return [];
      return { terms, cost: Math.max(cost, -0.1) + rank * translationRankCost, exact: rank === 0 ? exact : undefined };
    }),
  );
}

function linkGlossaryWord(word: string, context: LinkContext): Sense[] {
  const { catalog } = context;
  const translations = glossary.get(word) ?? [];
  const senses = linkNoun(translations, context);
  if (quantityWords.has(word))
    return senses.flatMap((sense) => {
      const [term] = sense.terms;
      if (term?.kind !== "table") return sense;
      // In a table of expenses, 费用 is the amount.
      const ref = moneyName.test(catalog.getTable(term.ref.table).words) && catalog.findAmountColumn(term.ref.table);
      return ref ? { terms: [{ kind: "column", ref }], cost: sense.cost + 0.4 } : [];
    });
  if (word === "谁") return senses.map(({ terms, cost }) => ({ terms: [which, ...terms], cost: cost + 0.5 }));
  // A sheet with a column of 患者年龄 and none of 患者 has one patient in each row.
  const table = catalog.soleTable;
  const isRowNoun = senses.length === 0 && table?.columns.some(({ words }) => words.startsWith(`${translations[0]} `));
  return table && isRowNoun && entityWords.has(word)
    ? [{ terms: [{ kind: "table", ref: { table: table.name } }], cost: 0.7 }]
    : senses;
}

/** One test for each column that stores any spelling of a place. */
function linkPlace(spellings: string[], context: LinkContext): Sense[] {
  const found = spellings.flatMap((text) => {
    const token = { text, folded: text.toLowerCase(), start: 0, end: text.length, quoted: true, proper: true };
    return linkValues({ ...context, question: text, tokens: [token] }, vocabulary).flatMap(
      ({ terms: [term], cost }) => {
        if (term?.kind !== "test" || !term.ref || term.test.type !== "is" || cost > 0.5) return [];
        const column = context.catalog.getColumn(term.ref);
        // CA and DE are also the codes of states.
        return text.length > 2 || /country|nation|market|region/.test(column.words)
          ? { column, values: term.test.values }
          : [];
      },
    );
  });
  return [...Map.groupBy(found, ({ column }) => column)].map(([{ ref }, group]) => ({
    terms: [{ kind: "test", ref, test: { type: "is", values: [...new Set(group.flatMap(({ values }) => values))] } }],
    cost: 0.3,
  }));
}

function linkMeaning(meaning: Meaning, rank: number, context: LinkContext): Sense[] {
  if (typeof meaning !== "string") return [{ terms: meaning, cost: 0 }];
  if (glossary.has(meaning))
    return linkGlossaryWord(meaning, context).map((sense) => ({
      ...sense,
      cost: sense.cost + rank * 0.8,
      exact: undefined,
    }));
  const [terms] = meaning === "most popular" ? [] : (lexicon.get(meaning) ?? []);
  // 数量 still counts where a column has that name.
  if (terms) return [{ terms, ...(terms[0]?.kind === "count" ? { cost: 0.4, exact: "column" } : { cost: 0 }) }];
  return linkPhrase(meaning, context)
    .filter(({ terms: [term], cost }) =>
      term?.kind === "period" ? term.ref : term && (term.kind !== "test" || term.ref?.part) && cost <= 1,
    )
    .map((sense) => ({ ...sense, cost: sense.cost + rank * translationRankCost, exact: undefined }));
}

function linkToken(token: Token, index: number, context: LinkContext): Sense[] {
  const { question, tokens, catalog, today } = context;
  const word = normalizeText(token.text);
  const previousWord = tokens[index - 1]?.text ?? "";
  const isSearchText = /^(包含|含有?)$/.test(previousWord);
  if (token.quoted || isSearchText)
    return [{ terms: [{ kind: "text", text: token.text }], cost: isSearchText ? -0.5 : 1 }];
  const { names, values, aliases } = getSchemaWords(catalog);
  const pattern = matchPatterns(normalizeText(question), token.start).find(({ end }) => end === token.end);
  const isFollowUpParticle = word === "呢" && !/多少|哪|几|什么|谁/.test(question);
  // After 除了, which negates, 以外 only ends the phrase.
  if (/^[以之]外$/.test(word) && !question.slice(0, token.start).includes("除")) return [{ terms: [except], cost: 0 }];
  // 所有账单都已缴 is about every row of an entity, which no filter can test.
  if (word === "都" && /(所有|全部).+都(?![有是在]?(多少|哪|什么|谁)).+的/.test(question)) return [];
  const isUpperBound = word === "内" && /\d[万千元块]*$/.test(question.slice(0, token.start));
  const keywordMeanings = isFollowUpParticle ? ["instead"] : isUpperBound ? ["or less"] : (keywords.get(word) ?? []);
  const terms = keywordTerms.get(word);
  // 中 is the value "medium" only beside a copula or its column.
  const isPostposition =
    word === "中" && !/^[是为]$/.test(previousWord) && !glossary.has(tokens[index + 1]?.text ?? "");
  const isStored = values.has(word) || context.catalog.columns.some(({ synonyms }) => synonyms.includes(word));
  const unitTranslations = /\d|[一二两三四五六七八九十百千万]$|^(最[高低]|平均|总)$/.test(previousWord)
    ? { 岁: ["age"], 元: ["amount", "total", "price"], 件: ["quantity"], 分: ["score", "rating"], 平: ["area"] }[word]
    : undefined;
  return [
    ...(pattern?.translate(today) ?? []).flatMap((meaning, rank) => linkMeaning(meaning, rank, context)),
    ...keywordMeanings.flatMap((meaning) => linkMeaning(meaning, 0, context)),
    ...(terms ? [{ terms, cost: 0 }] : []),
    // 华东和华北一共 asks for one total of both, and not for one of each.
    ...(/^[和与及跟、]$/.test(word) && /一共|总共|共有|合计|加起来/.test(question) && !question.includes("分别")
      ? [{ terms: [{ kind: "or" } as const], cost: -0.3 }]
      : []),
    ...(word === "分别" || word === "各自" ? [{ terms: [{ kind: "versus" } as const], cost: -0.5 }] : []),
    ...(word === "公司" && index <= 1 ? [{ terms: [], cost: 0.8 }] : []),
    ...linkNoun(unitTranslations ?? [], context).map((sense) => ({
      ...sense,
      cost: sense.cost + 0.3,
      exact: undefined,
    })),
    ...(isStored || isPostposition ? [] : linkGlossaryWord(word, context)),
    ...linkPlace(getPlaceNames().get(word) ?? [], context),
    ...(values.has(word) ? [] : (aliases.get(word) ?? [])).map((term) => ({
      terms: [term],
      cost: names.has(word) ? 0.2 : 0.4,
    })),
  ];
}

/** Names that several tokens spell together: 发货 and 日期 for ship_date. */
function linkCompounds(context: LinkContext): Link[] {
  const { tokens, catalog } = context;
  const { names } = getSchemaWords(catalog);
  return [...listSpans(tokens, 3)].flatMap(({ from, to, span }) => {
    const isCount = countWord.test(span.at(-1)?.text ?? "");
    const words = span.map(({ text }, index) =>
      isCount && index === span.length - 1
        ? ["count"]
        : (glossary.get(text) ?? (text === "率" ? ["rate"] : names.has(text) ? [text] : [])),
    );
    if (span.length < 2 || words.some(({ length }) => length === 0)) return [];
    const phrases = words.reduce((heads, tails) => heads.flatMap((head) => tails.map((tail) => `${head} ${tail}`)));
    // In 哪个产品价格最高, 产品 is the subject.
    const startsWithSubject = /^[每各哪]/.test(tokens[from - 1]?.text ?? "");
    return phrases.slice(0, maxCompoundTranslations).flatMap((phrase, rank) =>
      linkNoun([phrase], context).flatMap((sense) => {
        const ref = getTermReference(sense.terms[0] as Term);
        const isExcluded = (isCount && !sense.exact) || (startsWithSubject && ref && catalog.isQuantity(ref));
        return isExcluded ? [] : { ...sense, from, to, cost: sense.cost + rank * 0.05, exact: undefined };
      }),
    );
  });
}

/** Names and values as they are stored. A grammar word is one only where nothing else fits. */
function linkStoredText(context: LinkContext): Link[] {
  const { tokens, catalog } = context;
  const { names } = getSchemaWords(catalog);
  const isKeyword = ({ text, quoted }: Token): boolean => !quoted && keywords.has(normalizeText(text));
  const nameLinks = linkNames(context, vocabulary).filter(({ from, to, cost }) => {
    const span = tokens.slice(from, to);
    if (!span.some(({ text }) => hanCharacter.test(text))) return span.every(({ text }) => /\w/.test(text));
    return span.length === 1 && names.has(normalizeText(span[0]?.text ?? "")) && cost < 1;
  });
  const valueLinks = linkValues(context, vocabulary).flatMap((link) => {
    const span = tokens.slice(link.from, link.to);
    const isKnown = span.every((token) => isKeyword(token) || glossary.has(token.text) || names.has(token.text));
    if (link.cost > 1.2 && (isKnown || span.length > 1) && hanCharacter.test(span[0]?.text ?? "")) return [];
    const followsCopula = /^[是为]$/.test(tokens[link.from - 1]?.text ?? "");
    return span.every(isKeyword) ? { ...link, cost: followsCopula ? -0.5 : 1 } : link;
  });
  return [...nameLinks, ...valueLinks];
}

/** The words of the question for a link, with the column named, so that a choice has one reading. */
function getSpelling(
  { from, to, terms: [term] }: Link,
  { question, tokens, catalog }: LinkContext,
): string | undefined {
  const ref = term && getTermReference(term);
  if (!term || !ref || ref.formula) return undefined;
  if (ref.column === undefined) return ` ${ref.table} `;
  const column = catalog.getColumn(ref);
  const name = hanCharacter.test(column.name) ? column.name : ` ${catalog.getUniqueName(column)} `;
  const typed = question.slice(tokens[from]?.start, tokens[to - 1]?.end);
  return term.kind === "test" || term.kind === "period"
    ? `${name}为${typed}`
    : term.kind === "column" && !ref.guessed
      ? name
      : undefined;
}

/** A metric that only adds up one column means the same as that column. */
function resolveMetric(term: Term, catalog: LinkContext["catalog"]): Term {
  const source = term.kind === "column" && term.ref.isMetric ? catalog.getColumn(term.ref).rowExpression : undefined;
  if (term.kind !== "column" || source?.type !== "field" || source.entity !== term.ref.table) return term;
  const ref = { table: source.entity, column: source.name };
  return catalog.getDefaultAggregate(ref) === "sum" ? { ...term, ref } : term;
}

/** 没填等级 tests the column after it, whereas the grammar gives a test to the column before it. */
function bindMissingPrefixes(links: Link[], { tokens }: LinkContext): Link[] {
  return links.flatMap((link) => {
    if (!/^(没有?|未)填写?$/.test(tokens[link.from]?.text ?? "")) return link;
    const columns = links.filter(({ from, terms }) => from === link.to && terms[0]?.kind === "column");
    return columns.length === 0
      ? link
      : columns.map((column) => ({
          ...column,
          from: link.from,
          terms: [...column.terms, ...link.terms],
          spelling: undefined,
        }));
  });
}

export function linkTokens(context: LinkContext): Link[] {
  const { tokens, catalog } = context;
  const links = [
    ...tokens.flatMap((token, index) =>
      linkToken(token, index, context).map((sense): Link => ({ ...sense, from: index, to: index + 1 })),
    ),
    ...linkCompounds(context),
    ...linkStoredText(context),
  ].map((link) => ({ ...link, terms: link.terms.map((term) => resolveMetric(term, catalog)) }));
  const isDated = links.some(isTimeLink);
  const isDate = (link: Link): boolean => isVerbDate(link, catalog);
  const isValue = ({ terms: [term] }: Link): boolean => term?.kind === "test";
  return bindMissingPrefixes(links, context).flatMap((link) => {
    // With a period, 离职 is the date and not the status. Without one, or after 已, it is the status.
    const prefersDate = isDated && tokens[link.from - 1]?.text !== "已";
    const [isPreferred, isRival] = prefersDate ? [isDate, isValue] : [isValue, isDate];
    if (isRival(link) && links.some((other) => isSameSpan(other, link) && isPreferred(other))) return [];
    const spelled = { ...link, spelling: link.isCorrection ? link.spelling : getSpelling(link, context) };
    const hasSuffix = isValue(link) && tokens[link.to]?.text.replace(valueSuffix, "") === "";
    return hasSuffix ? [spelled, { ...spelled, to: link.to + 1 }] : [spelled];
  });
}
