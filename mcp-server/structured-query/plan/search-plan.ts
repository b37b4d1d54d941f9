import { getTableId } from "@/core/contract/schema";
import { createCall, createColumn } from "@/core/sql/expressions";
import type { SelectQuery } from "@/core/sql/select-query";
import type { DatabaseLocation } from "../../connectors/connection";
import type { SearchTarget } from "../../search/target";
import type { SearchableSource } from "./choose-sources";
import type { JoinedRows } from "./joined-rows";
import { hitPosition, type Statement } from "./statement";

interface MatchStatement {
  statement: Statement;
  /** Each matching doc is exactly one result, so the total needs no SQL. */
  isOneResultPerMatch: boolean;
  /** The filtered table, if the statement's filters are on this table alone. */
  filter?: JoinedRows["clauses"];
}

/** A statement over the rows of a table that match a search. */
export interface TableSearchPlan extends MatchStatement {
  target: SearchTarget;
  location: DatabaseLocation;
  weights: number[];
  /** Selects a hit's position and its searched texts. */
  textQuery: SelectQuery;
  columnTypes: Record<string, string>;
}

export function createSearchPlan(
  { target, location, profile }: SearchableSource,
  weights: number[],
  statement: MatchStatement,
): TableSearchPlan {
  const alias = "searched";
  const texts = target.table.fields
    .filter((_, position) => weights[position] !== 0)
    .map((name) => createCall("toText", [createColumn(name, alias)]));
  const textQuery: SelectQuery = {
    select: [hitPosition, ...texts].map((expression) => ({ expression })),
    from: { type: "table", table: getTableId(profile), alias },
  };
  const castColumns = profile.columns.filter(({ nativeType }) => nativeType && nativeType !== "text");
  const columnTypes = Object.fromEntries(castColumns.map(({ name, type }) => [name, type]));
  return { ...statement, target, location, weights, textQuery, columnTypes };
}
