import type { Finding } from "@/core/contract/findings";
import { noRowsNotice } from "@/core/contract/findings";
import { getTableId } from "@/core/contract/schema";
import { decodeValue } from "@/core/semantic/decode-value";
import { createCall, createColumn } from "@/core/sql/expressions";
import { loadSemanticModel } from "../catalog/semantic/source-model";
import type { CheckContext } from "./check-context";
import type { Select } from "./statement/parse-statement";
import { listReferences, type ScopedExpression, type StoredColumn } from "./statement/references";
import { isAggregated } from "./statement/select-parts";
import { joinTokens } from "./statement/tokens";
import { findStoredField } from "./stored-field";

/** Finding the range of a date column scans its table. */
const maxScannedRowCount = 200_000;

/** The stored columns that an expression is computed from, also through subqueries in FROM. */
function listSourceColumns({ tokens, select }: ScopedExpression): StoredColumn[] {
  return listReferences(tokens, select).flatMap(({ definition, stored }) =>
    definition ? listSourceColumns(definition) : (stored ?? []),
  );
}

/** The sentence with the first and last date of a date column that the statement filters by, if it is cheap to read. */
async function describeDateRange(context: CheckContext): Promise<string | undefined> {
  const { model } = await loadSemanticModel(context.call.services, context.catalog);
  const testedColumns = context.selects.flatMap((select) =>
    listSourceColumns({ tokens: select.clauses.WHERE ?? [], select }),
  );
  const times = testedColumns.flatMap((stored) => {
    const field = findStoredField(model, stored);
    return field?.encoding?.type === "time" && !stored.column.secret ? { ...stored, field } : [];
  });
  // A column that is mostly NULL, such as a deletion time, is tested for NULL and not for a period.
  const [time] = times.toSorted((a, b) => a.column.nullShare - b.column.nullShare);
  if (!time || !context.mayScan(time.table) || (time.table.rowCount ?? Infinity) > maxScannedRowCount) return undefined;
  const { table, column, field } = time;
  const decoded = decodeValue({ sql: createColumn(column.name), storedAs: field }, "UTC");
  const isYear = field.encoding?.type === "time" && field.encoding.formats[0] === "year";
  const date = isYear ? decoded : createCall("truncateTime", [decoded], "day");
  const result = await context.tryProbe({
    select: (["min", "max"] as const).map((name) => ({ expression: { type: "aggregate", name, args: [date] } })),
    from: { type: "table", table: getTableId(table) },
  });
  const [first, last] = result?.rows[0] ?? [];
  return first && last ? `${column.name} ranges from ${first} to ${last}.` : undefined;
}

/** The finding for an aggregate that is NULL because no row passes the filter of `select`. */
export async function findEmptyAggregate(context: CheckContext, select: Select): Promise<Finding | undefined> {
  const { FROM, WHERE, GROUP } = select.clauses;
  if (!FROM || !WHERE || GROUP || select.isCompound || !isAggregated(select)) return undefined;
  const matches = await context.tryProbe(
    `${select.prefix} SELECT 1 FROM ${joinTokens(FROM)} WHERE ${joinTokens(WHERE)} LIMIT 1`,
  );
  if (matches?.rows.length !== 0) return undefined;
  return {
    kind: "no_rows",
    message: [noRowsNotice, await describeDateRange(context)].filter(Boolean).join(" "),
    advice: "Check the filters against the stored values. If they are right, say that no rows match: NULL is not 0.",
  };
}
