import { constants, setPriority } from "node:os";
import type { DatabaseLocation } from "../../connectors/connection";
import type { DatabaseJobContext } from "../../connectors/job-context";
import { rebuildDeepIndex, updateQuickIndex, type ValueIndexTarget } from "./index-files";
import type { ValueIndexTable } from "./index-plan";
import { searchValueIndexes, type ValueSearch, type ValueSearchResult } from "./search-indexes";

interface LookupRequest extends ValueIndexTarget, ValueSearch {
  location: DatabaseLocation;
  /** Tables to put in the quick index first. */
  staleTables?: ValueIndexTable[];
}

export async function lookUpValues(request: LookupRequest, job: DatabaseJobContext): Promise<ValueSearchResult> {
  const { location, staleTables } = request;
  if (staleTables) await updateQuickIndex(await job.connect(location), request, staleTables, job.verifyReads);
  return searchValueIndexes(request, request, () => job.connect(location));
}

export async function buildDeepIndex(
  input: { location: DatabaseLocation; directory: string; tables: ValueIndexTable[]; isLowPriority: boolean },
  job: DatabaseJobContext,
): Promise<null> {
  if (input.isLowPriority) setPriority(constants.priority.PRIORITY_LOW);
  await rebuildDeepIndex(await job.connect(input.location), input.directory, input.tables, job.verifyReads);
  return null;
}
