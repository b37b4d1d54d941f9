import type { Cell } from "@/core/contract/rows";
import type { CheckContext } from "./check-context";
import { findCalls, joinTokens, type TokenEdit } from "./statement/tokens";

/** Ignores row order, the type of a number, and the last bits of a floating-point sum. */
function normalizeRows(rows: Cell[][]): string {
  const normalizeCell = (cell: Cell): unknown =>
    typeof cell === "number" || (typeof cell === "string" && /^-?\d+\.\d+$/.test(cell))
      ? Number(Number(cell).toPrecision(12))
      : cell;
  return rows
    .map((row) => JSON.stringify(row.map(normalizeCell)))
    .sort()
    .join();
}

/** Whether `edits` change the statement's rows, which shows that a suspected mistake affects this result. */
export async function changesResult(context: CheckContext, edits: TokenEdit[]): Promise<boolean> {
  const { tokens } = context.statement;
  const isRandom = context.selects.some((select) => findCalls(select.tokens, /^RAND(?:OM)?$/).length > 0);
  if (edits.length === 0 || isRandom) return false;
  // The engine rejects the variant where the edited expression has another type, such as an interval.
  const variant = await context.tryProbe(joinTokens(tokens, edits));
  if (!variant) return false;
  return normalizeRows(variant.rows) !== normalizeRows((await context.runProbe(joinTokens(tokens))).rows);
}
