import type { Cell } from "@/core/contract/rows";

export type RowComparison = "same" | "extra columns" | "other rows";

/** Rounds to 10 significant digits, since floating-point sums depend on the order of addition. */
function toCellKey(cell: Cell): string {
  // strftime('%Y', …) returns a year as text, which is the same answer as the integer.
  if (typeof cell === "string" && /^(19|20)\d\d$/.test(cell)) return cell;
  return JSON.stringify(typeof cell === "number" && !Number.isInteger(cell) ? Number(cell.toPrecision(10)) : cell);
}

/**
 * Whether some of the answer's columns, in any order, hold exactly the reference's rows. Repeated rows count, and the
 * order of the rows does only if `ordered`.
 */
export function compareRows(answer: Cell[][], reference: Cell[][], ordered: boolean): RowComparison {
  if (answer.length !== reference.length) return "other rows";
  const [actual, expected] = [answer, reference].map((rows) => rows.map((row) => row.map(toCellKey))) as [
    string[][],
    string[][],
  ];
  const [width = 0, expectedWidth = 0] = [actual[0]?.length, expected[0]?.length];

  function projectRows(rows: string[][], columns: number[]): string {
    const lines = rows.map((row) => columns.map((column) => row[column]).join());
    return (ordered ? lines : lines.sort()).join("\n");
  }

  /** Backtracking search for an answer column that matches each reference column. */
  function extendColumnMapping(mappedColumns: number[]): boolean {
    if (mappedColumns.length === expectedWidth) return true;
    const target = projectRows(expected, [...mappedColumns.keys(), mappedColumns.length]);
    return Array.from({ length: width }, (_, column) => column)
      .filter((column) => !mappedColumns.includes(column))
      .some(
        (column) =>
          projectRows(actual, [...mappedColumns, column]) === target && extendColumnMapping([...mappedColumns, column]),
      );
  }

  if (!extendColumnMapping([])) return "other rows";
  return width > expectedWidth ? "extra columns" : "same";
}
