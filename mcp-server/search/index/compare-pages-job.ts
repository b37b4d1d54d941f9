import type { DatabaseJobContext } from "../../connectors/job-context";
import type { SearchTarget } from "../target";
import { createScan } from "./build-job";
import { getPageKey, listRowPages } from "./format";
import { openIndexSnapshot } from "./open-index";

interface PageComparisonRequest {
  target: SearchTarget;
  partIndex: number;
  partCount: number;
}

/** Compares one of `partCount` runs of the index's pages with the table, and returns the keys of the unchanged pages. */
export async function listUnchangedPages(
  { target, partIndex, partCount }: PageComparisonRequest,
  job: DatabaseJobContext,
): Promise<string[]> {
  using snapshot = openIndexSnapshot(target, job);
  if (!snapshot) return [];
  const { ordering } = await createScan(snapshot.index, target, job);
  const pages = listRowPages(snapshot.index);
  const partSize = Math.ceil(pages.length / partCount);
  return pages
    .slice(partIndex * partSize, (partIndex + 1) * partSize)
    .filter((page) => ordering?.readDigest(page, page.rowCount) === page.digest)
    .map(getPageKey);
}
