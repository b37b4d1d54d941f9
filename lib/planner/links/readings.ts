import { questionWords } from "@/core/text/words";
import { isBridge } from "../plan/joins";
import { getTermReference, isLink } from "../terms";
import type { Link, LinkContext, Token } from "./link";

/** One meaning for every word of a question. */
export interface Reading {
  links: Link[];
  cost: number;
  tables: string[];
}

const beamWidth = 40;
/** Favours one long name over several short ones. */
const linkCost = 0.15;

/** Returns each meaning in `all` once, at its lowest cost, without those that an exact name rules out. */
export function pruneLinks(all: Link[], context: LinkContext): Link[] {
  const linksBySpan = Map.groupBy(all, getSpanKey);
  const cheapest = new Map<string, Link>();
  for (const link of all
    .flatMap((each) => adjustForExactNames(linksBySpan.get(getSpanKey(each)) ?? [], each, context))
    .sort((a, b) => b.cost - a.cost)) {
    cheapest.set(JSON.stringify([link.from, link.to, link.terms]), link);
  }
  return [...cheapest.values()];
}

const getSpanKey = ({ from, to }: Link): string => `${from} ${to}`;

const isStoredValue = ({ terms: [term], cost }: Link): boolean =>
  term?.kind === "test" && Boolean(term.ref) && cost <= 0.6;

/** Raises the cost of `link`, or drops it, if one of `spanLinks` names its span exactly: "orders" is the table, not order_quantity. */
function adjustForExactNames(spanLinks: Link[], link: Link, { tokens, catalog }: LinkContext): Link[] {
  const [term] = link.terms;
  // A stored value outranks a synonym of a table, which would drop the condition: "houses" are not all properties.
  if (term?.kind === "table" && link.cost > 1 && spanLinks.some(isStoredValue)) return [];
  // Beside a column "order_id", "orders" is the noun, and not the verb that would total a quantity.
  const namesRows = spanLinks.some(({ terms: [rival] }) => rival?.kind === "column" && rival.namesRows && rival.plural);
  if (namesRows && isLink(term, "trade")) return [];
  // The verb would lose the conditions on whole orders, so it is a fallback for the noun.
  const namesDocuments = spanLinks.some(
    ({ terms: [rival] }) => rival?.kind === "column" && rival.plural && catalog.getColumn(rival.ref).grain,
  );
  if (namesDocuments && isLink(term, "trade")) return [{ ...link, cost: link.cost + 0.6 }];
  const rivals = spanLinks.filter(({ exact }) => exact);
  if (rivals.length === 0) return [link];
  const first = tokens[link.from] as Token;
  const namesTable = rivals.some((rival) => rival.exact === "table");
  const namesOwnQuantity = rivals.some(({ terms: [term] }) => term?.kind === "column" && catalog.isQuantity(term.ref));
  // In a table of sales with a column of sales, the word means the column, unless it is being counted.
  const isCounted = /^(many|of|all|latest)$/.test(tokens[link.from - 1]?.folded ?? "");
  const penalizedKind = namesOwnQuantity && !isCounted ? "table" : namesTable ? "column" : undefined;
  // "Film category" is the category of a film, not the table that pairs the two.
  if (term?.kind === "table" && link.to - link.from > 1 && isBridge(term.ref.table, catalog))
    return [{ ...link, cost: link.cost + 1.5 }];

  // In a sheet called "payments" with the types Payment and Refund, both meanings are offered.
  const namesake = catalog.soleTable && namesTable && !namesOwnQuantity && spanLinks.find(isStoredValue);
  if (namesake && link.exact === "table")
    return [{ ...link, cost: namesake.cost, spelling: /\p{sc=Han}/u.test(first.text) ? "记录" : "rows" }];
  if (link === namesake) return [link];
  if (link.exact) return [link.exact === penalizedKind ? { ...link, cost: link.cost + 0.5 } : link];
  if (link.terms[0]?.kind === "test")
    return first.proper || first.quoted || !namesTable ? [{ ...link, cost: link.cost + 0.3 }] : [];
  if (link.spelling) return namesTable ? [] : [link];
  return [questionWords.has(first.folded) ? link : { ...link, cost: link.cost + 1 }];
}

export function findUnknownTokens(tokens: Token[], links: Link[]): Token[] {
  return tokens.filter((_, index) => !links.some((link) => link.from <= index && index < link.to));
}

/** The likeliest ways to cover all the words with links, found by a beam search that favours few tables. */
export function findReadings(tokenCount: number, links: Link[]): Reading[] {
  const getPriority = (reading: Reading): number => reading.cost + reading.tables.length * 0.8;
  const readingsByEnd: Reading[][] = [[{ links: [], cost: 0, tables: [] }]];
  for (let to = 1; to <= tokenCount; to++) {
    const extended = links
      .filter((link) => link.to === to)
      .flatMap((link) => {
        const tables = link.terms.flatMap((term) => getTermReference(term)?.table ?? []);
        return (readingsByEnd[link.from] ?? []).map((reading) => ({
          links: [...reading.links, link],
          cost: reading.cost + link.cost + (link.terms.length > 0 ? linkCost : 0),
          tables: tables.length > 0 ? [...new Set([...reading.tables, ...tables])] : reading.tables,
        }));
      });
    readingsByEnd.push(extended.sort((a, b) => getPriority(a) - getPriority(b)).slice(0, beamWidth));
  }
  return readingsByEnd[tokenCount] ?? [];
}
