import { z } from "zod";
import { durationUnits } from "../text/time-units";

/** How the numbers of a result column are displayed. A format never converts a value to another unit or currency. */
export const valueFormatSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("number") }),
  z.object({
    type: z.literal("currency"),
    /** ISO 4217. Without it or `codeColumn`, amounts have two decimals and no symbol. */
    code: z
      .string()
      .regex(/^[A-Z]{3}$/)
      .optional(),
    /** The index of the result column that gives each row's currency. */
    codeColumn: z.int().min(0).optional(),
  }),
  /** 25% is 0.25 on scale 1, and 25 on scale 100. */
  z.object({ type: z.literal("percent"), scale: z.literal([1, 100]) }),
  z.object({ type: z.literal("duration"), unit: z.enum(durationUnits) }),
]);

/** One for each column of a result. */
export const columnFormatsSchema = z.array(valueFormatSchema.nullable());

export type ValueFormat = z.infer<typeof valueFormatSchema>;

/** What the query says about a result column, beyond its name and type. */
export interface ColumnInfo {
  format?: ValueFormat;
  /** Whether the sum of several rows' values is the value of their combined group. */
  isAdditive?: boolean;
  /** Set for a key of a grouped result. */
  isGroupKey?: boolean;
  /** Set if the values are labels of periods. All dates are ISO text. */
  period?: {
    unit: "hour" | "day" | "week" | "month" | "quarter" | "year" | "decade";
    /** The user's date when the query ran. */
    today: string;
    /** The range that the query filters by, without `until` itself. */
    from?: string;
    until?: string;
    /** The table has rows up to at least this date. */
    latestDate?: string;
  };
}
