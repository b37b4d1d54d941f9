import type { QueryRequest, Reference } from "../request";
import type { TermOf } from "../terms";

/** A request as the words give it, with the parts whose meaning depends on the whole question. */
export interface RequestDraft extends QueryRequest {
  /** Each "by x": a ranking, a sort or a grouping. */
  keys: Reference[];
  top?: TermOf<"top">;
  sort?: TermOf<"sort">;
  common?: TermOf<"common">;
  /** The order comes from a superlative. */
  peak?: "one" | "several";
  /** It opens with "only", "what about" or the like, so it amends the last question. */
  amends?: boolean;
  /** It says "split by", so its groups are added to those of the last question. */
  addsGroups?: boolean;
  who?: boolean;
  /** It is only "How many?". */
  counts?: boolean;
  /** The subject, or else the first output, is in the plural. */
  plural?: boolean;
  isDirectionImplied?: boolean;
  /** The columns and tables named in the part that a percentage measures: "refunded" in "what share of orders were refunded". */
  shareFocus?: Reference[];
  /** It asks for "new" rows. */
  isNew?: boolean;
  /** A verb, such as "spent", names an amount of money. */
  hasAmountVerb?: boolean;
  /** The group that "per" introduces, and the aggregate to take across it. */
  perGroup?: Reference;
  rollupAggregate?: TermOf<"rollup">["aggregate"];
  /** The date of an event that the question names, for a series with no time bucket: "installs" in "YoY installs". */
  timeColumn?: Reference;
  /** The aggregate that replaces that of the last question: "average instead". */
  amendedAggregate?: TermOf<"aggregate">;
  /** The match cost of attaching each column to its table. */
  attachmentCost: number;
}

export function toRequest(draft: RequestDraft): QueryRequest {
  const { keys, top, sort, common, peak, amends, addsGroups, who, counts, plural, isDirectionImplied, ...rest } = draft;
  const { shareFocus, isNew, hasAmountVerb, perGroup, rollupAggregate, timeColumn, ...remaining } = rest;
  const { amendedAggregate, attachmentCost, ...request } = remaining;
  return request;
}
