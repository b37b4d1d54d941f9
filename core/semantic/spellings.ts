import { createLiteral, createValueTest } from "../sql/expressions";
import type { SqlExpression, SqlValue } from "../sql/select-query";
import type { Encoding } from "./semantic-model";

type TrimmedEncoding = Extract<Encoding, { type: "trimmed" }>;

/** Removes spaces only, as SQL's `trim` does. */
export function trimSpaces(text: string): string {
  return text.replace(/^ +| +$/g, "");
}

/** The trimmed stored values that count as `value`. The first is the one that a result shows. */
export function listSpellings(value: SqlValue, { spellings = [] }: TrimmedEncoding): string[] {
  const text = trimSpaces(String(value));
  return spellings.find(([first]) => first?.toLowerCase() === text.toLowerCase()) ?? [text];
}

/** Lists the spellings, since `lower` would show no stored value, and folds only ASCII letters in SQLite. */
export function mergeSpellings(trimmed: SqlExpression, { spellings = [] }: TrimmedEncoding): SqlExpression {
  const branches = spellings.map((values) => ({
    condition: createValueTest(trimmed, values),
    result: createLiteral(values[0] as string),
  }));
  return branches.length > 0 ? { type: "case", branches, otherwise: trimmed } : trimmed;
}
