import type { CallContext } from "../services";
import { readIndexStatusesJob } from "./jobs";
import { createFreshnessRequirement } from "./search-with-indexing";
import { isRemoteTarget, type SearchTarget } from "./target";

/** A sentence for each remote table, whose index does not follow changes to its rows. */
export async function describeIndexAges(context: CallContext, allTargets: SearchTarget[]): Promise<string[]> {
  const targets = allTargets.filter(isRemoteTarget);
  if (targets.length === 0) return [];
  const statuses = await context.run(readIndexStatusesJob, { targets, freshness: createFreshnessRequirement(targets) });
  return statuses.flatMap(({ scannedAt }, index) => {
    if (scannedAt === undefined) return [];
    const time = new Date(scannedAt).toISOString().slice(0, 16).replace("T", " ");
    return `The search index of ${targets[index]?.label} was built at ${time} UTC. Later changes are found once it is rebuilt.`;
  });
}
