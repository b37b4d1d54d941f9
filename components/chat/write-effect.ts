import { formatCount, formatNumber } from "@/core/text/format-text";
import type { WriteRecord } from "@/lib/threads/chat-message";

const verbs: Record<WriteRecord["state"], { change: string; drop: string; remove: string }> = {
  proposed: { change: "will change", drop: "will drop", remove: "will delete" },
  applying: { change: "changes", drop: "drops", remove: "deletes" },
  applied: { change: "changed", drop: "dropped", remove: "deleted" },
  rejected: { change: "would have changed", drop: "would have dropped", remove: "would have deleted" },
  undone: { change: "had changed", drop: "had dropped", remove: "had deleted" },
};

/** Describes a write's effect, from its dry run or its execution. */
export function describeEffect({
  state,
  effect: { rows_affected, rows_changed, rows_replaced, drops },
}: WriteRecord): string {
  const { change, drop, remove } = verbs[state];
  const droppedRows = drops.reduce((total, { rows = 0 }) => total + rows, 0);
  const indirectRowCount = rows_changed - rows_affected - droppedRows;
  const cascadeClause =
    indirectRowCount > 0 ? `, ${formatNumber(indirectRowCount)} of them through cascades and triggers` : "";
  const replaceSentence = rows_replaced
    ? ` To make room, it ${remove} ${formatCount(rows_replaced, "existing row")}.`
    : "";
  const changes = `It ${change} ${formatCount(rows_changed, "row")}${cascadeClause}.${replaceSentence}`;
  if (drops.length === 0) return changes;

  const names = drops.map(
    ({ type, name, rows }) => `the ${type} ${name}${rows === undefined ? "" : ` (${formatCount(rows, "row")})`}`,
  );
  const dropSentence = `It ${drop} ${new Intl.ListFormat("en").format(names)}.`;
  return rows_changed > droppedRows ? `${dropSentence} ${changes}` : dropSentence;
}
