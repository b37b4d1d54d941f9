import { existsSync } from "node:fs";
import { AskliteError } from "@/core/contract/errors";
import type { IndexStatus, searchAdminTools } from "@/core/contract/tools/search-admin";
import { activeBuilds, buildFailures, startIndexBuild } from "../search/builds";
import { readIndexStatusesJob } from "../search/jobs";
import { createFreshnessRequirement } from "../search/search-with-indexing";
import type { SearchTarget } from "../search/target";
import { listSearchableSources } from "../structured-query/plan/choose-sources";
import { getRequestLog } from "../structured-query/request-log";
import type { ToolHandlers } from "./handlers";
import { createToolResult } from "./tool-result";

const getTableName = ({ kind, table }: SearchTarget): string | undefined =>
  kind === "database" ? table.name : undefined;

/** In-memory build state, which the index file does not record. */
function getBuildStatus({ indexPath }: SearchTarget): Partial<IndexStatus> {
  const build = activeBuilds.get(indexPath);
  if (build) return { state: "building", progress: build.progress };
  const failure = buildFailures.get(indexPath);
  return failure ? { state: "failed", failure: failure.message } : {};
}

export const handlers: ToolHandlers<typeof searchAdminTools> = {
  search_indexes: async (_, context) => {
    const { searchables } = await listSearchableSources(context, context.sources);
    const visibleSearchables = searchables.filter(
      ({ target, isDerived }) => !isDerived || getBuildStatus(target).state || existsSync(target.indexPath),
    );
    const targets = visibleSearchables.map(({ target }) => target);
    // Read before the files; otherwise a build that ends in between would appear neither running nor finished.
    const buildStatuses = targets.map(getBuildStatus);
    const stored = await context.run(readIndexStatusesJob, { targets, freshness: createFreshnessRequirement(targets) });
    const indexes = targets.map((target, index): IndexStatus => {
      const database = context.getSource(target.source).id;
      return { database, table: getTableName(target), state: "none", ...stored[index], ...buildStatuses[index] };
    });
    return createToolResult({ indexes }, "");
  },

  manage_index: async ({ database, table, command }, context) => {
    const { searchables } = await listSearchableSources(context, [context.getSource(database)]);
    const { target } = searchables.find((searchable) => getTableName(searchable.target) === table) ?? {};
    if (!target) throw new AskliteError("not_found", `${table ?? database} has no search index.`);
    const running = activeBuilds.get(target.indexPath);
    if (command === "cancel") {
      running?.cancel();
      await running?.finished;
    } else if (running) {
      throw new AskliteError("conflict", `The index of ${target.label} is being built.`, "Wait for it, or cancel it.");
    } else {
      startIndexBuild(context.services, target, command);
    }
    return createToolResult({}, "");
  },

  request_log: ({ everyone }, { dataDir, caller, sources }) => {
    const reader = { actor: caller.actor, sourceKeys: sources.map(({ key }) => key) };
    return createToolResult({ requests: getRequestLog(dataDir).read(reader, everyone) }, "");
  },
};
