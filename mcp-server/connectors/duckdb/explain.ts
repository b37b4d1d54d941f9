import type { QueryPlan } from "../connection";
import { redactPaths } from "./errors";
import { formatTableName, type Session } from "./session";

interface Operator {
  name: string;
  children: Operator[];
  extra_info: Record<string, string | string[]>;
}

/** Converts the output of `EXPLAIN (FORMAT json)`. DuckDB scans by design, so no index is suggested. */
export function parseExplainOutput(session: Session, json: string): QueryPlan {
  const plan: string[] = [];
  const scannedTables = new Set<string>();
  const visit = ({ name, children, extra_info: details }: Operator, depth: number): void => {
    const summary = Object.entries(details).map(([key, value]) => `${key}: ${[value].flat().join(", ")}`);
    plan.push(redactPaths(`${"  ".repeat(depth)}${[name.trim(), ...summary].join("; ")}`, session.paths));
    if (details.Type === "Sequential Scan")
      scannedTables.add(String(details.Table).replace(/^(?:"[^"]*"|[^.]*)\.(?:main\.)?|"/g, ""));
    const [parquetTable, ...others] = session.parquetTables;
    if (/PARQUET/.test(name) && parquetTable && others.length === 0)
      scannedTables.add(formatTableName(parquetTable.id));
    for (const child of children) visit(child, depth + 1);
  };
  for (const root of JSON.parse(json)) visit(root, 0);
  return { plan, full_scans: [...scannedTables], indexes: [] };
}
