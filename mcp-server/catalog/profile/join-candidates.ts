import type { ColumnProfile, Join, TableProfile } from "@/core/contract/schema";
import { splitNameWords } from "@/core/text/name-words";
import { stemWord } from "@/core/text/words";

interface KeyColumn {
  table: TableProfile;
  column: ColumnProfile;
  /** The stems of the names, joined, so that `customer_id`, `CustomerID` and `customerid` are equal. */
  tableStem: string;
  columnStem: string;
  /** The column's stem without its first words, which may name a role: `home_team_id` ends as `team_id`. */
  suffixes: string[];
}

/** A join that the names suggest. It is accepted only if the values confirm it. */
export interface JoinCandidate {
  from: { table: string; column: string };
  to: { table: string; column: string };
  score: number;
}

const genericKeyNames = new Set(["id", "uid", "uuid", "guid", "key", "code", "no", "number", "name"].map(stemWord));
const keySuffix = /(?:id|key|cod|no|num|number|sku|isbn|ref)$/;

const stemName = (name: string): string[] => splitNameWords(name).map(stemWord);

function listKeyTypedColumns({ kind, columns }: TableProfile): ColumnProfile[] {
  if (kind !== "table") return [];
  return columns.filter(
    (column) => ["integer", "text"].includes(column.kind) && !column.secret && column.nativeType !== "boolean",
  );
}

export function isDeclaredUnique(table: TableProfile, column: ColumnProfile): boolean {
  if (column.primaryKey && table.columns.filter((other) => other.primaryKey).length === 1) return true;
  return table.indexes.some(({ unique, columns }) => unique && columns.length === 1 && columns[0] === column.name);
}

/** Imported tables declare no keys, so uniqueness is inferred from the distinct count. */
function isCandidateKey({ table, column }: Pick<KeyColumn, "table" | "column">): boolean {
  if (isDeclaredUnique(table, column)) return true;
  const sampledRowCount = table.estimated ? Math.min(100, table.rowCount ?? 100) : (table.rowCount ?? 0);
  return sampledRowCount > 1 && (column.distinct ?? 0) >= sampledRowCount;
}

/** Everything that `listJoinCandidates` reads from a table's statistics. */
export function getKeySignature(table: TableProfile): string {
  return JSON.stringify(
    listKeyTypedColumns(table).map((column) => [column.name, column.kind, isCandidateKey({ table, column })]),
  );
}

function isNamedAfterOwnTable({ tableStem, columnStem }: KeyColumn): boolean {
  return columnStem.startsWith(tableStem) && genericKeyNames.has(columnStem.slice(tableStem.length));
}

/** Scores how strongly the names suggest that `from` references `to`; 0 for no evidence. */
function scoreNameMatch(from: KeyColumn, to: KeyColumn): number {
  if (from.table === to.table) {
    return to.columnStem === "id" && /^(?:parent|manager)id$/.test(from.columnStem) ? 1 : 0;
  }
  const isGenericName = genericKeyNames.has(to.columnStem);
  const fullName = isGenericName ? to.tableStem + to.columnStem : to.columnStem;
  if (isGenericName || isNamedAfterOwnTable(to)) {
    if (from.columnStem === fullName) return 4;
    // `race_results.race_result_id` is that table's own key, though it ends like the key of `results`.
    if (from.suffixes.includes(fullName) && !isNamedAfterOwnTable(from)) return 3;
    // An integer column with a plural name, such as `items`, is a count.
    const isCount = from.column.kind === "integer" && /[^su]s$/i.test(from.column.name);
    if (from.columnStem === to.tableStem && !isCount) return 2;
  }
  if (isGenericName || from.columnStem !== to.columnStem || from.columnStem.startsWith(from.tableStem)) return 0;
  // Of two columns with the same name, only the non-unique one can be the foreign key.
  if (isDeclaredUnique(from.table, from.column)) return 0;
  if (to.column.primaryKey && isDeclaredUnique(to.table, to.column)) return 1;
  return !isCandidateKey(from) && isSharedKey(to) ? 1 : 0;
}

/** Whether a column of the same name in another table may refer to `key`. Spreadsheets are keyed by their first text column. */
function isSharedKey({ table, column, tableStem, columnStem }: KeyColumn): boolean {
  const isFirstText = column === table.columns.find(({ kind }) => kind === "text");
  const hasPrimaryKey = table.columns.some(({ primaryKey }) => primaryKey);
  return keySuffix.test(columnStem) || columnStem === tableStem || (isFirstText && !hasPrimaryKey);
}

/** The names under which `key` can score. Omitting the rest avoids comparing all pairs of same-named columns. */
function listReferenceNames(key: KeyColumn): string[] {
  const { tableStem, columnStem, column } = key;
  if (genericKeyNames.has(columnStem)) return [tableStem + columnStem, tableStem];
  return isNamedAfterOwnTable(key) || isSharedKey(key) || column.primaryKey ? [columnStem, tableStem] : [];
}

/** Pairs each column that has no declared foreign key with the keys that its name may refer to. */
export function listJoinCandidates(tables: TableProfile[], declared: Join[]): JoinCandidate[] {
  const suffixesByName = new Map<string, string[]>();
  const columns = tables.flatMap((table) => {
    const tableStem = stemName((table.id?.name ?? table.name).replace(/^(?:tbl|dim|ref|t)_/i, "")).join("");
    return listKeyTypedColumns(table).map((column): KeyColumn => {
      const suffixes = suffixesByName.getOrInsertComputed(column.name, (name) =>
        stemName(name).map((_, start, stems) => stems.slice(start).join("")),
      );
      return { table, column, tableStem, columnStem: suffixes[0] ?? "", suffixes };
    });
  });
  const keysByName = new Map<string, KeyColumn[]>();
  for (const key of columns.filter(isCandidateKey)) {
    for (const name of listReferenceNames(key)) keysByName.getOrInsert(name, []).push(key);
  }
  const declaredColumns = new Set(
    declared.flatMap(({ from }) => from.columns.map((column) => `${from.table}\0${column}`)),
  );
  const toSide = ({ table, column }: KeyColumn): JoinCandidate["from"] => ({ table: table.name, column: column.name });

  return columns.flatMap((from) => {
    if (declaredColumns.has(`${from.table.name}\0${from.column.name}`)) return [];
    const keys = new Set([...from.suffixes, from.tableStem].flatMap((name) => keysByName.get(name) ?? []));
    return [...keys].flatMap((to) => {
      const score = scoreNameMatch(from, to);
      const bonus = (to.column.primaryKey ? 0.5 : 0) + (to.table.id?.schema === from.table.id?.schema ? 0.25 : 0);
      return score > 0 ? [{ from: toSide(from), to: toSide(to), score: score + bonus }] : [];
    });
  });
}

/** For each referencing column, the confirmed candidate with the highest score, unless two share it. */
export function selectJoins(confirmed: JoinCandidate[]): Join[] {
  const groups = Map.groupBy(confirmed, ({ from }) => `${from.table}\0${from.column}`);
  const toSide = ({ table, column }: JoinCandidate["from"]): Join["from"] => ({ table, columns: [column] });
  return [...groups.values()].flatMap((group) => {
    const [best, next] = group.sort((first, second) => second.score - first.score);
    return best && best.score !== next?.score ? [{ from: toSide(best.from), to: toSide(best.to), inferred: true }] : [];
  });
}
