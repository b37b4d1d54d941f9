import type { DocumentPassage, DocumentSummary } from "@/core/contract/tools/documents";
import { formatSnippet } from "@/core/text/snippet";
import type { DatabaseJobContext } from "../connectors/job-context";
import {
  type FreshnessRequirement,
  type OpenSearchIndex,
  type SearchAttempt,
  withSearchIndexes,
} from "./index/open-index";
import type { SearchTarget } from "./target";
import { createMatchFinder, markMatches } from "./text/find-matches";
import { parseSearchQuery } from "./text/parse-query";

export interface PassageRange {
  file: string;
  query: string;
  offset: number;
  limit: number;
}

export interface CollectionContents {
  documents: DocumentSummary[];
  passages: DocumentPassage[];
}

const selectDocuments = `
  SELECT name, (SELECT count(*) FROM passages WHERE source = name) AS passageCount, problem
  FROM files WHERE name = coalesce(?, name) ORDER BY name`;
const selectPassages = `
  SELECT position, heading_path AS headingPath, page, text
  FROM passages WHERE source = :file AND position >= :offset ORDER BY position LIMIT :limit`;

/** Lists every file of a collection or, with `range`, one file with those of its passages. */
export function browseDocuments(
  { target, freshness, range }: { target: SearchTarget; freshness: FreshnessRequirement; range?: PassageRange },
  job: DatabaseJobContext,
): Promise<SearchAttempt<CollectionContents>> {
  return withSearchIndexes([target], freshness, job, async ([index]) => {
    const { database } = index as OpenSearchIndex;
    const documents = database.prepare<[string | null], DocumentSummary>(selectDocuments).all(range?.file ?? null);
    if (!range) return { documents, passages: [] };
    const findMatches = createMatchFinder(parseSearchQuery(range.query, "any"));
    const rows = database
      .prepare<PassageRange, Omit<DocumentPassage, "markedText"> & { text: string }>(selectPassages)
      .all(range);
    const passages = rows.map(({ text, ...passage }) => {
      const normalized = text.normalize("NFC");
      return { ...passage, markedText: formatSnippet(markMatches(normalized, findMatches(normalized))) };
    });
    return { documents, passages };
  });
}
