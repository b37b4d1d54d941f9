import { quoteTableId } from "@/core/sql/dialect";
import { mysqlDialect } from "@/core/sql/dialects/mysql";
import type { TableSchema } from "../connection";
import type { SamplePlan } from "../network/session";
import type { RunSql } from "./read-catalog";

const rangeCount = 20;
const maxViewRowsExamined = 100_000;

/** MySQL has no TABLESAMPLE, so a large table is read in ranges of its integer primary key. */
export async function planSample(
  run: RunSql,
  table: TableSchema,
  select: string,
  rowCount: number,
): Promise<SamplePlan> {
  const { quoteIdentifier } = mysqlDialect;
  const firstRows = { sql: `${select} LIMIT ${rowCount}`, isSequential: true };
  // The optimizer's estimate is current, whereas `information_schema.tables` is cached for a day.
  const steps = await run<{ rows: unknown; select_type: string; Extra?: string }>(
    `EXPLAIN FORMAT=TRADITIONAL ${select}`,
  );
  const estimatedRowCount = steps.reduce((sum, { rows }) => sum + Number(rows), 0);
  if (table.isComputed) {
    const isStreamed = steps.every(
      (step) => step.select_type === "SIMPLE" && !/temporary|filesort|join buffer/.test(step.Extra ?? ""),
    );
    return isStreamed || estimatedRowCount <= maxViewRowsExamined ? firstRows : { isSequential: true };
  }
  const keyColumn = table.columns.find(({ name, type }) => name === table.primaryKey[0] && /^\w*int\b/.test(type));
  if (!keyColumn || estimatedRowCount <= 2 * rowCount) return { ...firstRows, estimatedRowCount };

  const key = quoteIdentifier(keyColumn.name);
  const relation = quoteTableId(mysqlDialect, table.id);
  const [bounds] = await run<Record<"low" | "high", string | null>>(
    `SELECT min(${key}) AS low, max(${key}) AS high FROM ${relation}`,
  );
  const [low, high] = [BigInt(bounds?.low ?? 0), BigInt(bounds?.high ?? 0) + 1n];
  const getBound = (index: number): bigint => low + ((high - low) * BigInt(index)) / BigInt(rangeCount);
  const ranges = Array.from({ length: rangeCount }, (_, index) => {
    const condition = `${key} >= ${getBound(index)} AND ${key} < ${getBound(index + 1)}`;
    return `(${select} WHERE ${condition} LIMIT ${Math.ceil(rowCount / rangeCount)})`;
  });
  return { sql: ranges.join(" UNION ALL "), estimatedRowCount, isSequential: false };
}
