import type { Cell } from "@/core/contract/rows";
import { getColumnRoles, type ResultTable } from "@/lib/results/column-roles";

const maxMeasures = 8;
const maxLabelChars = 120;

/** One line for each measure of `table`: its total, its mean, and its extremes with the labels of their rows. */
export function summarizeMeasures(table: ResultTable): string[] {
  const roles = getColumnRoles(table);
  const labelColumns = [...roles.keys()].filter((index) => !["measure", "prose", "other"].includes(roles[index] ?? ""));
  const describeCell = (row: Cell[], column: number): string => {
    const labels = labelColumns.slice(0, 2).map((index) => row[index] ?? null);
    // Labels are not truncated: the start of a key would no longer be recognized and masked.
    return labels.length > 0 && JSON.stringify(labels).length <= maxLabelChars
      ? `${row[column]} at ${JSON.stringify(labels)}`
      : String(row[column]);
  };
  const measures = [...table.columns.entries()].filter(([column]) => roles[column] === "measure");

  return measures.slice(0, maxMeasures).flatMap(([column, { name }]) => {
    const rows = table.rows
      .filter((row) => row[column] !== null && row[column] !== "")
      .toSorted((first, second) => Number(first[column]) - Number(second[column]));
    const [lowest, highest] = [rows[0], rows.at(-1)];
    // A number held as text has more digits than a sum of doubles would keep.
    if (!lowest || !highest || rows.some((row) => typeof row[column] !== "number")) return [];
    const total = rows.reduce((sum, row) => sum + Number(row[column]), 0);
    const statistics = [
      `total ${Number.isInteger(total) ? total : Number(total.toPrecision(12))}`,
      `mean ${Number((total / rows.length).toPrecision(8))}`,
      `lowest ${describeCell(lowest, column)}`,
      `highest ${describeCell(highest, column)}`,
    ];
    return `${JSON.stringify(name)}: ${statistics.join(", ")}`;
  });
}
