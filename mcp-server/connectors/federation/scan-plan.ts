import type { DuckDBConnection } from "@duckdb/node-api";
import { quoteText } from "@/core/sql/quote";
import { readText } from "../duckdb/session";
import type { TableFilter } from "./push-down";

/** The fields of DuckDB's logical plan that are read here. */
interface PlanNode {
  type: string;
  children?: PlanNode[];
  expressions?: PlanExpression[];
  names?: string[];
  column_indexes?: { index: number }[];
  projection_ids?: number[];
  projection_map?: number[];
  left_projection_map?: number[];
  right_projection_map?: number[];
  table_filters?: { filters?: { key: number; value: TableFilter }[]; multi_column_filters?: unknown[] };
  table_filters_by_projection?: boolean;
  function_data?: { schema?: string; table?: string };
  join_type?: string;
  conditions?: { left?: PlanExpression; right?: PlanExpression; comparison?: string }[];
  limit_val?: LimitValue;
  offset_val?: LimitValue;
}

type PlanExpression = { type: string; index?: number };
type LimitValue = { type: string; constant_integer: number };

interface ScanColumn {
  scan: Scan;
  column: string;
}

/** One read of a table by a statement. */
export interface Scan {
  /** The table's name in the federation. */
  table: string;
  columns: string[];
  filters: { column: string; filter: TableFilter }[];
  /** A row matters only if its `column` equals some value of `other`. */
  joinKeys: { column: string; other: ScanColumn }[];
  /** The statement uses only this many rows, whichever they are. */
  rowLimit?: number;
}

/** These move conditions to the scans. The others are disabled, since they may rely on the tables' being empty. */
const planningOptimizers =
  "expression_rewriter filter_pullup filter_pushdown cte_filter_pusher cte_inlining unused_columns".split(" ");

/** What `sql` needs from each table, for a caller that reads `maxRows` rows. Undefined if it cannot be determined. */
export async function listScans(
  connection: DuckDBConnection,
  sql: string,
  maxRows?: number,
): Promise<Scan[] | undefined> {
  const readPlan = async (optimize: boolean): Promise<PlanNode | undefined> =>
    JSON.parse(await readText(connection, `SELECT json_serialize_plan($1::VARCHAR, optimize := ${optimize})`, sql))
      .plans?.[0];
  const disabled = await readText(
    connection,
    `SELECT string_agg(name, ',') FROM duckdb_optimizers() WHERE name NOT IN (${planningOptimizers.map(quoteText)})`,
  );
  await connection.run(`SET disabled_optimizers = ${quoteText(disabled)}`);
  const root = (await readPlan(true)) ?? (await readPlan(false));
  await connection.run("SET disabled_optimizers = ''");
  if (!root) return undefined;
  const scans: Scan[] = [];
  traceColumns(root, scans, maxRows);
  return scans;
}

/** For each output of an operator, the scanned column that it repeats row by row. Undefined if that is not known. */
type Outputs = (ScanColumn | undefined)[] | undefined;

/** Adds the scans under `node` to `scans`. `rowLimit` is the number of rows that the parent operator reads. */
function traceColumns(node: PlanNode, scans: Scan[], rowLimit?: number): Outputs {
  const { type, children = [], function_data: data } = node;
  if (type === "LOGICAL_GET" && data?.table) return addScan(node, scans, rowLimit);
  const childLimit = type === "LOGICAL_PROJECTION" ? rowLimit : type === "LOGICAL_LIMIT" ? getLimit(node) : undefined;
  const [left, right] = children.map((child) => traceColumns(child, scans, childLimit));
  if ([node.projection_map, node.left_projection_map, node.right_projection_map].some((map) => map?.length))
    return undefined;
  if (type === "LOGICAL_FILTER") return left;
  if (type === "LOGICAL_PROJECTION") return node.expressions?.map((expression) => resolveReference(expression, left));
  if (type !== "LOGICAL_COMPARISON_JOIN" || !/^(?:INNER|LEFT|RIGHT)$/.test(node.join_type ?? "")) return undefined;
  for (const condition of node.conditions ?? []) {
    const [leftKey, rightKey] = [resolveReference(condition.left, left), resolveReference(condition.right, right)];
    if (condition.comparison !== "COMPARE_EQUAL" || !leftKey || !rightKey) continue;
    // The preserved side of an outer join needs its unmatched rows too.
    if (node.join_type !== "LEFT") leftKey.scan.joinKeys.push({ column: leftKey.column, other: rightKey });
    if (node.join_type !== "RIGHT") rightKey.scan.joinKeys.push({ column: rightKey.column, other: leftKey });
  }
  return left && right && [...left, ...right];
}

function resolveReference(expression: PlanExpression | undefined, input: Outputs): ScanColumn | undefined {
  return expression?.type === "BOUND_REF" ? input?.[expression.index ?? 0] : undefined;
}

function getLimit({ limit_val: limit, offset_val: offset }: PlanNode): number | undefined {
  if (limit?.type !== "CONSTANT_VALUE") return undefined;
  if (offset?.type === "UNSET") return limit.constant_integer;
  return offset?.type === "CONSTANT_VALUE" ? limit.constant_integer + offset.constant_integer : undefined;
}

function addScan(node: PlanNode, scans: Scan[], rowLimit?: number): Outputs {
  const { names = [], column_indexes: indexes = [], projection_ids: projection = [], function_data: data } = node;
  const { filters = [], multi_column_filters: otherFilters = [] } = node.table_filters ?? {};
  const columns = indexes.map(({ index }) => names[index]);
  const scan: Scan = {
    table: `${data?.schema}.${data?.table}`,
    columns: columns.filter((column) => column !== undefined),
    filters: filters.flatMap(({ key, value }) => {
      const column = node.table_filters_by_projection ? columns[key] : undefined;
      return column === undefined ? [] : { column, filter: value };
    }),
    joinKeys: [],
    rowLimit: filters.length + otherFilters.length === 0 && Number.isSafeInteger(rowLimit) ? rowLimit : undefined,
  };
  scans.push(scan);
  const outputs = projection.length > 0 ? projection.map((index) => columns[index]) : columns;
  return outputs.map((column) => (column === undefined ? undefined : { scan, column }));
}
