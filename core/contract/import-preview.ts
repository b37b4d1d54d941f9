import { z } from "zod";
import { importModeSchema, readOptionsSchema, tableReportSchema } from "./import";

/** How the rows of a file relate to those of an existing table. */
const rowComparisonSchema = z.object({
  existingRowCount: z.number(),
  fileRowCount: z.number(),
  /** Rows of the file that the table has already. Each existing row accounts for at most one. */
  repeatedRowCount: z.number(),
  /** Present if some columns identify a row, or the lines of one document, in both. */
  key: z
    .object({
      columns: z.array(z.string()),
      /** It is the number of a document, such as an order, with the document's date. */
      isDocument: z.boolean(),
      isUnique: z.boolean(),
      /** Rows of the file that have a known key and other values. */
      changedRowCount: z.number(),
      /** Rows of the table whose key is in the file. */
      matchedRowCount: z.number(),
    })
    .optional(),
});

const unitChangeSchema = z.object({
  column: z.string(),
  before: z.string(),
  after: z.string(),
  /** The factor that converts the file's percentages to the table's scale. */
  factor: z.number().optional(),
});

const tableChangesSchema = z.object({
  rows: rowComparisonSchema,
  /** Sentences about added, missing and retyped columns. */
  columnChanges: z.array(z.string()),
  /** The file has all of the table's columns, and more. */
  isWider: z.boolean().optional(),
  unitChanges: z.array(unitChangeSchema),
  /** Why the rows cannot be appended, if they cannot. */
  appendProblem: z.string().optional(),
  /** Why the rows cannot be upserted although they can be appended. */
  upsertProblem: z.string().optional(),
});

const sheetPreviewSchema = z.object({
  fileIndex: z.number(),
  sheetIndex: z.number(),
  suggestedMode: importModeSchema,
  report: tableReportSchema,
  /** The options that apply without being set, from the table's previous import. */
  rememberedOptions: readOptionsSchema,
  /** Absent if the sheet has no existing table. */
  changes: tableChangesSchema.optional(),
  /** Child tables and further tables on the sheet, which follow its mode. */
  dependentTables: z.array(z.string()),
});

export const importPreviewSchema = z.object({
  sheets: z.array(sheetPreviewSchema),
  /** The tables of the destination. */
  tableNames: z.array(z.string()),
  /** For a SQLite file, which replaces the whole database: each table of either version. */
  databaseTables: z.array(tableChangesSchema.extend({ name: z.string() })).optional(),
});

export type RowComparison = z.infer<typeof rowComparisonSchema>;
export type UnitChange = z.infer<typeof unitChangeSchema>;
export type TableChanges = z.infer<typeof tableChangesSchema>;
export type SheetPreview = z.infer<typeof sheetPreviewSchema>;
export type ImportPreview = z.infer<typeof importPreviewSchema>;
