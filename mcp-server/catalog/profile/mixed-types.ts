import { type ColumnProfile, getTableId, type TableProfile } from "@/core/contract/schema";
import { combineConditions, createBinary, createCall, createColumn, createLiteral } from "@/core/sql/expressions";
import type { QuerySource, SqlExpression } from "@/core/sql/select-query";
import type { Connection } from "../../connectors/connection";
import { engineTraits } from "../../connectors/engine-traits";
import { selectRows } from "../select-rows";

/** Selects sampled tables to scan in full within `rowBudget`, smallest first. */
export function selectTablesToScan(tables: TableProfile[], rowBudget: number): Set<TableProfile> {
  let rowCount = 0;
  const selected = tables
    .filter(({ kind, estimated }) => kind === "table" && estimated)
    .sort((a, b) => (a.rowCount ?? 0) - (b.rowCount ?? 0))
    .filter((table) => {
      rowCount += table.rowCount ?? Number.POSITIVE_INFINITY;
      return rowCount <= rowBudget;
    });
  return new Set(selected);
}

/**
 * Finds text in numeric or date columns that the sample missed. Text sorts last, so one "TBD" would be the maximum.
 * Unless `mayScan`, only indexed columns are checked; the rest are marked `possible`, and guarding them disables no
 * index.
 */
export async function markMixedTypes(connection: Connection, table: TableProfile, mayScan: boolean): Promise<void> {
  const from: QuerySource = { type: "table", table: getTableId(table) };
  const { isRemote } = engineTraits[connection.dialect.name];
  const candidates = table.columns.filter(isMixedTypeCandidate);
  const { indexed = [], unindexed = [] } = Object.groupBy(candidates, (column) =>
    !isRemote && !column.numericText && isIndexed(table, column) ? "indexed" : "unindexed",
  );
  for (const column of indexed) {
    const where = combineConditions("and", [buildExtremesPredicate(from, column), buildTextPredicate(column)]);
    const rows = await selectRows(connection, { select: [{ expression: createLiteral(1) }], from, where, limit: 1 });
    if (rows.length > 0) column.strayText = "found";
  }
  if (unindexed.length === 0) return;

  const select = unindexed.map((column): { expression: SqlExpression } => ({
    expression: { type: "aggregate", name: "count", args: [], filter: buildTextPredicate(column) },
  }));
  const [counts] = mayScan && !isRemote ? await selectRows(connection, { select, from }) : [];
  for (const [index, column] of unindexed.entries()) {
    if (!counts || Number(counts[index]) > 0) column.strayText = counts ? "found" : "possible";
  }
}

function isMixedTypeCandidate({ kind, numericText, nativeType, secret, strayText }: ColumnProfile): boolean {
  if (secret || strayText || (nativeType && nativeType !== "text")) return false;
  return numericText === true || ["integer", "real", "year", "date"].includes(kind);
}

function isIndexed({ columns, indexes }: TableProfile, { name, primaryKey }: ColumnProfile): boolean {
  const isOnlyKey = primaryKey && columns.filter((column) => column.primaryKey).length === 1;
  return isOnlyKey || indexes.some((index) => index.columns[0] === name);
}

/** No range selects only the non-dates, but only the minimum or maximum can affect a ranking. */
function buildExtremesPredicate(from: QuerySource, { name, kind }: ColumnProfile): SqlExpression | undefined {
  if (kind !== "date") return undefined;
  const operands = [createColumn(name)];
  const values = (["min", "max"] as const).map((aggregate): SqlExpression => {
    const expression: SqlExpression = { type: "aggregate", name: aggregate, args: operands };
    return { type: "subquery", query: { select: [{ expression }], from } };
  });
  return { type: "in", operands, values };
}

/** For numeric columns the predicate is an indexable range, since text sorts after all numbers. */
function buildTextPredicate({ name, kind, numericText }: ColumnProfile): SqlExpression {
  const column = createColumn(name);
  if (!numericText && kind !== "date") return createBinary(column, ">=", createLiteral(""));
  const parsed = numericText ? createCall("toNumber", [column]) : createCall("parseTime", [column], "isoChecked");
  return combineConditions("and", [
    numericText ? createBinary(column, "<>", createLiteral("")) : { type: "isNull", operand: column, negated: true },
    { type: "isNull", operand: parsed },
  ]);
}
