import { TableRanker } from "@/core/contract/rank-tables";
import type { DatabaseSchema, TableProfile } from "@/core/contract/schema";
import { splitIdentifier, stemWord } from "@/core/text/words";
import { listSynonyms } from "./thesaurus";

/** Planning is synchronous and its cost grows with the table count, so a larger schema is reduced first. */
const maxWholeSchemaTables = 64;
const maxSelectedTables = 12;

const rankers = new WeakMap<TableProfile[], { ranker: TableRanker; tablesByName: Map<string, TableProfile> }>();

/**
 * Returns the tables that pass `isEligible`. For a large schema, it returns only `requiredNames` and the tables most
 * relevant to `text`. Equally relevant tables rank next to each other, so an ambiguous question stays ambiguous.
 */
export function selectTables(
  { tables, joins, matches }: DatabaseSchema,
  text: string,
  requiredNames: string[],
  isEligible: (table: TableProfile) => boolean,
): TableProfile[] {
  if (tables.length <= maxWholeSchemaTables) return tables.filter(isEligible);
  const { ranker, tablesByName } = rankers.getOrInsertComputed(tables, () => ({
    ranker: new TableRanker(
      tables.toSorted((a, b) => (b.rowCount ?? 0) - (a.rowCount ?? 0)),
      joins,
    ),
    tablesByName: new Map(tables.map((table) => [table.name, table])),
  }));
  const synonyms = splitIdentifier(text).flatMap((word) => listSynonyms(stemWord(word)));
  return new Set([...requiredNames, ...ranker.rank(text, matches, synonyms.join(" "))])
    .values()
    .map((name) => tablesByName.get(name))
    .filter((table) => table !== undefined)
    .filter(isEligible)
    .take(maxSelectedTables)
    .toArray();
}
