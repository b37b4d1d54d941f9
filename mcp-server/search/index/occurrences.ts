import type { Database } from "better-sqlite3";
import { prepareCached } from "../../connectors/sqlite/statement-cache";
import { offsetLimit, type Positions, parsePositions } from "../postings";
import { isPrefixTerm } from "../text/tokenize";
import type { TermTable } from "./format";

/** Reads the positions of `term` from FTS5, which takes about 0.1 µs for each. */
export function readOccurrences(index: Database, table: TermTable, term: string, fieldCount: number): Positions {
  const cell = fieldCount === 1 ? "doc" : `(doc * ${fieldCount} + col)`;
  const isPrefix = isPrefixTerm(term);
  const termPredicate = isPrefix ? "term BETWEEN :term AND :term || char(0x10ffff)" : "term = :term";
  // One concatenated list transfers to JavaScript faster than a row per occurrence.
  const list = `CAST(group_concat(${cell} * ${offsetLimit} + offset) AS BLOB)`;
  const select = prepareCached<[Buffer | null, number]>(
    index,
    `SELECT ${list}, count(*) FROM ${table}_occurrences WHERE ${termPredicate}`,
  );
  const [bytes, count = 0] = select.raw().get({ term }) ?? [];
  const positions = bytes ? parsePositions(bytes, count) : new Float64Array();
  return isPrefix ? positions.sort() : positions;
}
