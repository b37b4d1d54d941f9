import { getRequestedId } from "@/core/contract/federation";
import type { sqlTools } from "@/core/contract/tools/sql";
import { dialectGuides } from "@/core/sql/dialect-guides";
import { getStaleCopyWarning } from "../import/source-version";
import { explainQueryJob, previewTableJob } from "../query/jobs";
import { formatPlan } from "../query/plan-text";
import { selectWithCache } from "../query/result-cache";
import { getReplacementWarning } from "../sources/named-database";
import { executeWriteJob } from "../writes/jobs";
import { runWriteJob } from "../writes/run-write-job";
import type { ToolHandlers } from "./handlers";
import { findSourceOrFederation } from "./resolve";
import { addHostNotices, createRowsResult } from "./rows-result";
import { createToolResult } from "./tool-result";

export const handlers: ToolHandlers<typeof sqlTools> = {
  ping: () => createToolResult({ ok: true }, "pong"),

  db_path: ({ database }, context) => {
    const sources = database ? [findSourceOrFederation(context.sources, database)] : context.sources;
    const databases = sources.map((source) => ({
      ...context.toPublicSource(source),
      warning:
        source.warning ??
        getStaleCopyWarning(source) ??
        (context.services.launch.forApp ? getReplacementWarning(source) : undefined),
    }));
    const lines = databases.map(({ id, kind, dialect, writable, path, warning }) => {
      const summary = `${id} (${dialect ? `${dialectGuides[dialect].label} ` : ""}${kind}, ${writable ? "writable" : "read-only"})`;
      return [path ? `${summary}: ${path}` : summary, warning].filter(Boolean).join("\n");
    });
    return createToolResult({ databases }, lines.join("\n") || "Nothing is served.");
  },

  preview: async ({ database, ...page }, context) => {
    const { location } = await context.resolve(database, page.table);
    const rows = await context.run(previewTableJob, { location, ...page });
    return createRowsResult(context, rows, page.limit);
  },

  run_select: async ({ database, databases, ...query }, context) => {
    const source = await context.resolve(getRequestedId(context.sources, { database, databases }));
    const rows = await selectWithCache({ location: source.location, ...query }, context);
    return createRowsResult(context, await addHostNotices(context, source, query.sql, rows), query.limit);
  },

  explain: async ({ database, ...query }, context) => {
    const { location } = await context.resolve(database);
    const plan = await context.run(explainQueryJob, { location, ...query });
    return createToolResult(plan, formatPlan(plan));
  },

  run_exec: async ({ database, ...query }, context) =>
    createToolResult(
      await runWriteJob(database, context, ({ path }) => context.run(executeWriteJob, { path, ...query })),
    ),
};
