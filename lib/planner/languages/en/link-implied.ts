import { stemWord } from "@/core/text/words";
import { joinTokens, type Link, type LinkContext, listSpans } from "../../links/link";
import type { Reference } from "../../request";
import type { Catalog } from "../../schema/catalog";
import type { CatalogColumn } from "../../schema/catalog-table";
import { transactionName } from "../../schema/column-names";
import type { Term } from "../../terms";
import { createImpliedColumn } from "../../terms";
import { type Adjective, adjectives } from "./adjectives";

/** The amount of each table that `noun` names and that has no column on the scale of `adjective`. */
function listRowAmounts(noun: string, adjective: Adjective, catalog: Catalog): Reference[] {
  return catalog.tables
    .filter(({ words }) => stemWord(words.split(" ").at(-1) ?? "") === stemWord(noun))
    .filter(({ columns }) => !columns.some(({ words }) => adjective.columns?.exec(words)?.[0] === words))
    .flatMap(
      ({ name, words }) =>
        (transactionName.test(words) ? catalog.findMainMeasure(name) : catalog.findAmountColumn(name)) ?? [],
    );
}

/** Links adjectives that imply a column without naming it: "oldest", "cheaper than", "how long". */
export function linkImplied({ tokens, catalog }: LinkContext): Link[] {
  const birthDates = catalog.columns.filter(({ isTime, words }) => isTime && /birth/.test(words));
  const dates = [...new Set([...catalog.tables.flatMap((table) => catalog.listMainDates(table)), ...birthDates])];
  const links: Link[] = [];
  for (const { from, to, span } of listSpans(tokens, 3)) {
    const phrase = joinTokens(span);
    if (/^(first|last)$/.test(phrase) && /^(names?|and|,)$/.test(tokens[to]?.folded ?? "")) continue;
    // "The most expensive booking" ranks by the amount, in a table that has no price.
    const priceAdjective = adjectives.find(
      ({ superlative, columns }) => superlative === phrase && columns?.test("price"),
    );
    for (const ref of priceAdjective ? listRowAmounts(tokens[to]?.folded ?? "", priceAdjective, catalog) : []) {
      const terms: Term[] = [{ kind: "extreme", descending: priceAdjective?.high === true }, createImpliedColumn(ref)];
      links.push({ from, to, terms, cost: 0.15 });
    }
    for (const adjective of adjectives) {
      for (const link of linkAdjective(adjective, phrase, dates, catalog)) links.push({ from, to, ...link });
    }
  }
  return links;
}

function linkAdjective(
  { comparative, superlative, high, columns, later }: Adjective,
  phrase: string,
  dates: CatalogColumn[],
  catalog: Catalog,
): Omit<Link, "from" | "to">[] {
  const compares = phrase === `${comparative} than`;
  const asks =
    /^how (old|tall|high|long|fast|large|big|warm|hot)$/.test(phrase) && comparative.startsWith(phrase.slice(4));
  if (!compares && !asks && phrase !== superlative && phrase !== `${superlative} first`) return [];
  const kind = phrase === superlative ? "extreme" : "sort";
  const linkColumn = ({ ref, words, isTime }: CatalogColumn, up: boolean, cost: number): Omit<Link, "from" | "to"> => {
    const [end, side] = (
      isTime ? (up ? "latest after" : "earliest before") : up ? "highest above" : "lowest below"
    ).split(" ");
    if (!compares)
      return {
        terms: [{ kind, descending: up, isMagnitude: !isTime }, createImpliedColumn(ref)],
        cost,
        spelling: `${end} ${words}`,
      };
    return {
      terms: [createImpliedColumn(ref), { kind: "compare", comparison: up ? ">" : "<" }],
      cost,
      spelling: `${words} ${side}`,
    };
  };
  // The question may name the column itself: "the longest duration".
  const alone: Term = compares
    ? { kind: "compare", comparison: high ? ">" : "<", ofDuration: /^(longer|shorter)$/.test(comparative) }
    : { kind, descending: high, later, isMagnitude: later === undefined };
  // The hottest day is ranked by the maximum temperature, not by the minimum.
  const oppositeBound = high ? /\b(minimum|low)\b/ : /\b(maximum|high)\b/;
  const scaled = [
    ...catalog.columns,
    ...(columns?.test("amount") && catalog.soleTable && !catalog.columns.some(({ words }) => columns.test(words))
      ? catalog.metrics.filter(({ words }) => words === "revenue")
      : []),
  ].filter(
    ({ ref, words }) => (columns?.test(words) || ref.isMetric) && !oppositeBound.test(words) && catalog.isQuantity(ref),
  );
  if (asks)
    return scaled.map(({ ref }) => ({ terms: [createImpliedColumn(ref), { kind: "link", role: "of" }], cost: 0.4 }));
  const aboutAge = columns !== undefined;
  return [
    { terms: [alone], cost: compares ? -0.1 : 0.2 },
    ...scaled.map((column) =>
      linkColumn(
        column,
        high,
        /cost|^(?!total|amount).* (amount|value|size)/.test(column.words)
          ? 0.9
          : /popularity/.test(column.words)
            ? -0.6
            : 0.4,
      ),
    ),
    ...dates.flatMap((date) =>
      // A hire or termination date says nothing about an employee's age.
      later === undefined || (aboutAge && /\b(hire|terminat)/.test(date.words))
        ? []
        : linkColumn(date, later, /birth/.test(date.words) === aboutAge ? 0.7 : 1),
    ),
  ];
}
