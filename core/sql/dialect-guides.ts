import type { DialectName } from "./dialect";

/** Each dialect's display name, and the syntax rules that a model's prompt states. */
export const dialectGuides: Record<DialectName, { label: string; rules: string }> = {
  sqlite: { label: "SQLite", rules: "Quote names with double quotes and text with single quotes." },
  duckdb: { label: "DuckDB", rules: "Quote names with double quotes and text with single quotes. ILIKE ignores case." },
  postgres: {
    label: "PostgreSQL",
    rules:
      "Quote text with single quotes, and names that have capitals with double quotes. ILIKE ignores case. Dividing integers truncates. Round averages and ratios with round(x::numeric, 2). Compare booleans with TRUE or FALSE, although results show 1 and 0.",
  },
  mysql: {
    label: "MySQL",
    rules:
      "Quote names with backticks and text with single quotes. Join text with concat(), and format dates with date_format(). There is no FULL JOIN, FILTER or NULLS LAST.",
  },
  trino: {
    label: "Trino",
    rules:
      "Quote names with double quotes and text with single quotes. Write dates as DATE '2025-03-31'. LIKE is case-sensitive. Dividing integers truncates. GROUP BY cannot use an alias. Compare booleans with TRUE or FALSE, although results show 1 and 0.",
  },
};
