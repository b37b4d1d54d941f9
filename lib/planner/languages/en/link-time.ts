import type { TimePart, TimeUnit } from "@/core/sql/functions";
import {
  isSameSpan,
  isTimeLink,
  isVerbDate,
  joinTokens,
  type Link,
  type LinkContext,
  listSpans,
} from "../../links/link";
import type { Test } from "../../request";
import type { CatalogColumn } from "../../schema/catalog-table";
import { canStorePeriod, chooseTimeUnit, findLastDay, toTimeBucket, weekdayNames } from "../../schema/time-columns";
import { createImpliedColumn, type DurationUnit, isKind, type Term } from "../../terms";
import { toFilter } from "./business-concepts";
import { findEventDates } from "./link-events";
import { readNumber } from "./numbers";
import { findLatestStart, readPeriod } from "./periods";

const unitAdverbs = new Map<string, TimeUnit>(
  Object.entries({
    daily: "day",
    weekly: "week",
    monthly: "month",
    quarterly: "quarter",
    yearly: "year",
    annual: "year",
    annually: "year",
  } as const),
);
const repeatedUnit = /^(day|week|month|quarter|year) by \1$/;
const partPhrases: [RegExp, TimePart][] = [
  [/^(days? of (the )?week|weekday|week day|dow)$/, "weekday"],
  [/^(hours?( of (the )?day)?|time of (the )?day)$/, "hour"],
  [/^days? of (the )?month$/, "day"],
  [/^(months? of (the )?year|calendar month)$/, "month"],
];
const overTime = /^(over time|over the years|trend|trends|trending|trended|history|timeline)$/;
const calendarUnit = "(?<unit>day|week|month|quarter|year)";
const comparedWith = "(?:vs|versus|compared (?:to|with)|from|over|against) (?:the )?";
const changePhrases = [
  `${calendarUnit} (?:- )?(?:over|on|to) (?:- )?\\k<unit>`,
  "(?<unit>[dwmqy])(?:o| / )\\k<unit>",
  `${comparedWith}(?:previous|prior) ${calendarUnit}`,
  `${comparedWith}${calendarUnit} before`,
  `from one ${calendarUnit} to the next`,
].map((source) => new RegExp(`^${source}$`));
const unitsByInitial: Record<string, TimeUnit> = { d: "day", w: "week", m: "month", q: "quarter", y: "year" };
const movingPhrase =
  /^(?:(\S+) (?:- )?(day|week|month|quarter|year)s? (?:moving|rolling|trailing|running)|(?:moving|rolling|trailing) (\S+) (?:- )?(day|week|month|quarter|year)s?)(?: (average|avg|mean|total|sum))?$/;

/** Verbs for an outcome, and the names of the dates that record it. */
const outcomeDateNames: [verb: RegExp, name: RegExp][] = [
  [/^(won|win|wins|lost|lose)$/, /\bclos/],
  [/^(approved?|reject(ed)?|declined?|denied|deny)$/, /\bdeci[sd]/],
  [/^collect(ed)?$/, /\b(paid|payment)\b/],
];

/** The date columns that a verb of the question names: "terminated in 2025" never tests the hire date. */
function listVerbDates({ catalog, tokens }: LinkContext, schemaLinks: Link[]): CatalogColumn[] {
  const named = schemaLinks
    .flatMap(({ terms }) => terms)
    .flatMap((term) => (term.kind === "column" && term.verb ? catalog.getColumn(term.ref) : []));
  const outcomeDates = outcomeDateNames.flatMap(([verb, name]) =>
    tokens.some(({ folded }) => verb.test(folded)) ? catalog.columns.filter(({ words }) => name.test(words)) : [],
  );
  // An adoption fee is dated by the adoption date.
  const amountDates = schemaLinks.flatMap(({ terms: [term], exact }) => {
    const event =
      exact &&
      term?.kind === "column" &&
      catalog.isQuantity(term.ref) &&
      /^(\w+) /.exec(catalog.getColumn(term.ref).words)?.[1];
    return event && named.length === 0 ? catalog.findColumnsByWords(`${event} date`) : [];
  });
  // "Installs" are dated by the install date, though the word also names their table.
  const eventDates = schemaLinks.flatMap(({ from, to, terms: [term] }) =>
    term?.kind === "table" && term.plural && named.length === 0
      ? findEventDates(joinTokens(tokens.slice(from, to)), catalog).filter(({ ref }) => ref.table === term.ref.table)
      : [],
  );
  return [...named, ...outcomeDates, ...amountDates, ...eventDates].filter(({ isTime }) => isTime);
}

/** Gives a change or a running total one link for each date that a verb or an event noun of the question names. */
export function bindSeriesDates(links: Link[], context: LinkContext): Link[] {
  const isSeries = ({ terms: [term] }: Link): boolean => isKind(term, "change", "running");
  const dates = links.some(isSeries) ? [...new Set(listVerbDates(context, links))] : [];
  return links.flatMap((link) =>
    isSeries(link) && dates.length > 0
      ? dates.map(({ ref }) => ({
          ...link,
          terms: link.terms.map((term) =>
            term.kind === "change" || term.kind === "running" ? { ...term, timeColumn: ref } : term,
          ),
        }))
      : link,
  );
}

/** "After 5pm" starts at 17:00, and "before 9am" ends at 08:59. */
function parseHourTest(phrase: string): Test | undefined {
  const [, side, hour, half] = /^(after|before) (1[0-2]|[1-9]) ?([ap])m$/.exec(phrase) ?? [];
  if (!side) return undefined;
  return {
    type: "compare",
    comparison: side === "after" ? ">=" : "<",
    value: (Number(hour) % 12) + (half === "p" ? 12 : 0),
  };
}

/** Terms for growth, moving averages and intervals, which need no date column yet. */
function linkAnalysis(phrase: string, { tokens }: LinkContext, from: number): Term[] | undefined {
  const unit = changePhrases.map((pattern) => pattern.exec(phrase)?.groups?.unit).find(Boolean);
  if (unit) return [{ kind: "change", unit: unitsByInitial[unit] ?? (unit as TimeUnit) }];
  const moving = movingPhrase.exec(phrase);
  const periodCount = moving && readNumber(tokens.slice(from + (moving[1] ? 0 : 1)).slice(0, 1))?.value;
  if (moving && periodCount && Number.isInteger(periodCount) && periodCount > 0)
    return [
      {
        kind: "running",
        aggregate: /total|sum/.test(moving[5] ?? "") ? "sum" : "avg",
        periodCount,
        unit: (moving[2] ?? moving[4]) as TimeUnit,
      },
    ];
  const intervalUnit =
    /^(?:(?:number of |how many |time in )?(day|hour|minute|week|month|year)s|time|how long|duration|gap)$/.exec(
      phrase,
    );
  return intervalUnit ? [{ kind: "interval", unit: (intervalUnit[1] ?? "day") as DurationUnit }] : undefined;
}

/** Links periods, time buckets and time parts to the date columns that they may apply to. Returns `schemaLinks` too. */
export function linkTime(context: LinkContext, schemaLinks: Link[]): Link[] {
  const { tokens, catalog, today } = context;
  const verbDates = listVerbDates(context, schemaLinks);
  const listDates = (isEligible = ({ isTime }: CatalogColumn): boolean => isTime): CatalogColumn[] =>
    catalog.tables.flatMap((table) => {
      const named = table.columns.filter((column) => verbDates.includes(column) && isEligible(column));
      return named.length > 0 ? named : catalog.listMainDates(table, isEligible);
    });
  const dates = listDates();
  const latestStart = findLatestStart(tokens, findLastDay(catalog, dates, today));
  const links: Link[] = [];
  for (const { from, to, span } of listSpans(tokens, 6)) {
    const phrase = joinTokens(span);
    const before = tokens[from - 1]?.folded ?? "";
    const addLink = (terms: Term[], cost: number, spelling?: string): number =>
      links.push({ from, to, terms, cost, spelling });

    const period = span.length === 1 ? readPeriod(tokens.slice(from), today, latestStart) : undefined;
    if (period) {
      const term: Term = { kind: "period", period: period.value };
      const link = { from, to: from + period.length, terms: [term], cost: 0.3 };
      const text = context.question.slice(span[0]?.start, tokens[link.to - 1]?.end);
      links.push(
        link,
        ...listDates((date) => canStorePeriod(date, period.value)).map((date) => ({
          ...link,
          terms: [{ ...term, ref: { ...date.ref, guessed: true } }],
          cost: 0.7,
          spelling: `${date.words} ${text}`,
        })),
      );
    }
    const analysis = linkAnalysis(phrase, context, from);
    // "3 month moving" must take its "average" with it.
    const isIncomplete =
      analysis?.[0]?.kind === "running" && /^(average|avg|mean|total|sum)$/.test(tokens[to]?.folded ?? "");
    if (analysis && !isIncomplete) addLink(analysis, analysis[0]?.kind === "interval" ? 0.3 : -0.8);

    const noun = /^(day|week|month|quarter|year|decade)s?$/.exec(phrase)?.[1] as TimeUnit | undefined;
    const isGrouped = /^(by|per|each|every)$/.test(before);
    // "The year 2020" says no more than "2020", but "by month last year" does.
    if (
      /^(day|month|quarter|year)( of)?$/.test(phrase) &&
      !isGrouped &&
      !/^(best|worst|busiest|which|what|first|last)$/.test(before) &&
      readPeriod(tokens.slice(to), today)
    )
      addLink([], 0.2);
    if (noun && /^(this|last|past|previous|next)$/.test(before)) continue;
    const adverbUnit = unitAdverbs.get(phrase) ?? (repeatedUnit.exec(phrase)?.[1] as TimeUnit | undefined);
    const part = partPhrases.find(([pattern]) => pattern.test(phrase))?.[1];
    const weekday = weekdayNames.findIndex((name) => new RegExp(`^${name}s?$`, "i").test(phrase)) + 1;
    const weekdays = weekday
      ? [weekday]
      : /^weekends?$/.test(phrase)
        ? [6, 7]
        : /^weekdays?$/.test(phrase)
          ? [1, 2, 3, 4, 5]
          : undefined;
    for (const date of dates) {
      const unit = noun ?? adverbUnit ?? (overTime.test(phrase) ? chooseTimeUnit(date) : undefined);
      const ref = unit && toTimeBucket(date, unit);
      if (ref)
        addLink(
          [noun ? createImpliedColumn(ref) : { kind: "group", ref: { ...ref, guessed: true } }],
          0.35,
          `${unit} of ${date.words}`,
        );
      const hasTimeOfDay = date.samples.length === 0 || date.samples.some((sample) => /\d:\d\d/.test(String(sample)));
      // In a table with one row a day, the days are its rows.
      if (phrase === "days" && catalog.soleTable && date.kind === "date" && !date.repeats && !hasTimeOfDay)
        addLink([{ kind: "table", ref: { table: date.ref.table }, plural: true }], 0.1);
      if (phrase === "when" && from === 0)
        addLink([createImpliedColumn(date.ref), { kind: "link", role: "with" }], -0.5);
      if (date.kind !== "date") continue;

      if (part && (part !== "hour" || (hasTimeOfDay && (phrase !== "hours" || isGrouped))))
        addLink([createImpliedColumn({ ...date.ref, part })], span.length > 1 ? 0 : 0.35, `${phrase} of ${date.words}`);
      const hourTest = hasTimeOfDay && parseHourTest(phrase);
      if (hourTest) addLink([toFilter({ ...date.ref, part: "hour", guessed: true }, hourTest)], 0.3);
      if (weekdays)
        addLink(
          [
            {
              kind: "test",
              ref: { ...date.ref, part: "weekday", guessed: true },
              test: { type: "is", values: weekdays },
            },
          ],
          0.6,
        );
    }
  }
  return [...links, ...preferDateOrStatus(schemaLinks, links.some(isTimeLink), context)];
}

/** With a period or a time bucket, "terminated" is the date. Without one, it is the status of the same name. */
function preferDateOrStatus(links: Link[], isDated: boolean, { catalog }: LinkContext): Link[] {
  const isValue = ({ terms: [term] }: Link): boolean => term?.kind === "test";
  return links.map((link) => {
    const rivals = links.filter((other) => isSameSpan(other, link));
    const isOutranked = isDated
      ? isValue(link) && rivals.some((other) => isVerbDate(other, catalog))
      : isVerbDate(link, catalog) && rivals.some((other) => isValue(other) && other.cost < 1);
    return isOutranked ? { ...link, cost: link.cost + 0.9 } : link;
  });
}
