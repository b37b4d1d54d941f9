import type { CallContext } from "../services";
import type { ServedSource } from "../sources/sources";
import type { CollectionContents, PassageRange } from "./browse-documents";
import { browseDocumentsJob } from "./jobs";
import { searchWithIndexing } from "./search-with-indexing";
import { createDocumentsTarget } from "./target";

/** Updates the collection's index if it is stale, and reads from it. */
export function readCollection(
  context: CallContext,
  source: ServedSource,
  range?: PassageRange,
): Promise<CollectionContents> {
  const target = createDocumentsTarget(source);
  return searchWithIndexing(context, {
    targets: [target],
    attempt: (freshness) => context.run(browseDocumentsJob, { target, freshness, range }),
  });
}
