import type { ChartType } from "@/lib/results/chart/chart-types";
import type {
  Aggregate,
  Change,
  Comparison,
  Condition,
  Filter,
  Formula,
  MeasureUnit,
  Order,
  Period,
  Reference,
  Running,
  Test,
} from "./request";

/** From the weakest to the strongest; consecutive links merge into the strongest. */
export const linkRoles = ["of", "in", "with", "verb", "trade"] as const;

export const secondsPerUnit = {
  millisecond: 0.001,
  second: 1,
  minute: 60,
  hour: 3600,
  day: 86_400,
  week: 604_800,
  month: 2_629_800,
  year: 31_557_600,
};
export type DurationUnit = keyof typeof secondsPerUnit;

type Connective = "ask" | "who" | "and" | "or" | "not" | "to" | "both" | "between" | "copula";
type Marker = Connective | "distinct" | "everything" | "random" | "versus" | "amend";
type Analysis = "rate" | "duplicate" | "correlation" | "new";

/** What a word or phrase stands for, in any language. The grammar combines terms into the last six kinds. */
export type Term =
  | { [Kind in Marker | Analysis]: { kind: Kind } }[Marker | Analysis]
  /** `measure` is what a verb implies with no object: "earned the most" is an amount, and "used the most" a count. */
  | { kind: "link"; role: (typeof linkRoles)[number]; measure?: "amount" | "count" | "quantity" | "duration" }
  /** `mayBeUnit` is for "percent", which is also the unit of a change or a rate. */
  | { kind: "share"; mayBeUnit?: boolean }
  /** `isBasis` is for "based on", which names what another clause uses. */
  | { kind: "by"; isBasis?: boolean }
  /** `isPer` may also mean a ratio. `isAdded` keeps the previous answer's groups. */
  | { kind: "each"; isPer?: boolean; isAdded?: boolean }
  | { kind: "table"; ref: Reference; plural?: boolean; via?: Reference }
  /** `bare` is for a word such as "name", which any table may have; `verb` for one such as "shipped". */
  | {
      kind: "column";
      ref: Reference;
      plural?: boolean;
      bare?: boolean;
      verb?: boolean;
      /** The verb is in the past tense, so a duration after it has elapsed and is no future period. */
      isPast?: boolean;
      /** The column is a key that is named by its rows, as "trips" names trip_id, so it has no order. */
      namesRows?: boolean;
    }
  | { kind: "number"; value: number; unit?: DurationUnit | "percent"; measureUnit?: MeasureUnit; mayBeYear?: boolean }
  /** The unit to show a quantity in: "in miles". */
  | { kind: "unit"; measureUnit: MeasureUnit }
  | { kind: "period"; period: Period; ref?: Reference }
  | { kind: "text"; text: string }
  | { kind: "about"; text: string }
  /** `isOfEvents` is for "how often". */
  | { kind: "count"; isOfEvents?: boolean; question?: boolean; total?: boolean; follows?: boolean }
  | { kind: "aggregate"; aggregate: Aggregate; parameter?: number }
  /** `counts` is for "most" and "fewest"; `later` for words of time and age; `isMagnitude` for ones such as "hottest". */
  | { kind: "extreme"; descending: boolean; counts?: boolean; later?: boolean; isMagnitude?: boolean }
  | { kind: "common"; descending: boolean }
  /** `ofDuration` is true for "longer than", and false for an adjective of another scale, such as "older than". */
  | { kind: "compare"; comparison: Comparison; ofTime?: boolean; ofDuration?: boolean }
  | { kind: "bound"; comparison: Comparison }
  | { kind: "match"; type: "contains" | "starts" | "ends" }
  | { kind: "sort"; descending?: boolean; later?: boolean; counts?: boolean }
  | { kind: "top"; descending?: boolean; limit?: number; offset?: number }
  | { kind: "zeros"; included: boolean }
  | { kind: "chart"; chart: ChartType }
  | { kind: "operator"; operator: Formula["operator"] }
  /** The time between two dates: "days from A to B". */
  | { kind: "interval"; unit: DurationUnit }
  | { kind: "distribution"; binWidth?: number; isCategorical?: boolean }
  /** `isDifference` needs two things to compare. `timeColumn` is the date of an event that the question names. */
  | ({ kind: "change"; isGrowth?: boolean; isDifference?: boolean; timeColumn?: Reference } & Change)
  | ({ kind: "running"; timeColumn?: Reference } & Running)
  | { kind: "rollup"; aggregate: Aggregate }
  /** `isCompared` is for "A versus B", which also groups. */
  | {
      kind: "test";
      test: Test;
      ref?: Reference;
      unit?: DurationUnit | "percent";
      measureUnit?: MeasureUnit;
      mayBeYear?: boolean;
      isCompared?: boolean;
    }
  | { kind: "filter"; filter: Filter; isCompared?: boolean }
  | { kind: "measure"; ref: Reference }
  | { kind: "group"; ref: Reference; isPer?: boolean }
  /** "By x": a ranking or a grouping. */
  | { kind: "key"; ref: Reference }
  /** The highest or lowest of something: its value, or the rows that have it. */
  | ({ kind: "peak" } & Order)
  | { kind: "order"; ref: Reference; descending?: boolean; next?: Reference };

export type TermOf<Kind> = Extract<Term, { kind: Kind }>;

/** Whether a term is of one of `kinds`, where `undefined` stands for either end of the question. */
export function isKind(term: Term | undefined, ...kinds: (Term["kind"] | undefined)[]): boolean {
  return kinds.includes(term?.kind);
}

export function isDuration(term: Term): boolean {
  return term.kind === "number" && term.unit !== undefined && term.unit !== "percent";
}

export function isBelowDay(unit: TermOf<"number">["unit"]): unit is DurationUnit {
  return unit !== undefined && unit !== "percent" && secondsPerUnit[unit] < secondsPerUnit.day;
}

export function isLink(term: Term | undefined, ...roles: TermOf<"link">["role"][]): boolean {
  return term?.kind === "link" && roles.includes(term.role);
}

/** Whether `terms` is the meaning of a filler word, or of a verb that only relates two nouns. */
export function addsNoCondition(terms: Term[]): boolean {
  return terms.length === 0 || isLink(terms[0], "verb", "trade");
}

export function getTermReference(term: Term): Reference | undefined {
  return term.kind === "filter" ? term.filter[0].ref : "ref" in term ? term.ref : undefined;
}

export function createFilter(condition: Condition): Term {
  return { kind: "filter", filter: [condition] };
}

/** A column that the question implies and does not name. */
export function createImpliedColumn(ref: Reference): Term {
  return { kind: "column", ref: { ...ref, guessed: true } };
}
