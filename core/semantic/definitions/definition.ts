import { z } from "zod";
import { durationUnits } from "../../text/time-units";
import { type NumericTimeFormat, numericTimeFormats } from "../time-encodings";

const identifier = z.string().min(1).max(500);
const term = z
  .string()
  .trim()
  .normalize()
  .min(1, "Enter a name.")
  .max(100)
  .regex(/^[^\n\r]*$/, "A name is one line.");
const formula = z.string().trim();
const joinSide = z.strictObject({ table: identifier, columns: z.array(identifier).min(1).max(8) });
const numericFormats = Object.keys(numericTimeFormats) as NumericTimeFormat[];

const unitSchema = z.discriminatedUnion("type", [
  z.strictObject({
    type: z.literal("currency"),
    code: z
      .string()
      .toUpperCase()
      .regex(/^[A-Z]{3}$/, "A currency code has three letters, such as USD.")
      .optional(),
    field: identifier.optional(),
  }),
  z.strictObject({ type: z.literal("percent"), scale: z.literal([1, 100]) }),
  z.strictObject({ type: z.literal("duration"), unit: z.enum(durationUnits) }),
  z.strictObject({ type: z.literal("other"), label: term }),
]);

/** One user override of the inferred model. */
export const definitionSchema = z.discriminatedUnion("type", [
  z.strictObject({
    type: z.literal("metric"),
    name: term,
    /** The table of the formula's unqualified columns. */
    table: identifier.optional(),
    /** Null removes the inferred metric of this name. */
    formula: formula.nullable(),
    unit: unitSchema.optional(),
    /** The text of the note that this metric was converted from. */
    note: z.string().max(2_000).optional(),
  }),
  /** Another name for a metric, a table, a column, or one value of a column. */
  z.strictObject({
    type: z.literal("synonym"),
    name: term,
    metric: identifier.optional(),
    table: identifier.optional(),
    column: identifier.optional(),
    value: z.union([z.string().max(500), z.number(), z.boolean()]).optional(),
  }),
  /** An absent property keeps what was inferred. */
  z.strictObject({
    type: z.literal("column"),
    table: identifier,
    column: identifier,
    /** `identifier` and `dimension` read the value as stored. */
    role: z.enum(["identifier", "dimension", "measure", "time"]).optional(),
    format: z.enum([...numericFormats, "native", "iso", "compact", "DMY", "MDY", "YMD", "year"]).optional(),
    isInstant: z.boolean().optional(),
    /** A period applies to this column when a question names no date. */
    isDefaultDate: z.boolean().optional(),
    additivity: z.enum(["additive", "semi-additive", "non-additive"]).optional(),
    /** Null removes the inferred unit. */
    unit: unitSchema.nullable().optional(),
  }),
  /** A null formula switches the inferred default filter off. */
  z.strictObject({ type: z.literal("filter"), table: identifier, formula: formula.nullable() }),
  z.strictObject({ type: z.literal("join"), from: joinSide, to: joinSide, isRejected: z.boolean().optional() }),
  /** Removes an inferred entity: a grain or a list. */
  z.strictObject({ type: z.literal("rejection"), table: identifier }),
]);

export type Definition = z.infer<typeof definitionSchema>;
export type DefinitionOf<Type extends Definition["type"]> = Extract<Definition, { type: Type }>;

export interface SavedDefinition {
  definition: Definition;
  /** The id of the actor who created it. */
  owner: string;
  /** Why it does not apply to the current data. */
  problem?: string;
}

/** `previous` is the definition as the editor loaded it, so that a concurrent edit is detected. No `next` deletes it. */
export const definitionChangeSchema = z.object({
  previous: definitionSchema.optional(),
  next: definitionSchema.optional(),
});

export type DefinitionChange = z.infer<typeof definitionChangeSchema>;
