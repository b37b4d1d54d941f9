export function quoteIdentifier(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** Only for SQL shown to users and run verbatim. Everywhere else, bind the value. */
export function quoteText(text: string): string {
  // SQLite's parser stops at a NUL.
  return text.includes("\0")
    ? `(${text.split("\0").map(quoteText).join(" || char(0) || ")})`
    : `'${text.replaceAll("'", "''")}'`;
}
