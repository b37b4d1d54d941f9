import { z } from "zod";

/** The kinds of finding that a different query fixes. The others are facts about the data, to be passed on. */
const repairableKinds = [
  "multiplied_rows",
  "grain",
  "integer_division",
  "text_order",
  "date_function",
  "date_bound",
] as const;

/** A problem with a query's result that is not visible in its rows. */
export const findingSchema = z.object({
  kind: z.enum([
    ...repairableKinds,
    "tie",
    "spellings",
    "near_values",
    "null_column",
    "no_rows",
    "non_additive",
    "import",
    "incomplete",
  ]),
  /** The message shown to the user. */
  message: z.string(),
  /** What a model should do about it. */
  advice: z.string(),
  /** The statement whose rows `message` quotes. Required if those rows can come from a secret column. */
  sql: z.string().optional(),
});

export type Finding = z.infer<typeof findingSchema>;

export const tieNoticePrefix = "There is a tie at the cut-off";

/** States that a check did not finish, so that the absence of its findings is not taken for a clean result. */
export function createIncompleteFinding(cause: string): Finding {
  return {
    kind: "incomplete",
    message: `${cause}, so this result is not fully checked.`,
    advice: "This is not a fault in the query. There is no need to query again.",
  };
}

export function isRepairable({ kind }: Finding): boolean {
  return repairableKinds.some((repairableKind) => repairableKind === kind);
}

/** Starts the finding on a total that is NULL because no row passes the filter. */
export const noRowsNotice = "No rows match.";
