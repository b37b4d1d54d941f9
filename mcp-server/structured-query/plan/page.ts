import { createLimitError, type Limits } from "@/core/contract/limits";
import type { StructuredQuery } from "@/core/contract/structured-query";

/** The page of results to return. `count` requests the total number of results. */
export interface Pagination {
  limit: number;
  offset: number;
  count: boolean;
}

const defaultLimit = 10;

export function resolvePagination({ response_constraints }: StructuredQuery, limits: Limits): Pagination {
  const { limit = Math.min(defaultLimit, limits.maxRows), offset = 0, count = false } = response_constraints;
  if (limit > limits.maxRows)
    throw createLimitError("response_constraints.limit", limit, "maxRows", limits, "invalid_request");
  return { limit, offset, count };
}
