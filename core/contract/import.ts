import { z } from "zod";

/** User-supplied parsing options for what cannot be detected from the file. */
export const readOptionsSchema = z.object({
  /** A WHATWG label such as `windows-1252`. A byte-order mark overrules it. */
  encoding: z.string().optional(),
  /** How to parse `1.234` and `1,234` when the file is ambiguous. */
  decimal: z.enum(["point", "comma"]).optional(),
  /** How to parse `03/04/2025` when its column is ambiguous. */
  dates: z.enum(["day-first", "month-first"]).optional(),
  /** The row that holds the column names, from 1; 0 when there is none. */
  headerRow: z.number().int().min(0).max(100).optional(),
  /** Every row below the header is data, even one that looks like a total or a note. */
  keepRows: z.boolean().optional(),
});

/**
 * `upsert` replaces the rows whose key is in the file, and appends the file's other rows. `append-new` skips the rows
 * that the table has already. `new` creates a table under an unused name.
 */
export const importModeSchema = z.enum(["replace", "upsert", "append-new", "append", "new"]);

export const importOptionsSchema = readOptionsSchema.extend({
  table: z.string().min(1).max(200).optional(),
  /** What to do when the table exists. Absent means refuse. */
  existing: importModeSchema.optional(),
  /** How to append a column whose unit has changed: `convert` rescales percentages. Absent means refuse. */
  units: z.enum(["convert", "keep"]).optional(),
});

/** The destination of one sheet, list or archive entry. It overrides the options of its file. */
const sheetChoiceSchema = importOptionsSchema.pick({ table: true, units: true }).extend({
  sheetIndex: z.number().int().min(0),
  mode: importModeSchema.optional(),
  /** The table whose remembered read options apply, if it is not `table`. */
  readAs: z.string().optional(),
});

/** What can be set for each file of an import. */
export const fileSettingsSchema = z.object({
  options: importOptionsSchema.optional(),
  sheets: z.array(sheetChoiceSchema).optional(),
});

const columnReportSchema = z.object({
  name: z.string(),
  kind: z.enum(["integer", "real", "boolean", "date", "datetime", "text"]),
  /** What was converted, or why the column stayed text. */
  notes: z.array(z.string()),
  /** The option that would let this column be read as numbers or dates. */
  needs: z.enum(["decimal", "dates"]).optional(),
});

const skippedRowSchema = z.object({
  row: z.number(),
  reason: z.enum([
    "above the header",
    "under the header",
    "units",
    "repeated header",
    "group heading",
    "totals",
    "comment",
    "below the table",
  ]),
  text: z.string(),
});

export const tableReportSchema = z.object({
  name: z.string(),
  file: z.string(),
  /** The sheet, JSON list or archive entry that the table was read from. */
  part: z.string().optional(),
  action: z.enum(["created", "replaced", "updated", "appended"]),
  rows: z.number(),
  columns: z.array(columnReportSchema),
  /** The first few skipped non-data rows. */
  setAside: z.array(skippedRowSchema),
  notes: z.array(z.string()),
});

export const importReportSchema = z.object({ tables: z.array(tableReportSchema), notes: z.array(z.string()) });

export type ImportMode = z.infer<typeof importModeSchema>;
export type SheetChoice = z.infer<typeof sheetChoiceSchema>;
export type FileSettings = z.infer<typeof fileSettingsSchema>;
export type ReadOptions = z.infer<typeof readOptionsSchema>;
export type ImportOptions = z.infer<typeof importOptionsSchema>;
export type ColumnReport = z.infer<typeof columnReportSchema>;
export type SkippedRow = z.infer<typeof skippedRowSchema>;
export type TableReport = z.infer<typeof tableReportSchema>;
export type ImportReport = z.infer<typeof importReportSchema>;
