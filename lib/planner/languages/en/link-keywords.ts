import { joinTokens, type Link, type LinkContext, listSpans, type Token } from "../../links/link";
import { addsNoCondition, type DurationUnit, type Term } from "../../terms";
import { commandVerbs, isVerb, lexicon, searchCues } from "./lexicon";
import { readCurrencyPrefix } from "./link-units";
import { ordinalWords, readNumber } from "./numbers";
import { readPeriod } from "./periods";
import { tokenize } from "./tokens";

const textNoun = /^(word|letter|string|substring|character|phrase|term|text)s?$/;
const matchVerb = /\b(contain\w*|includ\w+|(start|begin|end)\w* with)$/;
/** Measures of which the best value is the lowest. */
const lowerIsBetter =
  /defect|downtime|delay|wait|error|complaint|churn|cost per|\blate\b|(refund|return|cancel\w*|damage|show) rate|(response|resolution|delivery|lead) time/i;
const formulaOperator = /[*/×+]| (-|x|minus|times|plus|divided by) /;
const stateVerb = /^(were|was|been|got) (paid|completed|processed|collected)$/;
const openingSuperlative = /^((what|is|was|show|me|the|our) )*(largest|biggest|highest|smallest|lowest)$/;
const timeNoun = /^(date|hour|day|week|month|quarter|year)s?$/;
const clauseWord = /^(by|per|with|where)$/;
const comparatives = { ">": /^(more|higher|greater|larger|bigger)$/, "<": /^(less|fewer|lower|smaller)$/ };

/** Keywords that are also nouns. Where one is counted, it is a content word, which the schema must account for. */
const nounKeyword =
  /^(breakdown|split|group|band|bucket|bin|bracket|range|change|increase|gap|report|chart|graph|plot|list|figure|stat|summary|result|ranking|share|rate)s?$/;
/** Where a phrase, marked by brackets among its neighbours, does not have its meaning in the lexicon. */
const exclusionPatterns = [
  /(than|least|most|only|exactly|with|has|have) \[one\]/,
  /\[(or|and) \w+\] \$?\d/,
  /(?<!\b(in|and|reversed?|asc|desc)|,|scending|creasing|ic|ical) \[order\] (?!(by|of|the|all|them|it)$)/,
  /\[report\] to|^(difference|change|growth|increase|decrease) \[in total\]|^(we|you|they) \[grow\]/,
  // "With only paid orders" and "with all orders paid" are about every related row.
  /^(with|has|have|had) \[all\]|\[only\] (?!(\d.*|one|once|two|twice|three|a|)$)/,
  /^ \[(who|when|only)\]/,
  /\[we use\] (?!\??$)/,
  /^(?!what|which|the|our|my|biggest|largest|highest|to)\S+ \[(increase|decrease)\]|\d \[(%|percent|pct)\]/,
];

const commandContext =
  /^([^\p{L}\d]*|and|also|then|please|pls|plz|kindly|just|only|now|to|you|u|i|me|us|can|ok|hey|hi)$/u;

/** Whether a phrase of the lexicon can mean `term` between the words `before` and `after`. */
function fitsContext(term: Term | undefined, [before, phrase, after]: [string, string, string]): boolean {
  if (phrase === "under" && term?.kind === "link") return !/\d/.test(after);
  if (term?.kind === "ask" && commandVerbs.includes(phrase)) return commandContext.test(before);
  if (phrase === "same") return !/^(the|a)$/.test(before) || /^(for|but|thing|by|)$/.test(after);
  if (phrase !== "ordered") return true;
  return term?.kind === "sort" ? !/^(who|that|have|has|not|never)$/.test(before) : before !== ",";
}

function readUnit(word: string): DurationUnit | "percent" | undefined {
  if (/^(%|percent|pct)$/.test(word)) return "percent";
  const stem = /^(sec|min|h|day|week|month|y)(?:ond|ute|our|r|ear)?s?$/.exec(word)?.[1];
  return stem
    ? (["second", "minute", "hour", "day", "week", "month", "year"] as const).find((unit) => unit.startsWith(stem))
    : undefined;
}

/** Links the words of the grammar, numbers, and text that is to be looked for. */
export function linkKeywords(context: LinkContext): Link[] {
  const { tokens, question } = context;
  // "US" and the grade "A" are not "us" and "a", unless the whole question is in capitals.
  const isCode = (token: Token): boolean =>
    token.proper && /^(?!I$)[A-Z]{1,2}$/.test(token.text) && /[a-z]/.test(question);
  const links = linkSplitComparisons(tokens);
  for (const { from, to, span } of listSpans(tokens, 5)) {
    const [before, phrase, after] = [tokens[from - 1]?.folded ?? "", joinTokens(span), tokens[to]?.folded ?? ""];
    const addLink = (terms: Term[], cost = 0): number => links.push({ from, to, terms, cost });
    const number = readNumber(tokens.slice(from, from + 4));
    // "More than once" counts events, and compares no column with 1.
    // "Single" is a number only in "a single".
    if (number?.length === span.length && !/^(once|twice)$/.test(phrase) && (phrase !== "single" || before === "a"))
      addLink([
        {
          kind: "number",
          value: number.value,
          measureUnit: readCurrencyPrefix(span[0]),
          mayBeYear: /^(19|20)\d\d$/.test(phrase),
        },
      ]);
    // Beside a number, "$" and "dollars" are its currency and no filler.
    const isBesideNumber = [from - 1, to].some((index) => index >= 0 && readNumber(tokens.slice(index, index + 1)));
    if (/^(\$|dollars)$/.test(phrase) && isBesideNumber) continue;
    // "The largest single payment" is the largest payment. After another noun, "single" would rule out that noun's total.
    if (phrase === "single" && openingSuperlative.test(joinTokens(tokens.slice(0, from))) && !timeNoun.test(after))
      addLink([], 0.5);
    const unit = number?.length === span.length - 1 ? readUnit(span.at(-1)?.folded ?? "") : undefined;
    if (number && unit) addLink([{ kind: "number", value: number.value, unit }], unit === "percent" ? -0.5 : 0.3);
    const singleUnit =
      /^an? \w+$/.test(phrase) && /^(than|over|under|within)$/.test(before)
        ? readUnit(span[1]?.folded ?? "")
        : undefined;
    if (singleUnit) addLink([{ kind: "number", value: 1, unit: singleUnit }]);
    const offset = /^\d+(nd|rd|th)$/.test(phrase) ? Number.parseInt(phrase, 10) - 1 : ordinalWords.indexOf(phrase);
    if (offset > 0 && offset < ordinalWords.length && /^(\w+est|most|least|worst)$/.test(after))
      addLink([{ kind: "top", limit: 1, offset }]);
    const percentile = /^(?:(\d\d?)(?:st|nd|rd|th)? (?:percentile|pctl)|p(\d\d))$/.exec(phrase);
    if (percentile)
      addLink(
        [{ kind: "aggregate", aggregate: "percentile", parameter: Number(percentile[1] ?? percentile[2]) / 100 }],
        -0.5,
      );
    const width =
      /^(?:(?:in|into|with) )?(?:(?:bins?|buckets?|bands?|ranges?|steps?) of (\S+)|(\S+) (?:year )?(?:bins|buckets|bands))$/.exec(
        phrase,
      );
    const binWidth = width && readNumber(tokenize(width[1] ?? width[2] ?? ""))?.value;
    if (binWidth && binWidth > 0) addLink([{ kind: "distribution", binWidth }], -0.5);
    // The tokenizer drops parentheses, so a formula that has them would be evaluated in the wrong order.
    if (
      lexicon.get(phrase)?.[0]?.[0]?.kind === "operator" &&
      /\)\s*([*/x×]|times|div)|([*/x×-]|times|by|minus)\s*\(/.test(question)
    )
      continue;
    if (span.length === 1) links.push(...linkText(tokens, from));
    if (span.some((token) => token.quoted || isCode(token))) continue;
    // In "the dates, places and names", no word is a verb, and "phone number" counts nothing.
    if (
      isVerb(phrase) &&
      (before === "the" ||
        (after === "of" && !/(ed|ing)$|^(made|order)$/.test(phrase)) ||
        (after === "," && !/(ed|ing)$/.test(phrase)))
    )
      continue;
    if (
      isVerb(phrase) &&
      /^(\d+|top|many|each|per|by|of|all|our|new|total|average|avg|median|highest|lowest|monthly|yearly|)$/.test(
        before,
      ) &&
      !/ed$|^(sold|made|held)$/.test(phrase) &&
      !(before === "" && /^(give|see|provide|order|using)$/.test(phrase))
    )
      continue;
    // A verb of money names an amount, unless "how much" does.
    if (
      /^(spen[dt]|earn(ed)?|raised?|charged|pay|paid)s?$/.test(phrase) &&
      !/\bhow much\b/i.test(question) &&
      (!/^(by|with|using|in|for|on|at|the)$/.test(after) ||
        /^(total|average)$/.test(before) ||
        (phrase === "spend" && !/^(we|i|you|they|to)$/.test(before)))
    )
      continue;
    // In "who spent the most" and "how much did Ada pay", the verb may name a column by a costly synonym.
    if (/^(spen[dt]|pay|paid)$/.test(phrase) && /^(the (most|least)\b|\??$)/.test(joinTokens(tokens.slice(to)))) {
      addLink([{ kind: "link", role: "verb" }], 0.4);
      continue;
    }
    // "Were paid in 2025" needs the date of that event, and no other.
    const isDated = [to, to + 1].some(
      (index) =>
        index < tokens.length &&
        stateVerb.test(`${before} ${phrase}`) &&
        readPeriod(tokens.slice(index), context.today),
    );
    if (isDated) continue;
    if (/^(best|worst)$/.test(phrase) && lowerIsBetter.test(question)) {
      addLink([{ kind: "extreme", descending: phrase === "worst" }]);
      continue;
    }
    if (phrase === "on" && /^\W*$/.test(after) && /\bfrom\b.*\d/i.test(question)) {
      addLink([{ kind: "bound", comparison: ">=" }]);
      continue;
    }
    if (phrase === "over the" && /^(last|past|previous|next)$/.test(after))
      addLink([{ kind: "link", role: "in" }], -0.3);
    if (/^(respectively|separately)$/.test(phrase)) addLink([{ kind: "versus" }], -0.5);
    // "All regions but East".
    if (
      phrase === "but" &&
      !/^(not|no|never)$/.test(after) &&
      /\b(all|every\w*|any\w*)( \w+){0,2}$/.test(joinTokens(tokens.slice(0, from)))
    ) {
      addLink([{ kind: "not" }]);
      continue;
    }
    const isCounted = /\b(many|(number|count|#) of)$/.test(joinTokens(tokens.slice(0, from))) || after === "count";
    if (isCounted && nounKeyword.test(phrase)) continue;
    // In "by report month", the word selects the date column, so it is no filler.
    const isModifier = nounKeyword.test(phrase) || (/^(by|per|each)$/.test(before) && isVerb(phrase));
    if (isModifier && timeNoun.test(after) && lexicon.get(phrase)?.some(addsNoCondition)) continue;
    const followsNoun = /^numbers?$/.test(phrase) && before !== "" && !lexicon.has(before);
    if (followsNoun && after !== "of") continue;
    const isLikelyName = followsNoun || (span[0]?.proper && phrase.length > 4);
    if (!exclusionPatterns.some((pattern) => pattern.test(`${before} [${phrase}] ${after}`)))
      for (const terms of lexicon.get(phrase)?.filter(([term]) => fitsContext(term, [before, phrase, after])) ?? [])
        addLink(terms, getPhraseCost(terms, span.length) + (isLikelyName ? 1 : 0));
    // In "profit (sales minus cost)", the formula defines the name.
    const definition = /^\s*\(([^)]*)\)/.exec(question.slice(span.at(-1)?.end))?.[1] ?? "";
    const isName =
      span.length <= 2 && !span.some(({ folded }) => lexicon.has(folded)) && !/^(by|per|each)$/.test(before);
    if (isName && formulaOperator.test(definition)) addLink([], 0.3);
    if (from === 0 && phrase === "who") addLink([{ kind: "who" }]);
    if (phrase === "only" && !/^(with|has|have|had)$/.test(before)) addLink([{ kind: "amend" }]);
    // The first 5 orders are the earliest, if they have a date. The first 5 rows are any.
    if (phrase === "first" && readNumber(tokens.slice(to)))
      addLink([{ kind: "top" }], /^(row|record)s$/.test(tokens[to + 1]?.folded ?? "") ? 0 : 1.3);
    if (searchCues.includes(phrase) && !/^(information|info|details|what|how|would|d|i)$/.test(before))
      links.push(...linkSearchText(context, from, to));
  }
  return links;
}

/** "More comments than shares" is "comments over shares". */
function linkSplitComparisons(tokens: Token[]): Link[] {
  return tokens.flatMap(({ folded }, index): Link[] => {
    const comparison = ([">", "<"] as const).find((operator) => comparatives[operator].test(folded));
    const thanIndex = index + 1 + tokens.slice(index + 1).findIndex((token) => token.folded === "than");
    if (!comparison || thanIndex <= index + 1) return [];
    // "How much more … than" asks for the difference.
    if (tokens[index - 2]?.folded === "how")
      return [{ from: thanIndex, to: thanIndex + 1, terms: [{ kind: "versus" }], cost: 0 }];
    return [
      { from: index, to: index + 1, terms: [], cost: 0 },
      { from: thanIndex, to: thanIndex + 1, terms: [{ kind: "compare", comparison }], cost: 0 },
    ];
  });
}

/** A phrase beats its words taken one by one, and a "line chart" is never about a table of lines. */
function getPhraseCost([term]: Term[], length: number): number {
  return term?.kind === "chart" ? -2 : term?.kind === "operator" && length > 1 ? -1 : length > 1 ? -0.3 : 0;
}

/** Text is in quotes, or comes after "the word" or "contains", or between "with" and "in the". */
function linkText(tokens: Token[], at: number): Link[] {
  const { text, folded, quoted, proper } = tokens[at] as Token;
  const before = joinTokens(tokens.slice(Math.max(0, at - 2), at));
  const link = (from: number, cost: number): Link[] => [{ from, to: at + 1, terms: [{ kind: "text", text }], cost }];
  if (textNoun.test(tokens[at - 1]?.folded ?? "")) {
    const match: Term = { kind: "match", type: "contains" };
    const terms: Term[] = [match, { kind: "text", text }];
    return [...link(at - 1, -0.5), ...(quoted || proper ? [{ from: at - 1, to: at + 1, terms, cost: -0.25 }] : [])];
  }
  if (quoted) return link(at, matchVerb.test(before) ? 0 : 1);
  const placed = /\bwith$/.test(before) && /^in (the|their|its)$/.test(joinTokens(tokens.slice(at + 1, at + 3)));
  return (matchVerb.test(before) || placed) && (proper || !lexicon.has(folded)) ? link(at, 1) : [];
}

/** The words after "about" run to the end, or up to a date or a column: "about printers last week", "by severity". */
function linkSearchText(context: LinkContext, from: number, start: number): Link[] {
  const { tokens, catalog, today } = context;
  if (tokens[start]?.quoted) return createSearchLink(context, { from, start, end: start + 1 }, 0.6);
  const dated = tokens.findIndex((_, index) => index > start && readPeriod(tokens.slice(index), today));
  const end = dated < 0 ? tokens.length : dated;
  const isColumn = ({ folded }: Token): boolean => catalog.findColumnsByWords(folded).length > 0;
  const clause = tokens.findIndex(
    ({ folded }, index) =>
      index > start && index < end && clauseWord.test(folded) && tokens.slice(index + 1, index + 3).some(isColumn),
  );
  if (clause < 0) return createSearchLink(context, { from, start, end }, 0.6);
  // "About problems with status pages" only looks like a condition.
  return [
    ...createSearchLink(context, { from, start, end: clause }, 0.6),
    ...createSearchLink(context, { from, start, end }, 2),
  ];
}

function createSearchLink(
  { tokens, question }: LinkContext,
  { from, start, end }: Record<"from" | "start" | "end", number>,
  cost: number,
): Link[] {
  let to = end;
  // The signs of "C++" and "C#" are part of the name.
  const isGrammar = (word = ""): boolean => lexicon.has(word) && !/^[+#]$/.test(word);
  while (to > start + 1 && isGrammar(tokens[to - 1]?.folded)) to--;
  const [first, last] = [tokens[start], tokens[to - 1]];
  if (!first || !last) return [];
  const text = first.quoted ? first.text : question.slice(first.start, last.end);
  return [{ from, to, terms: [{ kind: "about", text }], cost }];
}
