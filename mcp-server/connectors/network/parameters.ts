import { AskliteError } from "@/core/contract/errors";
import type { SqlValue } from "@/core/sql/select-query";
import type { CompiledQuery } from "../connection";
import { createRoundedParameterError } from "../statement-errors";

/** The values of a statement's positional parameters, which the engine writes as `placeholder`. */
export function listParameters({ params = [] }: CompiledQuery, placeholder: string): SqlValue[] {
  if (!Array.isArray(params) && Object.keys(params).length > 0) {
    const hint = `Give \`params\` as a list, and write ${placeholder} in the SQL.`;
    throw new AskliteError("invalid_request", "This source has no named parameters.", hint);
  }
  const values = Object.values(params);
  const roundedValue = values.find((value) => Number.isInteger(value) && !Number.isSafeInteger(value));
  if (roundedValue === undefined) return values;
  throw createRoundedParameterError(roundedValue);
}
