import { createLimitError, type Limits } from "@/core/contract/limits";
import { findName } from "@/core/contract/similar-names";
import type { MatchMode, presetNames, StructuredQuery } from "@/core/contract/structured-query";
import { createInvalidValueError, createValidationError } from "@/core/contract/validation-errors";
import type { Bm25Parameters } from "../../search/rank/bm25";
import { getDefaultFieldWeight, type SearchTarget } from "../../search/target";
import type { SearchSynonym } from "../../search/text/parse-query";

export interface TextSearch {
  text: string;
  match: MatchMode;
  synonyms?: SearchSynonym[];
  tuning: Bm25Parameters;
  /** Multiplies each score. */
  scale: number;
}

/** BM25's usual values, and those of FTS5 and Lucene. */
const defaultParameters: Bm25Parameters = { k1: 1.2, b: 0.75 };
const presets: Record<(typeof presetNames)[number], Bm25Parameters> = {
  tickets: { k1: 2.0, b: 0.3 },
  logs: { k1: 1.5, b: 0.6 },
  feedback: { k1: 1.8, b: 0.4 },
};

/** Undefined for a FILTER or an AGGREGATE with no text. */
export function planTextSearch(query: StructuredQuery, limits: Limits): TextSearch | undefined {
  const { query_text: text = "", match, preset, k1, b, bm25_weight: scale = 1 } = query.retrieval_params;
  const isRanked = query.intent === "SEARCH" || query.intent === "SEARCH_ACROSS";
  if (!/[^\s\p{Cc}\p{Cf}]/u.test(text)) {
    if (isRanked)
      throw createValidationError("retrieval_params.query_text", "it is blank", "Give the words to search for.");
    return undefined;
  }
  if (text.length > limits.questionChars) {
    throw createLimitError("retrieval_params.query_text", text.length, "questionChars", limits, "invalid_request");
  }
  const baseParameters = preset ? presets[preset] : defaultParameters;
  // Ranking sorts partial matches last, but a count would include them, so counts default to `all`.
  const defaultMatch = isRanked && !query.response_constraints.count ? "any" : "all";
  return {
    text,
    match: match ?? defaultMatch,
    tuning: { k1: k1 ?? baseParameters.k1, b: b ?? baseParameters.b },
    scale,
  };
}

/** The weight of each field of each target. */
export function resolveFieldWeights({ retrieval_params }: StructuredQuery, targets: SearchTarget[]): number[][] {
  const requestedWeights = new Map<string, number>();
  for (const [name, weight] of Object.entries(retrieval_params.field_weights ?? {})) {
    const searchedFields = [...new Set(targets.flatMap(({ table }) => table.fields))];
    if (!findName(name, searchedFields)) {
      const errorOptions = { what: "a searched field", code: "unknown_column" } as const;
      throw createInvalidValueError("retrieval_params.field_weights", name, searchedFields, errorOptions);
    }
    requestedWeights.set(name.toLowerCase(), weight);
  }
  // If any weight is requested, the other fields have weight 1, so that default weights do not alter the ratios.
  const getWeight = (field: string): number =>
    requestedWeights.size > 0 ? (requestedWeights.get(field.toLowerCase()) ?? 1) : getDefaultFieldWeight(field);
  return targets.map(({ table }) => table.fields.map(getWeight));
}
