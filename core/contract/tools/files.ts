import { z } from "zod";
import { fileSettingsSchema, importOptionsSchema, importReportSchema } from "../import";
import { importPreviewSchema } from "../import-preview";
import { sourceSchema } from "../sources";
import { columnFormatsSchema } from "../value-format";
import type { ToolSpec } from "./spec";

export const exportFormatSchema = z.enum(["csv", "xlsx", "json"]);
export type ExportFormat = z.infer<typeof exportFormatSchema>;

const source = z.string().describe("A source's id or key.");
const path = z.string().describe("The file to write.");
const files = z.array(fileSettingsSchema.extend({ path: z.string(), name: z.string() })).min(1);

/** These take paths, so only the app may call them. */
export const fileTools = {
  add_files: {
    description: "Turns uploaded files into sources, or adds them to an earlier upload.",
    access: "internal",
    input: z.object({
      files,
      into: source.optional(),
      isReimport: z.boolean().optional(),
      options: importOptionsSchema.default({}),
      accountUsageBytes: z.number().optional().describe("The caller's disk usage, if a quota applies."),
    }),
    output: z.object({
      sources: z.array(sourceSchema),
      report: importReportSchema.optional(),
      skipped: z.array(z.string()).optional(),
    }),
  },
  match_files: {
    description: "Finds, for each uploaded file, the source whose tables it matches by name and columns.",
    access: "internal",
    input: z.object({ files, sources: z.array(source) }),
    output: z.object({
      matches: z.array(
        z.object({ kind: z.enum(["tabular", "sqlite", "other", "skipped"]), source: source.optional() }),
      ),
    }),
  },
  preview_files: {
    description: "Compares uploaded files with the tables of an earlier upload, and changes nothing.",
    access: "internal",
    input: z.object({ files, into: source }),
    output: importPreviewSchema,
  },
  source_details: {
    description: "A source's size on disk, the report of its latest import, and the files that it has replaced.",
    access: "internal",
    input: z.object({ source }),
    output: z.object({
      bytes: z.number().optional(),
      report: importReportSchema.optional(),
      hasPreviousVersion: z.boolean(),
      previousKeys: z.array(z.string()).optional(),
    }),
  },
  restore_previous_version: {
    description: "Swaps an upload with the version that its latest import replaced.",
    access: "internal",
    input: z.object({ source }),
    output: z.object({}),
  },
  clear_previous_keys: {
    description:
      "Clears a source's list of the previous files at its path. With `isNewVersion`, it inherits their backups and definitions.",
    access: "internal",
    input: z.object({ source, isNewVersion: z.boolean() }),
    output: z.object({}),
  },
  rename_source: {
    description: "Changes a source's display name, and keeps its id.",
    access: "internal",
    input: z.object({ source, name: z.string() }),
    output: z.object({}),
  },
  remove_source: {
    description: "Deletes a source with its indexes and copies, but never a file that was given on the command line.",
    access: "internal",
    input: z.object({ source }),
    output: z.object({}),
  },
  copy_database: {
    description: "Writes a consistent copy of a database.",
    access: "internal",
    input: z.object({ database: source, path }),
    output: z.object({}),
  },
  export_rows: {
    description: "Writes every row of one reading statement to a file.",
    access: "internal",
    input: z.object({
      database: source.optional(),
      sql: z.string(),
      format: exportFormatSchema,
      columnFormats: columnFormatsSchema.optional(),
      path,
    }),
    output: z.object({ rows: z.number() }),
  },
} satisfies Record<string, ToolSpec>;
