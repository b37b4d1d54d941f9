import type { RowSort } from "@/lib/results/arrange-rows";

export const operatorLabels = {
  contains: "contains",
  starts_with: "starts with",
  eq: "is",
  ne: "is not",
  gt: "is over",
  gte: "is at least",
  lt: "is under",
  lte: "is at most",
  is_null: "is NULL",
  not_null: "is not NULL",
} as const;

export type BrowseOperator = keyof typeof operatorLabels;

export interface ColumnFilter {
  column: string;
  op: BrowseOperator;
  value: string;
}

/** The table browser's filters, sort and offset. Stored in the URL, so that Back, reload and links work. */
export interface BrowseState {
  filters: ColumnFilter[];
  sort?: { column: string; direction: RowSort["direction"] };
  offset: number;
}

export const requiresValue = (op: BrowseOperator): boolean => op !== "is_null" && op !== "not_null";

export function describeFilter({ column, op, value }: ColumnFilter): string {
  const operand = requiresValue(op) ? ` ${value || "(empty)"}` : "";
  return `${column} ${operatorLabels[op]}${operand}${op === "ne" ? " (including NULL)" : ""}`;
}

export function parseBrowseState(params: Pick<URLSearchParams, "get" | "getAll">): BrowseState {
  const [ops, values] = [params.getAll("op"), params.getAll("value")];
  const filters = params.getAll("column").flatMap((column, index) => {
    const op = ops[index] ?? "";
    return Object.hasOwn(operatorLabels, op) ? [{ column, op: op as BrowseOperator, value: values[index] ?? "" }] : [];
  });
  const column = params.get("sort");
  const direction = params.get("order") === "descending" ? "descending" : "ascending";
  const offset = Number(params.get("offset"));
  return {
    filters,
    sort: column === null ? undefined : { column, direction },
    offset: Number.isSafeInteger(offset) && offset > 0 ? offset : 0,
  };
}

export function serializeBrowseState(table: string, { filters, sort, offset }: BrowseState): URLSearchParams {
  const params = new URLSearchParams({ table });
  for (const filter of filters) {
    params.append("column", filter.column);
    params.append("op", filter.op);
    params.append("value", filter.value);
  }
  if (sort) {
    params.set("sort", sort.column);
    params.set("order", sort.direction);
  }
  if (offset > 0) params.set("offset", String(offset));
  return params;
}
