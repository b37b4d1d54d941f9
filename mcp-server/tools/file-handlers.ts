import { existsSync, statSync } from "node:fs";
import { AskliteError } from "@/core/contract/errors";
import { createTimeoutError } from "@/core/contract/limits";
import type { fileTools } from "@/core/contract/tools/files";
import { resolveRetainedDefinitions } from "../catalog/definitions/store";
import { copyDatabaseJob, exportRowsToFileJob } from "../export/jobs";
import { addUploads, previewUploads, restoreUpload } from "../import/add-uploads";
import { matchUploads } from "../import/match-uploads";
import { getPreviousVersionPath } from "../import/previous-version";
import { importReportStore } from "../import/saved-report";
import { previousKeysFile } from "../sources/named-database";
import { resolveRetainedUndoCopies } from "../sources/retained-undo-copies";
import { applyCallerIds } from "./context";
import type { ToolHandlers } from "./handlers";
import { createToolResult } from "./tool-result";

export const handlers: ToolHandlers<typeof fileTools> = {
  add_files: async (uploads, context) => {
    const { sources, ...outcome } = await addUploads(uploads, context);
    const callerSources = applyCallerIds(context.services, context.caller, sources);
    return createToolResult(
      { sources: callerSources.map((source) => context.toPublicSource(source)), ...outcome },
      "Added.",
    );
  },

  match_files: async ({ files, sources }, context) =>
    createToolResult({ matches: await matchUploads(files, sources, context) }),

  preview_files: async ({ files, into }, context) =>
    createToolResult(await previewUploads(files, context.getSource(into), context)),

  source_details: ({ source: id }, context) => {
    const source = context.getSource(id);
    const stats = statSync(source.path, { throwIfNoEntry: false });
    const bytes = stats?.isFile() ? stats.size : undefined;
    const hasPreviousVersion = existsSync(getPreviousVersionPath(source));
    return createToolResult({
      bytes,
      hasPreviousVersion,
      report: importReportStore.read(source) ?? undefined,
      previousKeys: previousKeysFile.read(source),
    });
  },

  restore_previous_version: async ({ source }, context) => {
    await restoreUpload(context.getSource(source), context);
    return createToolResult({});
  },

  clear_previous_keys: async ({ source: id, isNewVersion }, context) => {
    const source = context.getSource(id);
    resolveRetainedUndoCopies(source.directory, isNewVersion);
    await resolveRetainedDefinitions(source, isNewVersion ? (previousKeysFile.read(source) ?? []) : []);
    previousKeysFile.write(source, []);
    return createToolResult({});
  },

  rename_source: ({ source, name }, context) => {
    context.services.sources.rename(context.getSource(source).key, name);
    return createToolResult({});
  },

  remove_source: ({ source }, context) => {
    context.services.sources.remove(context.getSource(source).key);
    return createToolResult({});
  },

  copy_database: async ({ database, path }, context) => {
    const source = await context.resolve(database);
    if (source.location.engine !== "sqlite") {
      throw new AskliteError("invalid_request", `${source.id} is not a SQLite file.`, "Export a query's rows instead.");
    }
    await context.run(copyDatabaseJob, { from: source.path, to: path });
    return createToolResult({});
  },

  // An export may take as long as it needs, so the query time limit applies to the wait for each next row.
  export_rows: async ({ database, sql, format, columnFormats, path }, context) => {
    const { limits, services } = context;
    const source = await context.resolve(database);
    const idleTimeout = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    const onProgress = (): void => {
      clearTimeout(timer);
      timer = setTimeout(() => idleTimeout.abort(), limits.queryTimeoutMs);
    };
    const signal = AbortSignal.any([context.signal, idleTimeout.signal]);
    try {
      const request = { location: source.location, sql, format, columnFormats, outputPath: path };
      return createToolResult({ rows: await services.jobs.run(exportRowsToFileJob, request, { signal, onProgress }) });
    } catch (error) {
      throw idleTimeout.signal.aborted
        ? createTimeoutError("The wait for the next row", "queryTimeoutMs", limits)
        : error;
    } finally {
      clearTimeout(timer);
    }
  },
};
