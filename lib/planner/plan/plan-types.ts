import type { JoinStep } from "@/core/semantic/join-graph";
import type { Filter, Order, QueryRequest, Reference } from "../request";
import type { ResultShape } from "./grouping";

/** A test of whether a row has related rows. Unlike a join, it never repeats the row. */
export interface RelatedTest {
  steps: JoinStep[];
  where: Filter[];
  negated: boolean;
  /** Instead of `steps`: the related rows are those of the same table with an equal value in this column. */
  sharedValue?: Reference;
  /** `sharedValue` identifies an order, and the related rows are its line items. `where` may test their totals. */
  selectsDocuments?: boolean;
}

export interface QueryPlan
  extends ResultShape,
    Pick<QueryRequest, "partition" | "change" | "running" | "rollup" | "firstEvent"> {
  /** The conditions that the numerator of a percentage passes. */
  shareTests?: Pick<QueryPlan, "where" | "related">;
  joins: JoinStep[];
  /** The joins that only add a column, and so must not drop the rows that lack it. */
  optional: JoinStep[];
  where: Filter[];
  related: RelatedTest[];
  order?: Order;
  limit?: number;
  distinct?: boolean;
  random?: boolean;
  share?: boolean;
  /**
   * Set if the answer depends on the rows of `table` that have nothing to aggregate. They are included if `measureTests`
   * is set: those of `where` and `related` that restrict the aggregates and not the groups.
   */
  emptyGroups?: { table: string; measureTests?: Pick<QueryPlan, "where" | "related"> };
  /** The joins repeat the root's rows, so a count must be of distinct ones. */
  repeats?: boolean;
  /** The match cost of the joins. */
  cost: number;
}
