import pluralize from "pluralize";
import { joinTokens, type Link, type LinkContext, listSpans } from "../../links/link";
import { linkNames } from "../../links/names";
import type { Catalog } from "../../schema/catalog";
import type { CatalogColumn } from "../../schema/catalog-table";
import { getWordRoot } from "../../schema/column-names";
import type { Term } from "../../terms";
import { listDates, personName, statusName, toFilter, toTable } from "./business-concepts";
import { vocabulary } from "./lexicon";

const phrasalVerb = /^(sign|pick|check|drop|log)(?:p?ed|ged)?(?: (?:- )?)?(up|in|out|off)s?$/;
/** The stems of the verbs whose nouns have another root. */
const irregularNouns = new Map(
  Object.entries({
    admissions: "admit",
    registrations: "regist",
    shipments: "ship",
    cancellations: "cancel",
    submissions: "submit",
  }),
);

const pluralNoun = /^[a-z]{3,}[^su]s$/;
const pastTenseVerb = /^[a-z]{4,}ed$/;
const eventNoun = /^[a-z]{3,}(ing|ation|ment|al|ure|ery)$/;
const intervalStart = /\b(days|hours|weeks|months|time|long)\b.* (from|between) /i;

const durationBeforeInfinitive = /\b(hours?|days?|weeks?|months?) to$/;
const successStatus = /^(succe\w+|paid|completed?|settled|captured)$/i;
const bucketUnits = ["week", "month", "quarter", "year"] as const;

function toPastTense(verb: string): string {
  return verb.replace(/(ed?)?$/, "ed");
}

/** The date columns that record the event that a verb or a noun names. */
export function findEventDates(phrase: string, catalog: Catalog): CatalogColumn[] {
  const [, verb, particle] = phrasalVerb.exec(phrase) ?? [];
  if (!verb && ![pluralNoun, eventNoun, pastTenseVerb].some((form) => form.test(phrase))) return [];
  const stem = irregularNouns.get(phrase) ?? getWordRoot(phrase);
  const patterns = verb
    ? [new RegExp(`\\b${verb}\\w* ?${particle}\\b`), ...(verb === "sign" ? [/\b(regist|join)/, /\b(creat|enrol)/] : [])]
    : [new RegExp(`^(date (of )?)?${stem}\\w*( (date|on|at|time))?$`)];
  const isNamed = ({ words }: CatalogColumn): boolean => verb !== undefined || !/^(date|time|day)\w*$/.test(words);
  const matches = patterns.map((pattern) =>
    catalog.tables.flatMap((table) => listDates(table, pattern)).filter(isNamed),
  );
  const dates = matches.find(({ length }) => length > 0) ?? [];
  // People sign up, and their tasks or orders are only created.
  const personDates = dates.filter(({ ref }) => personName.test(pluralize.singular(catalog.getTable(ref.table).words)));
  return verb === "sign" && personDates.length > 0 ? personDates : dates;
}

/** Links an event before a time unit to that bucket of the event's date: "close month" to the month of closed_on. */
export function linkEventBuckets({ tokens, catalog }: LinkContext): Link[] {
  return tokens.flatMap(({ folded }, from) => {
    const unit = bucketUnits.find((name) => name === tokens[from + 1]?.folded);
    if (!unit) return [];
    return findEventDates(toPastTense(folded), catalog).map(
      ({ ref }): Link => ({ from, to: from + 2, terms: [{ kind: "column", ref: { ...ref, unit } }], cost: 0.3 }),
    );
  });
}

/** In "took 5 days to arrive", links the infinitive to the date that its past tense names. */
export function linkInfinitives({ tokens, catalog }: LinkContext): Link[] {
  return tokens.flatMap((token, from) => {
    if (!durationBeforeInfinitive.test(joinTokens(tokens.slice(0, from)))) return [];
    const pastTense = toPastTense(token.folded);
    return linkNames({ tokens: [{ ...token, text: pastTense, folded: pastTense }], catalog }, vocabulary).flatMap(
      ({ terms: [term], cost }): Link[] =>
        term?.kind === "column" && catalog.getColumn(term.ref).kind === "date"
          ? [{ from, to: from + 1, terms: [{ kind: "column", ref: term.ref }], cost }]
          : [],
    );
  });
}

/**
 * Links an event to the date that records it: "picked up" to pickup_date, and "signed up" to joined_on. A plural noun,
 * such as "installs", stands for the rows that have the date, unless it is one of `nameLinks`.
 */
export function linkEvents({ question, tokens, catalog }: LinkContext, nameLinks: Link[]): Link[] {
  return [...listSpans(tokens, 3)].flatMap(({ from, to, span }) => {
    const phrase = joinTokens(span);
    const isPlural = phrase.endsWith("s");
    const rivals = nameLinks.filter((link) => link.from === from && link.to === to);
    if (isPlural && rivals.some(({ cost }) => cost < 0.5)) return [];
    if (!isPlural && span.length === 1) {
      // In "days from signing to installation", the nouns are dates, even if one also names a table.
      if (eventNoun.test(phrase) && intervalStart.test(question.slice(0, span[0]?.start)))
        return findEventDates(phrase, catalog).map(
          ({ ref }): Link => ({ from, to, terms: [{ kind: "column", ref }], cost: 0.4, exact: "column" }),
        );
      // "Pickup" is the date itself. "Departed" shares no root with departure_date, so it has no name link.
      if (!pastTenseVerb.test(phrase) || rivals.length > 0) return [];
    }
    return findEventDates(phrase, catalog).map(({ ref }): Link => {
      const rows: Term[] = isPlural ? [toTable(catalog.getTable(ref.table))] : [];
      const date: Term = { kind: "column", ref, verb: true, isPast: pastTenseVerb.test(phrase) };
      const spelling = isPlural
        ? `${catalog.getTable(ref.table).words} with ${catalog.getColumn(ref).words}`
        : undefined;
      return { from, to, terms: [...rows, date], cost: isPlural ? 0 : 0.2, spelling };
    });
  });
}

/**
 * Links "never paid" to the absence of payments. Where a payment can fail, the absence of successful ones is a second
 * reading.
 */
export function linkAbsentPayments({ tokens, catalog }: LinkContext): Link[] {
  const tables = catalog.soleTable ? [] : catalog.tables.filter(({ words }) => /\bpayments?$/.test(words));
  return [...listSpans(tokens, 3)].flatMap(({ from, to, span }) => {
    const match = /^(?:(has|have) )?never paid$/.exec(joinTokens(span));
    if (!match || /^ha(s|ve)$/.test(tokens[from - 1]?.folded ?? "")) return [];
    return tables.flatMap((table): Link[] => {
      const createLink = (terms: Term[], condition = ""): Link => ({
        from,
        to,
        terms: [{ kind: "link", role: "with" }, { kind: "not" }, toTable(table), ...terms],
        cost: 0,
        spelling: `${match[1] ?? "have"} no ${table.words}${condition}`,
      });
      const successLinks = table.columns
        .filter(({ words, samples }) => statusName.test(words) && samples.length > 1)
        .flatMap(({ ref, words, samples }) =>
          samples
            .filter((value) => successStatus.test(String(value)))
            .map((value) => createLink([toFilter(ref, { type: "is", values: [value] })], ` with ${words} "${value}"`)),
        );
      return [createLink([]), ...successLinks];
    });
  });
}
