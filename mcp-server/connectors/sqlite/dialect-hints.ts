import type { SqlToken } from "@/core/sql/sql-tokens";

/** Each pattern is tested on the statement's tokens, joined by spaces, with strings and quoted names blanked. */
const dialectHints: [pattern: RegExp, hint: string][] = [
  [/\bSELECT (DISTINCT )?TOP [\d(]/, "SQLite has no TOP. End the query with LIMIT n."],
  [/\bFETCH (FIRST|NEXT)\b|\bOFFSET \d+ ROWS?\b/, "SQLite has no FETCH FIRST. Use LIMIT n OFFSET m."],
  [/: :/, "SQLite has no :: cast. Use CAST(x AS REAL), or date(x) for a date."],
  [/\bILIKE\b/, "SQLite has no ILIKE. Its LIKE ignores the case of ASCII letters."],
  [/\b(RLIKE|SIMILAR TO|REGEXP_LIKE)\b|~ \*? ?'/, "Match a regular expression with x REGEXP 'pattern'."],
  [/\bINTERVAL ['\d-]/, "SQLite has no INTERVAL. Use date(x, '-7 days') or date(x, '+1 month')."],
  [
    /\bEXTRACT \(/,
    "SQLite has no EXTRACT. Use CAST(strftime('%Y', x) AS INTEGER), with %m or %d for the month or day.",
  ],
  [/[=<>,(] (DATE|TIMESTAMP) '|\b(BETWEEN|AND) (DATE|TIMESTAMP) '/, "Write a date as plain text: '2025-01-31'."],
  [/\bAT TIME ZONE\b/, "Use at_time_zone(x, 'Europe/Oslo') in place of AT TIME ZONE."],
  [
    /\b(DATEADD|DATEDIFF|TIMESTAMPDIFF|DATEPART) \(/,
    "Use date(x, '+1 day') to shift a date, and julianday(a) - julianday(b) for the days between two.",
  ],
  [/\bQUALIFY\b/, "SQLite has no QUALIFY. Select the window function in a subquery, and filter on it outside."],
  [/\bDISTINCT ON \(/, "SQLite has no DISTINCT ON. Keep the rows where row_number() OVER (PARTITION BY …) is 1."],
  [
    /\bWITHIN GROUP\b/,
    "SQLite has no WITHIN GROUP. Use median(x), percentile(x, 90) or group_concat(x, ', ' ORDER BY y).",
  ],
  [/\bSEPARATOR '|\b(LISTAGG|ARRAY_AGG) \(/, "Use group_concat(x, ', ') or json_group_array(x)."],
  [/\b(ROLLUP|CUBE|GROUPING SETS)\b/, "SQLite has no ROLLUP, CUBE or GROUPING SETS. Add the totals with UNION ALL."],
  [/\b(GROUP|ORDER) BY ALL\b/, "SQLite has no GROUP BY ALL or ORDER BY ALL. List the columns."],
  [/[=<>] (ANY|ALL|SOME) \(/, "SQLite has no ANY or ALL. Use IN, or compare with a subquery's min or max."],
  [
    /\b(LEFT|RIGHT) \(|\bSUBSTRING \( [^(),]+ FROM\b/,
    "Use substr(x, 1, n) for the first n characters, and substr(x, -n) for the last.",
  ],
  [/\b(POSITION|CHARINDEX|STRPOS|LOCATE) \(/, "Use instr(text, part) for the position of a substring."],
  [/\b(GREATEST|LEAST) \(/, "Use max(a, b) and min(a, b) in place of GREATEST and LEAST."],
  [/\b(NVL|ISNULL) \(/, "Use coalesce(x, y) to replace NULL."],
  [/\b(LEN|CHAR_LENGTH) \(/, "Use length(x)."],
  [/\b(TRY_CAST|SAFE_CAST|CONVERT) \(/, "Use CAST(x AS REAL), CAST(x AS INTEGER) or CAST(x AS TEXT)."],
  [
    /\b(UNNEST \(|LATERAL\b|(CROSS|OUTER) APPLY\b)/,
    "Use json_each(x) to expand a JSON list, or a correlated subquery.",
  ],
];

/** For a statement that SQLite rejected: the SQLite equivalents of the other dialects' syntax in it. */
export function findDialectHint(tokens: SqlToken[]): string | undefined {
  const placeholders: Partial<Record<SqlToken["kind"], string>> = { string: "''", name: "_" };
  const text = tokens.map(({ kind, text }) => placeholders[kind] ?? text.toUpperCase()).join(" ");
  const hints = dialectHints.filter(([pattern]) => pattern.test(text)).map(([, hint]) => hint);
  return hints.slice(0, 3).join(" ") || undefined;
}
