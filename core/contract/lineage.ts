import { z } from "zod";

export interface ColumnReference {
  table: string;
  column: string;
}

/** A statement's inputs and outputs. `reads` may be a superset, and an `origin` is set only if it is certain. */
export interface Lineage {
  /** Every stored column that the statement reads, in any clause and through any view. */
  reads: ColumnReference[];
  /** The result columns. `origin` is set only if every value is an unchanged value of that one stored column. */
  outputs: { name: string; origin?: ColumnReference }[];
}

export const exposureSchema = z.object({
  /** The names of the secret columns that the statement reads. */
  secretColumns: z.array(z.string()),
  outputs: z.array(z.object({ name: z.string(), isSecret: z.boolean() })),
});

export type Exposure = z.infer<typeof exposureSchema>;
