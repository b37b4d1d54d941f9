import { z } from "zod";
import { sourceSchema } from "./sources";

const sampleSchema = z.union([z.string(), z.number()]);

/** `timestamp` is a local time and `instant` has a time zone. `other` covers enums, UUIDs, JSON, arrays and binary. */
const nativeTypeSchema = z.enum(["integer", "decimal", "boolean", "date", "timestamp", "instant", "text", "other"]);

const columnProfileSchema = z.object({
  name: z.string(),
  /** As declared; may be empty. */
  type: z.string(),
  /** The class of `type`, on an engine that enforces it. SQLite does not. */
  nativeType: nativeTypeSchema.optional(),
  /** What the stored values look like. `date` is ISO text; `year` is a whole number such as 1995. */
  kind: z.enum(["integer", "real", "text", "date", "year", "blob", "empty"]),
  primaryKey: z.boolean(),
  notNull: z.boolean(),
  /** The values that a CHECK constraint allows. */
  allowed: z.array(sampleSchema).optional(),
  /** A comment in the DDL. */
  comment: z.string().optional(),
  /** Looks like a password, key or token, so it is never sampled. */
  secret: z.boolean().optional(),
  /** Holds JSON with a key that is named like a secret. */
  hasSecretMembers: z.boolean().optional(),
  /** The most common values; all of them when `distinct` equals their number. */
  samples: z.array(sampleSchema),
  distinct: z.number().optional(),
  min: sampleSchema.optional(),
  max: sampleSchema.optional(),
  /** Fractions of the rows, from 0 to 1. */
  nullShare: z.number(),
  zeroShare: z.number(),
  /** Mean length of text values, which distinguishes free text from categorical values. */
  meanLength: z.number().optional(),
  /** Text values that all read as numbers, which need a CAST to compare or sort. */
  numericText: z.boolean().optional(),
  /**
   * Text such as "TBD" among numbers or dates, which SQLite would average as 0 and sort above them all.
   * It is `possible` in a table too large to scan.
   */
  strayText: z.enum(["found", "possible"]).optional(),
});

export const tableProfileSchema = z.object({
  /** `table`, or `schema.table` outside the default schema. */
  name: z.string(),
  /** The parts of `name`, for a table outside the default schema. Read it with `getTableId`. */
  id: z.object({ schema: z.string().optional(), name: z.string() }).optional(),
  /** A pseudo-column that identifies a row, such as SQLite's rowid. */
  rowId: z.string().optional(),
  kind: z.enum(["table", "view", "virtual"]),
  /** Null when counting would take too long. */
  rowCount: z.number().nullable(),
  /** Column statistics come from a sample, so `samples`, `distinct`, `min` and `max` may miss values. */
  estimated: z.boolean(),
  /** `rowCount` is an estimate. */
  countEstimated: z.boolean().optional(),
  columns: z.array(columnProfileSchema),
  indexes: z.array(z.object({ name: z.string(), columns: z.array(z.string()), unique: z.boolean() })),
  comment: z.string().optional(),
  /** Why this table or view cannot be read. */
  error: z.string().optional(),
});

const joinSideSchema = z.object({ table: z.string(), columns: z.array(z.string()) });

/** Many rows of `from` refer to one row of `to`. */
export const joinSchema = z.object({ from: joinSideSchema, to: joinSideSchema, inferred: z.boolean() });

/** A stored value that words of the question may mean. */
const valueMatchSchema = z.object({
  /** The words, as the question has them. */
  phrase: z.string(),
  table: z.string(),
  column: z.string(),
  value: z.string(),
  /** `exact` ignores case and accents; `plural` is exact but for its ending; `partial` is words within the value. */
  match: z.enum(["exact", "plural", "partial", "typo"]),
});

export const databaseSchemaSchema = z.object({
  database: z.string(),
  dialect: sourceSchema.shape.dialect,
  tables: z.array(tableProfileSchema),
  joins: z.array(joinSchema),
  matches: z.array(valueMatchSchema),
  /** The names of the tables left out of a schema that does not fit. */
  omitted: z.array(z.string()),
});

export function getTableId({ id, name }: Pick<TableProfile, "id" | "name">): NonNullable<TableProfile["id"]> {
  return id ?? { name };
}

export type NativeType = z.infer<typeof nativeTypeSchema>;
export type ColumnProfile = z.infer<typeof columnProfileSchema>;
export type TableProfile = z.infer<typeof tableProfileSchema>;
export type Join = z.infer<typeof joinSchema>;
export type ValueMatch = z.infer<typeof valueMatchSchema>;
export type DatabaseSchema = z.infer<typeof databaseSchemaSchema>;
