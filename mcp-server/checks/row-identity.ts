import type { TableProfile } from "@/core/contract/schema";
import type { SqlToken } from "@/core/sql/sql-tokens";
import type { CheckContext } from "./check-context";
import type { Select, Source } from "./statement/parse-statement";
import { listReferences, type StoredColumn } from "./statement/references";
import { isAggregated } from "./statement/select-parts";
import { joinTokens, type TokenEdit } from "./statement/tokens";

/** A source whose rows supply an expression's values. */
export interface RowOrigin {
  /** The sources from the outer SELECT inwards. All but the last are subqueries, CTEs or views that pass rows through. */
  path: Source[];
  stored?: StoredColumn;
  /** The columns that identify a row, where that is not the source's own key. */
  key?: string[];
}

/** Whether each of the SELECT's rows is one row of its FROM clause. */
export function passesRowsThrough(select: Select | undefined): select is Select {
  return select !== undefined && !select.isDistinct && !select.isCompound && !isAggregated(select);
}

/** Traces an expression's columns to their sources. A computed column also counts as a row of its own subquery. */
export function listRowOrigins(tokens: SqlToken[], select: Select): RowOrigin[] {
  return listReferences(tokens, select).flatMap(({ source, definition, stored }): RowOrigin[] => {
    if (!select.sources.includes(source)) return [];
    const inner =
      definition && passesRowsThrough(definition.select) ? listRowOrigins(definition.tokens, definition.select) : [];
    if (inner.length === 0) return [{ path: [source], stored }];
    return inner.map((origin) => ({ ...origin, path: [source, ...origin.path] }));
  });
}

function getRowKey({ rowId, columns, kind }: TableProfile): string[] {
  if (kind === "view") return [];
  return rowId ? [rowId] : columns.filter(({ primaryKey }) => primaryKey).map(({ name }) => name);
}

/**
 * Rewrites the FROM clause of `select` so that `keys` identify the rows of `origins`. Undefined if that would take a
 * scan of a remote table.
 */
export function exposeRowKeys(
  context: CheckContext,
  select: Select,
  origins: RowOrigin[],
  depth = 0,
): { from: string; keys: string[] } | undefined {
  const keys: string[] = [];
  const edits: TokenEdit[] = [];
  for (const [source, group] of Map.groupBy(origins, ({ path }) => path[0] as Source)) {
    const index = select.sources.indexOf(source);
    const alias = source.alias?.text ?? `asklite_source_${index}`;
    const replaceSource = (sql: string, names: string[]): void => {
      edits.push({
        first: source.tokens[0] as SqlToken,
        last: source.tokens.at(-1) as SqlToken,
        text: `(${sql}) AS ${alias}`,
      });
      keys.push(...names.map((name) => `${alias}.${name}`));
    };
    const keyName = `asklite_key_${depth}_${index}`;

    if (source.select && group.every(({ path }) => path.length > 1)) {
      const { prefix, tokens, clauses } = source.select;
      const innerOrigins = group.map((origin) => ({ ...origin, path: origin.path.slice(1) }));
      const inner = exposeRowKeys(context, source.select, innerOrigins, depth + 1);
      if (!inner) return undefined;
      const names = inner.keys.map((_, position) => `${keyName}_${position}`);
      const items = [joinTokens(clauses.SELECT), ...inner.keys.map((key, position) => `${key} AS ${names[position]}`)];
      const rest = joinTokens(tokens.slice(tokens.indexOf(clauses.FROM?.at(-1) as SqlToken) + 1));
      replaceSource(`${prefix} SELECT ${items.join(", ")} FROM ${inner.from} ${rest}`, names);
      continue;
    }
    const key = group[0]?.key ?? (source.table ? getRowKey(source.table) : []);
    if (key.length > 0) keys.push(...key.map((name) => `${alias}.${context.catalog.dialect.quoteIdentifier(name)}`));
    else if (source.table && !context.mayScan(source.table)) return undefined;
    else
      replaceSource(
        `SELECT *, row_number() OVER () AS ${keyName} FROM ${joinTokens(source.relation)} AS asklite_rows`,
        [keyName],
      );
  }
  return { from: joinTokens(select.clauses.FROM, edits), keys };
}
