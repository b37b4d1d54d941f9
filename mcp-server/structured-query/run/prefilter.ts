import { createColumn } from "@/core/sql/expressions";
import type { OpenSearchIndex } from "../../search/index/open-index";
import type { TableSearchPlan } from "../plan/search-plan";
import type { StatementReader } from "./select";

const maxCandidateRows = 200_000;
const lowBitsMask = 2 ** 22 - 1;

/**
 * Lists candidate docs for `filter` if a table index can find them. The list may have false positives, so the
 * filter is applied again after ranking.
 */
export async function findCandidateDocs(
  index: OpenSearchIndex,
  { location, filter }: TableSearchPlan,
  reader: StatementReader,
): Promise<Int32Array | undefined> {
  if (!filter) return undefined;
  const { isRowId, columns } = index.rowKey;
  if (!isRowId) return undefined;
  const query = {
    ...filter,
    select: columns.map((name) => ({ expression: createColumn(name) })),
    limit: maxCandidateRows,
  };
  if (!(await reader.isIndexSearch(location, query))) return undefined;
  const rowids = (await reader.readAll(location, query)).map(([rowid]) => Number(rowid));
  if (rowids.length === maxCandidateRows) return undefined;

  // An array indexed by low bits is much faster than a Set. For rowid tables, the tiebreaks are the rowids.
  const candidateFlags = new Uint8Array(lowBitsMask + 1);
  for (const matchingRowid of rowids) candidateFlags[matchingRowid & lowBitsMask] = 1;
  const { tiebreaks } = index.reader.getStatistics();
  const docs: number[] = [];
  for (let doc = 0; doc < tiebreaks.length; doc++) {
    if (candidateFlags[(tiebreaks[doc] ?? 0) & lowBitsMask]) docs.push(doc);
  }
  return new Int32Array(docs);
}
