import type { Dialect } from "./dialect";
import type { LookupSource, SqlValue } from "./select-query";

/** The alias under which a lookup gives each key's `position` and `score`. */
export const lookupAlias = "search_hit";

/** An integer beyond 2^53 keeps its digits as text. Binary data is an array that holds its hexadecimal digits. */
function parseKey(json: string): (SqlValue | [string])[] {
  const revive = (_key: string, value: unknown, context?: { source?: string }): unknown =>
    Number.isInteger(value) && !Number.isSafeInteger(value) ? context?.source : value;
  return [JSON.parse(json, revive)].flat();
}

/** Joins a VALUES list of the keys to `table`, which is a FROM item with the source's alias. */
export function compileValuesLookup(source: LookupSource, table: string, dialect: Dialect): string {
  const { key, keys, scores, columnTypes = {} } = source;
  // VALUES needs a row, and a row of NULL keys matches nothing under `=`.
  const keyRows = keys.length > 0 ? keys.map(parseKey) : [key.columns.map(() => null)];
  // A column of VALUES has one type, so its numbers become text if any of its values is text.
  const isText = key.columns.map((_, index) => keyRows.some((values) => typeof values[index] === "string"));
  const rows = keyRows.map((keyRow, position) => {
    const values = keyRow.map((value, index) => (isText[index] && typeof value === "number" ? String(value) : value));
    const literals = [position, scores?.[position] ?? 0, ...values].map((value) =>
      Array.isArray(value)
        ? dialect.functions.fromHex([dialect.formatLiteral(value[0]), "", ""], undefined)
        : dialect.formatLiteral(value),
    );
    return literals.join(", ");
  });
  const keyNames = key.columns.map((_, index) => `key_${index + 1}`);
  const equalities = key.columns.map((name, index) => {
    const column = `${dialect.quoteIdentifier(source.alias)}.${dialect.quoteIdentifier(name)}`;
    const [value, type] = [`${lookupAlias}.${keyNames[index]}`, Object.hasOwn(columnTypes, name) && columnTypes[name]];
    const equality = `${column} = ${type ? dialect.functions.castToType([value, "", ""], type) : value}`;
    return key.isUnique || keys.length === 0 ? equality : `(${equality} OR ${column} IS NULL AND ${value} IS NULL)`;
  });
  const names = ["position", "score", ...keyNames].map((name) => dialect.quoteIdentifier(name));
  // The empty first branch of a union gives each key the type and collation of its column.
  const header = ["0", "0", ...key.columns.map(dialect.quoteIdentifier)].map(
    (sql, index) => `${sql} AS ${names[index]}`,
  );
  const values = dialect.lacksValuesTable
    ? `(SELECT ${[`${header.join(", ")} FROM ${table} WHERE FALSE`, ...rows].join(" UNION ALL SELECT ")}) AS ${lookupAlias}`
    : `(VALUES (${rows.join("), (")})) AS ${lookupAlias} (${names.join(", ")})`;
  return `${values} JOIN ${table} ON ${equalities.join(" AND ")}`;
}
