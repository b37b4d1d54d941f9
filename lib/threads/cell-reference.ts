/** A cell of an answer's results. `step` is the index of the result's call among the answer's tool calls. */
export interface CellReference {
  step: number;
  row: number;
  column: number;
}

/** A larger set in one column, such as the operands of a total, is written as that whole column. */
const maxListedCells = 40;

/** The `row` of a reference to a whole column. */
export const everyRow = -1;

/** Formats the `data-cells` attribute of a figure. */
export function formatCellReferences(cells: CellReference[]): string {
  const columns = Map.groupBy(cells, ({ step, column }) => `${step},${column}`).values();
  const references = [...columns].flatMap((group) =>
    group.map(({ step, row, column }) => `${step},${group.length > maxListedCells ? everyRow : row},${column}`),
  );
  return [...new Set(references)].join(" ");
}

export function parseCellReferences(text: string): CellReference[] {
  return text.split(" ").map((reference) => {
    const [step = 0, row = 0, column = 0] = reference.split(",").map(Number);
    return { step, row, column };
  });
}
