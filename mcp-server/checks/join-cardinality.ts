import { getTableId } from "@/core/contract/schema";
import { combineConditions, createBinary, createColumn, createLiteral } from "@/core/sql/expressions";
import { splitCommas, splitTopLevel } from "@/core/sql/parentheses";
import { getKeyword, type SqlToken } from "@/core/sql/sql-tokens";
import type { CheckContext } from "./check-context";
import { passesRowsThrough, type RowOrigin } from "./row-identity";
import type { Select, Source } from "./statement/parse-statement";
import { type Reference, resolveReference } from "./statement/references";
import { isAggregated, resolveTerm } from "./statement/select-parts";
import { getTermAt, joinTokens } from "./statement/tokens";

/** Whether no two rows of `source` agree in all of `columns`. */
type UniquenessTest = (source: Source, columns: Reference[]) => boolean | Promise<boolean>;

/** Proves from its equality conditions that the FROM clause has each row of `origins` at most once. */
export async function isEachRowUnique(
  select: Select,
  origins: RowOrigin[],
  isUnique: UniquenessTest,
): Promise<boolean> {
  const groups = Map.groupBy(origins, ({ path }) => path[0] as Source);
  for (const [source, group] of groups) {
    const inner = group.map((origin) => ({ ...origin, path: origin.path.slice(1) }));
    const isTraced = passesRowsThrough(source.select) && inner.every(({ path }) => path.length > 0);
    if (isTraced && !(await isEachRowUnique(source.select as Select, inner, isUnique))) return false;
  }
  const equalities = listEqualities(select);
  const determined = new Set(groups.keys());
  for (let count = -1; count !== determined.size;) {
    count = determined.size;
    for (const source of select.sources.filter((candidate) => !determined.has(candidate))) {
      const columns = equalities.flatMap(([own, other]) =>
        own.source === source && determined.has(other.source) ? own : [],
      );
      if (await isUnique(source, columns)) determined.add(source);
    }
  }
  return determined.size === select.sources.length;
}

/** Pairs of columns that every joined row has equal, in both orders. */
function listEqualities(select: Select): [Reference, Reference][] {
  const conditions = select.sources.flatMap(({ condition }) =>
    getKeyword(condition[0]) === "ON" ? [condition.slice(1)] : [],
  );
  const comparisons = [...conditions, select.clauses.WHERE ?? []]
    .filter((tokens) => splitTopLevel(tokens, (token) => getKeyword(token) === "OR").length === 1)
    .flatMap((tokens) => splitTopLevel(tokens, (token) => getKeyword(token) === "AND"))
    .map((tokens) => {
      const left = getTermAt(tokens, 0);
      const right = tokens[left.length]?.text === "=" ? getTermAt(tokens, left.length + 1) : [];
      // Only the keywords of the next join may follow.
      const isWhole = tokens.slice(left.length + 1 + right.length).every(({ kind }) => kind === "word");
      return isWhole ? [resolveReference(left, select), resolveReference(right, select)] : [];
    });
  const usings = select.sources.flatMap((source) => {
    const names =
      getKeyword(source.condition[0]) === "USING" ? splitCommas(getTermAt(source.condition, 1).slice(1, -1)) : [];
    return names.map((name) => [
      resolveReference(name, select),
      resolveReference(name, { ...select, sources: [source] }),
    ]);
  });
  return [...comparisons, ...usings].flatMap(([left, right]): [Reference, Reference][] =>
    left && right
      ? [
          [left, right],
          [right, left],
        ]
      : [],
  );
}

/** Uses declared keys and GROUP BY clauses, and reads no rows. */
export function isDeclaredUnique({ table, select }: Source, columns: Reference[]): boolean {
  if (select) {
    const normalize = (tokens: SqlToken[] = []): string => joinTokens(tokens).toLowerCase();
    const expressions = columns.map(({ definition }) => normalize(definition?.tokens));
    const groups = splitCommas(select.clauses.GROUP).map((term) => normalize(resolveTerm(term, select)));
    return !select.isCompound && isAggregated(select) && groups.every((group) => expressions.includes(group));
  }
  const names = columns.map(({ stored }) => stored?.column.name);
  const primaryKey = table?.columns.filter((column) => column.primaryKey).map(({ name }) => name) ?? [];
  const keys = [primaryKey, ...(table?.indexes.filter(({ unique }) => unique).map((index) => index.columns) ?? [])];
  return keys.some((key) => key.length > 0 && key.every((name) => names.includes(name)));
}

/** Also reads the joined columns of a table that declares no key, which costs less than grouping a large join. */
export function createStoredUniquenessTest(context: CheckContext): UniquenessTest {
  return async (source, columns) => {
    if (isDeclaredUnique(source, columns)) return true;
    const groupBy = columns.flatMap(({ stored }) => (stored ? createColumn(stored.column.name) : []));
    if (source.table?.kind !== "table" || groupBy.length === 0 || !context.mayScan(source.table)) return false;
    const { rows } = await context.runProbe({
      select: [{ expression: createLiteral(1) }],
      from: { type: "table", table: getTableId(source.table) },
      where: combineConditions(
        "and",
        groupBy.map((operand) => ({ type: "isNull", operand, negated: true })),
      ),
      groupBy,
      having: createBinary({ type: "aggregate", name: "count", args: [] }, ">", 1),
      limit: 1,
    });
    return rows.length === 0;
  };
}
