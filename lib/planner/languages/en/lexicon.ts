import type { Vocabulary } from "../../links/link";
import { isLink, type Term, type TermOf } from "../../terms";

const count: Term = { kind: "count" };
const not: Term = { kind: "not" };
const missing: Term = { kind: "test", test: { type: "missing" } };

/** Verbs that open a request. Elsewhere they are content words: "paid by check", "which show". */
export const commandVerbs =
  `show report check pull view print visualize draw find give get return display tell see fetch
select provide compute calculate retrieve identify recommend suggest search`.split(/\s/);

/** Phrases, separated by commas, and what they stand for. */
const entries: [string, ...Term[]][] = [
  [
    `the, a, an, all, any, some, be, been, being, do, does, did, there, still, right now, at the moment, actually, really, pls, plz, thanks, thank you, u, hey, hi, ok, okay, quick question, wondering, curious, roughly, approximately, anyway, already, all time, of all time, lifetime, to date, in the system, on file, in our system, in the company, company wide, companywide, $, that we have, it take, we manage, we own, we run, we operate, we offer, we carry, we hold, we employ, we record, we use, respectively, anything, result, each one, exactly the, something, in the list, figures, figure, numbers for, stats, summary, report, kindly, got, get, gets, getting, look like, looks like, looking, doing, gone, go, goes, went, us to, table of, me, us, i, we, you, our, my,
    please, can, could, would, will, want, like to, need, know, to know, to see, also, ever, currently, either, it,
    they, them, this, these, those, its, their, his, her, he, she, such, one, ones, corresponding, respective, value,
    values, list of, a list of, in total, in all, overall, altogether, exist, exists, in the database, in the data,
    in the table, in our records, in our record, in the records, all together, manner,
    on record, recorded, yet, so far, listed, stored, results, money, kind of, kinds of, dollars, -, !, :`,
  ],
  ["is, are, was, were, became, become", { kind: "copula" }],
  [
    `${commandVerbs.join(", ")}, pull up, bring up, work out, figure out, find out, list out, print out, how have, how has,
    how did, how is, how are, how does, how do, how was, list, tell me about, look up, plot, chart, graph, ., ?, ;`,
    { kind: "ask" },
  ],
  ["and, but, as well as, along with, together with, &, with their, with its, and also", { kind: "and" }],
  ["or, nor", { kind: "or" }],
  [
    "not, no, none, non, lacking, lack, lacks, apart from, besides, excl, without, except, excluding, exclude, other than, neither, outside, !=, <>",
    not,
  ],
  ["never", not, { kind: "link", role: "with" }],
  ["by, across, in terms of", { kind: "by" }],
  ["according to, based on, going by", { kind: "by", isBasis: true }],
  ["to, through, thru, till", { kind: "to" }],
  [
    `each, each of, every, for different, in different, of different, by different, grouped by, group by, broken down by,
    breakdown by, break down by, broken out by, segmented by, across different, with different, from different`,
    { kind: "each" },
  ],
  ["per", { kind: "each", isPer: true }],
  [
    "split by, split it by, split that by, split this by, also by, and by, then by, break it down by, break that down by",
    { kind: "each", isAdded: true },
  ],
  ["both", { kind: "both" }],

  ["between, in the range, in the range of", { kind: "between" }],
  ["distinct, different, unique, distinctive, possible", { kind: "distinct" }],
  [
    "information, info, details, everything, data, all columns, information about, details about, info about, information regarding",
    { kind: "everything" },
  ],
  ["random, randomly, at random", { kind: "random" }],
  [
    "compare, comparison of, vs, vs ., v, versus, against, compared to, compared with, compare to, compare with, compares to, compares with",
    { kind: "versus" },
  ],
  [
    "just, instead, same for, same but, same thing, do the same, now, what about, how about, same, make it, then",
    { kind: "amend" },
  ],
  ["of, out of", { kind: "link", role: "of" }],
  [
    "make up, makes up, account for, accounts for, take out, taken out, took out, paid out, carried out, sent out",
    { kind: "link", role: "verb" },
  ],
  [
    "in, via, using, throughout, under, across all, from, at, on, for, during, among, amongst, across, within, as, into, inside",
    { kind: "link", role: "in" },
  ],
  [
    "with, resulting in, resulted in, has, have, had, having, that, which, what, whose, whom, who, where, when, whether, if, called, named, titled",
    { kind: "link", role: "with" },
  ],
  ["how many", { kind: "count", question: true }],
  ["how often, how many times", { kind: "count", question: true, isOfEvents: true }],
  ["frequency, number of times", count],
  ["how much", { kind: "aggregate", aggregate: "sum" }],
  ["number, numbers, #, no of, no . of, num, num of, nr of, cnt", count],
  ["count, counts", { kind: "count", follows: true }],
  [
    "percentage, percentages, percent, pct, %, as a percentage, as a percent, as a %, as %",
    { kind: "share", mayBeUnit: true },
  ],
  [
    `share, shares, proportion, fraction, portion, mix, contribution, percent share, percentage share, % share,
    % of total, percent of total, percentage of total, share of total, % of the total,
    percent of the total, percentage of the total, as a percentage of total, as a percent of total, as a % of total, as % of total`,
    { kind: "share" },
  ],
  ["rate, rates, ratio", { kind: "rate" }],
  [
    "distribution, histogram, spread, bands, band, buckets, bucket, bins, brackets, bracket, ranges",
    { kind: "distribution" },
  ],
  ["breakdown, break down, split, groups, group", { kind: "distribution", isCategorical: true }],
  [
    "duplicate, duplicates, duplicated, dupes, dups, repeated, appear more than once, appears more than once",
    { kind: "duplicate" },
  ],
  ["correlation, correlated, correlate, correlates, relationship", { kind: "correlation" }],
  ["new, first time, first - time, newly acquired", { kind: "new" }],
  ["based on their first order, based on first order, by first order, by first purchase, by first order date"],
  ["growth, grow, grew, grown, growing, growth rate", { kind: "change", isGrowth: true }],
  ["change, changed, changes, delta", { kind: "change", showsDifference: true }],
  ["difference", { kind: "change", showsDifference: true, isDifference: true }],
  [
    `increase, increased, decrease, decreased, percent change, percentage change, % change, pct change, % growth,
    pct growth, percent growth, percentage growth, % increase, pct increase, percent increase, percentage increase,
    by what percent, by what percentage, by what pct, by what %, by how much`,
    { kind: "change" },
  ],
  [
    "running total, running sum, running, cumulative, cumulative total, cumulative sum, accumulated, cumulatively",
    { kind: "running", aggregate: "sum" },
  ],
  ["running count", { kind: "running", aggregate: "sum" }, count],
  [
    `gap, how much higher, how much lower, how much bigger, how much larger, how much smaller`,
    { kind: "change", isDifference: true },
  ],
  ["how much more, how much less", { kind: "change", isDifference: true }, { kind: "aggregate", aggregate: "sum" }],
  [
    "how many more, how many fewer, how many less",
    { kind: "change", isDifference: true },
    { kind: "count", question: true },
  ],
  ["times, x, *, ×, multiplied by", { kind: "operator", operator: "*" }],
  ["divided by, /, ÷", { kind: "operator", operator: "/" }],
  ["plus, +", { kind: "operator", operator: "+" }],
  ["minus, -, less, net of", { kind: "operator", operator: "-" }],
  [
    "as a percentage of, as a percent of, as a % of, as % of, as percent of, as pct of, as a share of",
    { kind: "operator", operator: "percent" },
  ],
  ["true, yes", { kind: "test", test: { type: "is", values: [true] } }],
  ["false", { kind: "test", test: { type: "is", values: [false] } }],
  ["negative", { kind: "test", test: { type: "compare", comparison: "<", value: 0 } }],
  ["positive", { kind: "test", test: { type: "compare", comparison: ">", value: 0 } }],
  ["median", { kind: "aggregate", aggregate: "median" }],
  ["standard deviation, std dev, stddev, stdev, std", { kind: "aggregate", aggregate: "stddev" }],
  ["variance", { kind: "aggregate", aggregate: "variance" }],
  [
    "total, totals, sum, combined, summed, add up, sum up, grand total, sum total, aggregate",
    { kind: "aggregate", aggregate: "sum" },
  ],
  ["average, avg, mean, typical, on average, averages", { kind: "aggregate", aggregate: "avg" }],
  [
    "highest, highly, largest, biggest, greatest, maximum, max, maximal, best, peak, best performing, top performing, strongest",
    { kind: "extreme", descending: true },
  ],
  ["lowest, smallest, minimum, min, minimal, worst, worst performing, weakest", { kind: "extreme", descending: false }],
  ["most", { kind: "extreme", descending: true, counts: true }],
  ["least, fewest", { kind: "extreme", descending: false, counts: true }],
  [
    "most common, most popular, most frequent, most frequently, most commonly, most often, most used, most prolific, most times, most number of times, greatest number of times",
    { kind: "common", descending: true },
  ],
  [
    "least common, least popular, least frequent, least frequently, least commonly, least often, least used, rarest",
    { kind: "common", descending: false },
  ],
  [
    "more than, greater than, greater, more then, over, above, exceeding, exceeds, exceed, >",
    { kind: "compare", comparison: ">" },
  ],
  ["less than, less then, fewer than, under, below, <", { kind: "compare", comparison: "<" }],
  [
    "at least, no less than, minimum of, greater than or equal to, more than or equal to, >=",
    { kind: "compare", comparison: ">=" },
  ],
  [
    "at most, no more than, within, up to, less than or equal to, smaller than or equal to, <=",
    { kind: "compare", comparison: "<=" },
  ],
  ["after", { kind: "compare", comparison: ">", ofTime: true }],
  ["before, prior to", { kind: "compare", comparison: "<", ofTime: true }],
  ["since, on or after, in or after", { kind: "compare", comparison: ">=", ofTime: true }],
  ["until, up to, as of, on or before, in or before", { kind: "compare", comparison: "<=", ofTime: true }],
  ["equal to, equals, equal, exactly, only, =", { kind: "compare", comparison: "=" }],
  [
    "or more, or higher, or greater, or above, or later, or after, and above, and up, onward, onwards, +",
    { kind: "bound", comparison: ">=" },
  ],
  ["or less, or fewer, or lower, or below, or earlier, or before, and below", { kind: "bound", comparison: "<=" }],
  ["multiple, several", { kind: "compare", comparison: ">" }, { kind: "number", value: 1 }],
  ["contain, contains, contained, containing, include, includes, including", { kind: "match", type: "contains" }],
  [
    "start with, starts with, starting with, begin with, begins with, beginning with",
    { kind: "match", type: "starts" },
  ],
  ["end with, ends with, ending with, ending in, ends in, end in", { kind: "match", type: "ends" }],
  [
    "missing, null, nulls, blanks, missing values, null values, blank values, empty values, not set, not filled in, left blank, left empty, empty, blank, unknown",
    missing,
  ],
  [
    "sort, sorted, in order of, in the order of, arrange, ranking, order, ordered, ordering, rank, ranked, arranged, alphabetical, alphabetically, alphabetic, lexicographic, lexicographical, lexicographically",
    { kind: "sort" },
  ],
  [
    `ascending, increasing, asc, low to high, lowest to highest, smallest to largest, least to greatest, least to most,
    the lowest to the highest, lowest first, smallest first, fewest first, a to z, a - z`,
    { kind: "sort", descending: false },
  ],
  [
    `descending, decreasing, desc, reverse, reversed, high to low, highest to lowest, largest to smallest,
    the highest to the lowest, greatest to least, most to least, highest first, largest first, most first, z to a, z - a`,
    { kind: "sort", descending: true },
  ],
  ["top, leading", { kind: "top", descending: true }],
  ["bottom", { kind: "top", descending: false }],
  ["counting those with none", { kind: "zeros", included: true }],
  ["leaving out those with none", { kind: "zeros", included: false }],
  ["column chart", { kind: "chart", chart: "bar" }],
  ["pivot table, as a pivot", { kind: "chart", chart: "pivot" }],
  ["heatmap, heat map", { kind: "chart", chart: "heatmap" }],
  ["as a table", { kind: "chart", chart: "none" }],
];

for (const chart of ["bar", "horizontal_bar", "line", "area", "pie", "scatter", "histogram"] as const) {
  const name = chart.replace("_", " ");
  entries.push([`${name} chart, ${name} graph, ${name} plot, as a ${name}`, { kind: "chart", chart }]);
}

/** Verbs that only say that two things are related, which the join between them accounts for. */
const relationVerbs = `produce produced locate located base based belong belonging associated related involved involve
using live living lived work working worked own owned write wrote written receive received hold held come coming came
playing offer offered provide provided assigned given got placed created taken teach taught participate
participated enrolled registered hosted host serve served managed operated feature featuring featured starring starred
shared act acted linked found contain containing include correspond submitted file filed released published stay staying
issued supplied situated teaching studying processed serving holding place operate support supported sing sang sung run
ran build built perform performed conduct conducted speak spoken possess possessed require required included achieve
achieved log logged manage send sent making going running treat treated carry carried cover covered awarded conferred
obtained obtain put complete completed attending affiliated employed employ listed allocated represent represented reside
residing stocked done driven drove flown operating stayed study studied join hosting offering owning involving having
signed added posted entered fly flew oversee oversaw overseen drive drove scored`;

/** Each list of verbs, with what "the most" measures after one of them. */
const verbLists: [verbs: string, role: TermOf<"link">["role"], measure?: TermOf<"link">["measure"]][] = [
  [relationVerbs, "verb"],
  [
    `use used play played appear appeared attend attended handle handled happen happened occur occurred book booked visit
    visited see saw seen choose chose chosen selected`,
    "verb",
    "count",
  ],
  [
    `make made bring brought generate generated earn earned give gave raise raised charged spend spent pay paid collect
    collected donate donated contribute contributed`,
    "verb",
    "amount",
  ],
  ["take took taking lasted lasting", "verb", "duration"],
  ["buy order bought purchase purchased ordered", "trade"],
  ["rent rented borrow borrowed", "trade", "count"],
  ["sell sold", "trade", "quantity"],
];
for (const [verbs, role, measure] of verbLists) {
  const forms = verbs.split(/\s+/).flatMap((verb) => (/\w{3}ing$|[^e]ed$/.test(verb) ? verb : [verb, `${verb}s`]));
  entries.push([forms.join(", "), { kind: "link", role, measure }]);
}

/** Every meaning of each phrase. A meaning is a list of terms, which is empty for a word that adds nothing. */
export const lexicon = new Map<string, Term[][]>([[",", [[{ kind: "and" }]]]]);
for (const [phrases, ...terms] of entries) {
  for (const phrase of phrases.split(/,\s*/).filter(Boolean)) {
    lexicon.set(phrase, [...(lexicon.get(phrase) ?? []), terms]);
  }
}

/** The words that introduce text to search for. */
export const searchCues = "about,mention,mentions,mentioning,mentioned,regarding,concerning,like,similar to".split(",");

/** Every word of a phrase of the grammar. */
export const grammarWords = new Set([...lexicon.keys(), ...searchCues].flatMap((phrase) => phrase.split(" ")));

export const vocabulary: Vocabulary = {
  isKeyword: (phrase) => lexicon.has(phrase),
  isVerb: (phrase) => isVerb(phrase) || commandVerbs.includes(phrase),
  getWordForm: (phrase, previousWord = "") => ({
    plural: /([^su]s|\bpeople|\bchildren|men|\bstaff)$/.test(phrase),
    isPast: /^(\w+[^e]ed|paid|sold|sent)$/.test(phrase),
    verb:
      (/^(we|i|they|you)$/.test(previousWord) && !phrase.includes(" ")) ||
      /^(\w+[^e]ed|left|quit|sold|paid|spent|sent|born|close|hire|ship|join|resolve|expire|expires|expiring|renewing|closing|due|signed up)$/.test(
        phrase,
      ),
  }),
};

export function isVerb(word: string): boolean {
  return lexicon.get(word)?.some(([term]) => isLink(term, "verb", "trade")) ?? false;
}
