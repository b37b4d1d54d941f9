import type { ColumnReference } from "@/core/contract/lineage";
import { isSecretName } from "@/core/contract/secrets";
import type { TableSchema } from "../connection";

/** The names that a statement uses, in lower case. Each set may hold more than the statement means. */
export interface NameUses {
  relations: Set<string>;
  /** Of columns and functions. */
  names: Set<string>;
  /** The relations whose columns are read without being named: by `*`, as a row value or under other names. */
  wholeRows: Set<string>;
}

export interface ServerCatalog {
  defaultSchema: string;
  tables: TableSchema[];
  /** The relations that are not listed, such as partitions, by lower-case name. */
  unlistedNames: Set<string>;
  /** The words in the body of each user-defined function, by lower-case name. */
  routineWords: Map<string, Set<string>>;
}

/** The words in the bodies of the functions among `names`, and of the functions that those call. */
function findRoutineWords(names: Set<string>, { routineWords }: ServerCatalog): Set<string> {
  const words = new Set([...names].flatMap((name) => [...(routineWords.get(name) ?? [])]));
  for (const word of words) for (const calledWord of routineWords.get(word) ?? []) words.add(calledWord);
  return words;
}

/** Secret-looking names that belong to no listed table. A reference to a missing column counts as secret. */
export function findUnlistedSecrets(names: Set<string>, reads: ColumnReference[]): ColumnReference[] {
  const listedNames = new Set(reads.flatMap(({ table, column }) => [table.toLowerCase(), column.toLowerCase()]));
  return [...names.difference(listedNames)].filter(isSecretName).map((column) => ({ table: "", column }));
}

/** Every listed column that a statement may read. A function reads all of each table that its body names. */
export function findColumnReads({ relations, names, wholeRows }: NameUses, catalog: ServerCatalog): ColumnReference[] {
  const routineWords = findRoutineWords(names, catalog);
  const reads = catalog.tables.flatMap(({ id, name: table, columns }) => {
    const relation = id.name.toLowerCase();
    const readsAll = wholeRows.has(relation) || routineWords.has(relation);
    if (!readsAll && !relations.has(relation)) return [];
    return columns.flatMap(({ name: column, dependsOn = [] }) =>
      readsAll || names.has(column.toLowerCase()) ? [{ table, column }, ...dependsOn] : [],
    );
  });
  const unlisted = [...relations.intersection(catalog.unlistedNames)].map((table) => ({ table, column: "*" }));
  return [...reads, ...unlisted, ...findUnlistedSecrets(routineWords, reads)];
}
