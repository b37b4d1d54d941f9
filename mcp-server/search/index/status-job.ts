import type { IndexStatus } from "@/core/contract/tools/search-admin";
import type { DatabaseJobContext } from "../../connectors/job-context";
import { listUnreadableDocuments } from "../documents/store";
import type { SearchTarget } from "../target";
import { type FreshnessRequirement, isIndexFresh, openIndexSnapshot } from "./open-index";

export type StoredIndexStatus = Omit<IndexStatus, "database" | "table">;

// Query the open connection, since a rebuild may delete the file at its path.
const selectSizeSql = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";

/** Reads each target's status from its index file. */
export function readIndexStatuses(
  { targets, freshness }: { targets: SearchTarget[]; freshness: FreshnessRequirement },
  job: DatabaseJobContext,
): Promise<StoredIndexStatus[]> {
  return Array.fromAsync(targets, async (target): Promise<StoredIndexStatus> => {
    using snapshot = openIndexSnapshot(target, job);
    if (!snapshot) return { state: "none" };
    const { index, state } = snapshot;
    return {
      state: (await isIndexFresh(state, target, freshness, job)) ? "ready" : "stale",
      rows: state.rowCount,
      added: state.addedDocCount,
      scannedAt: state.scannedAt,
      bytes: index.prepare<[], number>(selectSizeSql).pluck().get(),
      unreadable: target.kind === "documents" ? listUnreadableDocuments(index) : undefined,
    };
  });
}
