import { quoteIdentifier } from "./quote";

/** Keywords that SQLite rejects as unquoted identifiers in at least one context. */
const reservedWords = new Set(
  `add all alter and as autoincrement between case cast check collate commit constraint create cross current_date
  current_time current_timestamp default deferrable delete distinct drop else escape except exists false filter foreign
  from full glob group having if in index indexed inner insert intersect into is isnull join left like limit match
  natural not nothing notnull null on or order outer over primary raise recursive references regexp returning right
  select set table then to transaction true union unique update using values when where window with`.split(/\s+/),
);

export function isReservedWord(word: string): boolean {
  return reservedWords.has(word.toLowerCase());
}

/** Quotes `name` only if required, for SQL that users and models read. */
export function quoteIdentifierIfNeeded(name: string): string {
  return /^[\p{L}_][\p{L}\d_]*$/u.test(name) && !isReservedWord(name) ? name : quoteIdentifier(name);
}
