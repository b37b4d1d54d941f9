import { z } from "zod";

/** A BLOB's size and its first bytes. */
const blobCellSchema = z.object({ bytes: z.number(), hex: z.string() });

/** Integers beyond 2^53 and infinities are exact strings. The inner union is one quick check in JSON Schema. */
export const cellSchema = z.union([z.union([z.null(), z.number(), z.string()]), blobCellSchema]);

const columnSchema = z.object({
  name: z.string(),
  /** The declared type or, for an expression, the storage class of its values. */
  type: z.string(),
});

export const rowsSchema = z.object({
  columns: z.array(columnSchema),
  rows: z.array(z.array(cellSchema)),
  truncated: z.boolean(),
  elapsed_ms: z.number(),
  /** Set if the rows were computed from the columnar cache. */
  columnar_cache: z.boolean().optional(),
});

export type Cell = z.infer<typeof cellSchema>;
export type Column = z.infer<typeof columnSchema>;
export type Rows = z.infer<typeof rowsSchema>;

/** What the checks need to know about a result. */
export interface ResultSummary {
  rowCount: number;
  elapsedMs?: number;
  /** The columns that are NULL in every row. A truncated result has none, since its other rows are unknown. */
  nullColumns?: { index: number; name: string }[];
}

export function summarizeForChecks({ columns, rows, truncated, elapsed_ms }: Rows): ResultSummary {
  const nullColumns = columns.flatMap(({ name }, index) =>
    rows.length > 0 && !truncated && rows.every((row) => row[index] === null) ? { index, name } : [],
  );
  return { rowCount: rows.length, elapsedMs: elapsed_ms, nullColumns };
}
