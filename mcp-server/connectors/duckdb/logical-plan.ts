import type { ColumnReference } from "@/core/contract/lineage";
import { walkObjects } from "./json-tree";
import { formatTableName, quoteTableId, readText, type Session, toTableId } from "./session";

interface PlanExpression {
  type: string;
  /** For a `BOUND_REF`, the position among the columns of the operator's input. */
  index?: number;
}

/** The fields of DuckDB's logical plan that Asklite reads. */
interface PlanNode {
  type?: string;
  children?: PlanNode[];
  expressions?: PlanExpression[];
  groups?: PlanExpression[];
  grouping_functions?: unknown[];
  join_type?: string;
  /** The name of a function. */
  qname?: { path: string[] };
  names?: string[];
  column_indexes?: { index?: number }[];
  function_data?: { schema?: string; table?: string };
}

/** What the bound plan shows of a statement, after views, macros and wildcards are expanded. */
interface PlanSummary {
  reads: ColumnReference[];
  /** The stored column that each result column repeats. It may be shorter than the result. */
  origins: (ColumnReference | undefined)[];
  isRepeatable: boolean;
}

/** No table has this column, so the masking policy treats it as secret. */
export const unknownColumn: ColumnReference = { table: "", column: "*" };

const volatileFunctions =
  /^(?:random|setseed|uuid|gen_random_uuid|now|today|age|current_|get_current_|transaction_|txid_|currval)/;
const generatingScans = new Set(["range", "generate_series", "unnest", "repeat", "json_each", "json_tree"]);

/** For each output column of an operator, the stored column that it repeats. */
type Origins = PlanSummary["origins"];

/** Undefined if the statement does not bind, or its plan cannot be serialized. It must have no parameters. */
export async function summarizePlan(session: Session, sql: string): Promise<PlanSummary | undefined> {
  const root = await readPlan(session, sql);
  if (!root) return undefined;
  const reads: Origins = [];
  const origins = traceOrigins(root, reads) ?? [];
  return {
    reads: [...new Set([...reads, ...origins])].filter((column) => column !== undefined),
    origins,
    isRepeatable: walkObjects<PlanNode>(root).every(isRepeatableNode),
  };
}

/** The optimizer would remove reads that it can answer from statistics, so this is the plan before it runs. */
async function readPlan({ connection, parquetTables }: Session, sql: string): Promise<PlanNode | undefined> {
  // A Parquet scan cannot be serialized, so an empty table replaces each until the rollback.
  const replacements = parquetTables.map(
    ({ id, scan }) => `DROP VIEW ${quoteTableId(id)}; CREATE TABLE ${quoteTableId(id)} AS FROM ${scan} LIMIT 0`,
  );
  await connection.run("BEGIN");
  try {
    for (const replacement of replacements) await connection.run(replacement);
    const serialize = "SELECT system.main.json_serialize_plan($1::VARCHAR, optimize := false)";
    return JSON.parse(await readText(connection, serialize, sql)).plans?.[0];
  } finally {
    await connection.run("ROLLBACK");
  }
}

function getFunctionName({ qname }: PlanNode): string {
  return qname?.path.at(-1) ?? "";
}

function isRepeatableNode(node: PlanNode): boolean {
  // The arguments of a table function are evaluated before the plan is built, and may have read the clock.
  if (node.type === "LOGICAL_GET") return getFunctionName(node) === "seq_scan";
  return node.type !== "LOGICAL_SAMPLE" && !volatileFunctions.test(getFunctionName(node));
}

/** An entry is undefined for a generated value or a pseudo-column, such as `rowid`. */
function listScanColumns(scan: PlanNode): Origins {
  const { names = [], column_indexes: indexes = [], function_data: data } = scan;
  const table = data?.table ? formatTableName(toTableId(data.schema ?? "main", data.table)) : "";
  return indexes.map(({ index = 0 }) => {
    const column = generatingScans.has(getFunctionName(scan)) ? undefined : names[index];
    return column === undefined ? undefined : { table, column };
  });
}

/**
 * Undefined for an operator whose columns are not understood. Adds to `reads` each stored column that an operator uses
 * for more than passing it on, so that a view's unused columns do not count.
 */
function traceOrigins(node: PlanNode, reads: Origins): Origins | undefined {
  const { children = [], ...fields } = node;
  const inputs = children.map((child) => traceOrigins(child, reads));
  const [left, right = []] = inputs;
  const combinedInput = inputs.flatMap((input) => input ?? []);
  const origins = getOperatorOrigins(node, left, inputs[1]);
  if (!origins || inputs.includes(undefined) || /^LOGICAL_(?:GET|MATERIALIZED_CTE)$/.test(node.type ?? "")) {
    reads.push(...combinedInput);
    return origins;
  }
  const isProjection = node.type === "LOGICAL_PROJECTION";
  const usedFields = isProjection ? node.expressions?.filter(({ type }) => type !== "BOUND_REF") : fields;
  for (const { type, index = 0 } of walkObjects<PlanExpression>(usedFields)) {
    // One side of a join condition is numbered within the right input alone.
    if (type === "BOUND_REF") reads.push(combinedInput[index], right[index]);
  }
  return origins;
}

function getOperatorOrigins(node: PlanNode, left?: Origins, right?: Origins): Origins | undefined {
  const { expressions = [], groups = [] } = node;
  const resolve = ({ type, index = 0 }: PlanExpression): ColumnReference | undefined =>
    type === "BOUND_REF" ? left?.[index] : undefined;
  switch (node.type) {
    case "LOGICAL_GET":
      return node.children?.length ? undefined : listScanColumns(node);
    case "LOGICAL_PROJECTION":
      return expressions.map(resolve);
    case "LOGICAL_AGGREGATE_AND_GROUP_BY":
      return node.grouping_functions?.length ? undefined : [...groups, ...expressions].map(resolve);
    case "LOGICAL_MATERIALIZED_CTE":
      return right;
    case "LOGICAL_FILTER":
    case "LOGICAL_ORDER_BY":
    case "LOGICAL_LIMIT":
    case "LOGICAL_DISTINCT":
    case "LOGICAL_SAMPLE":
      return left;
    case "LOGICAL_WINDOW":
    case "LOGICAL_UNNEST":
      return left && [...left, ...expressions.map(() => undefined)];
    case "LOGICAL_CROSS_PRODUCT":
    case "LOGICAL_COMPARISON_JOIN":
    case "LOGICAL_ANY_JOIN":
      return /^(?:INNER|LEFT|RIGHT|FULL|OUTER)$/.test(node.join_type ?? "INNER") && left && right
        ? [...left, ...right]
        : undefined;
    default:
      return undefined;
  }
}
