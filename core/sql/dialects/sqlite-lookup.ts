import { lookupAlias } from "../compile-lookup";
import { quoteText } from "../quote";
import { quoteIdentifierIfNeeded } from "../quote-if-needed";
import type { LookupSource } from "../select-query";

/** JSON has no BLOB type, so a BLOB in a key is a one-element array of its hexadecimal digits. */
export function decodeKeyValue(json: string, index: number): string {
  return `iif(json_type(${json}, '$[${index}]') = 'array', unhex(${json} ->> '$[${index}][0]'), ${json} ->> ${index})`;
}

/** One JSON literal is parsed much faster than a VALUES list. CROSS JOIN makes the keys the outer loop. */
export function compileJsonLookup({ alias, key, keys, scores }: LookupSource, table: string): string {
  const json = scores ? `{${keys.map((value, index) => `"${scores[index]}":${value}`)}}` : `[${keys}]`;
  const hits = `SELECT rowid AS position, CAST(key AS REAL) AS score, value FROM json_each(${quoteText(json)})`;
  const value = `${lookupAlias}.value`;
  const tests = key.columns.map((name, index) => {
    const column = `${quoteIdentifierIfNeeded(alias)}.${quoteIdentifierIfNeeded(name)}`;
    if (key.isRowId) return `${column} = ${value}`;
    return `${column} IS ${decodeKeyValue(value, index)}${key.isUnique ? "" : " COLLATE BINARY"}`;
  });
  return `(${hits}) AS ${lookupAlias} CROSS JOIN ${table} ON ${tests.join(" AND ")}`;
}
