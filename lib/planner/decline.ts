import type { Reference } from "./request";

export type DeclineCode =
  | "unknown_word"
  | "unparsed"
  | "ambiguous"
  | "near_value"
  | "low_confidence"
  | "empty_result"
  | "no_join_path"
  | "ambiguous_join"
  | "multiplied_rows"
  | "unrelated_rows"
  | "empty_groups"
  | "count_or_sum"
  | "average_or_single"
  | "ambiguous_or"
  | "ambiguous_share"
  | "ambiguous_year"
  | "missing_ranking"
  | "missing_time_column"
  | "unsortable_text"
  | "unit_conflict"
  | "currency_conflict"
  | "summed_rate"
  | "secret_column"
  | "no_previous_answer"
  | "note_restriction"
  | "unsupported_analysis"
  | "unsupported_search"
  | "unsupported_language"
  | "write_request"
  | "too_long"
  | "greeting";

export interface DeclineDetails {
  /** What the message quotes: words of the question, table names, join paths or a note. */
  names?: string[];
  /** The column or table that the message is about. */
  ref?: Reference;
}

/** Ends one reading of a question. Not an Error: most readings end so, and stack traces would be most of the cost. */
export class Decline {
  /** `unparsed` rejects only this reading. Any other code means that the reading is valid but unsafe to answer. */
  constructor(
    readonly code: DeclineCode,
    readonly details: DeclineDetails = {},
  ) {}
}

export function decline(code: DeclineCode = "unparsed", details?: DeclineDetails): never {
  throw new Decline(code, details);
}
