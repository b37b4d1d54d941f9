import { type ColumnProfile, getTableId, type TableProfile } from "@/core/contract/schema";
import { createColumn, createLiteral } from "@/core/sql/expressions";
import type { QuerySource, SelectQuery, SqlExpression } from "@/core/sql/select-query";
import type { Connection } from "../../connectors/connection";
import { engineTraits } from "../../connectors/engine-traits";
import { ignoreTableError, selectRows } from "../select-rows";
import { isDeclaredUnique } from "./join-candidates";

export interface JoinSide {
  table: TableProfile;
  column: ColumnProfile;
}

/** Real data has a few orphans. */
const minContainmentRatio = 0.8;
const maxProbeValues = 200;
/** The most rows that are read from the referencing table, and from a remote table that has no index on its key. */
const maxReadRows = 5_000;

const value = createColumn("value");
const select = [{ expression: value }];

function readFirstValues({ table, column }: JoinSide, limit?: number): QuerySource {
  const from: QuerySource = { type: "table", table: getTableId(table) };
  const query = { select: [{ expression: createColumn(column.name), alias: "value" }], from, limit };
  return { type: "query", query, alias: "first_rows" };
}

/** Excludes NULL, and the values that stand for "no row". */
function buildIsReferenceCondition({ nativeType }: ColumnProfile): SqlExpression {
  if (nativeType === "other") return { type: "isNull", operand: value, negated: true };
  const placeholders = nativeType === undefined ? [0, -1, ""] : nativeType === "text" ? ["0", "-1", ""] : [0, -1];
  return { type: "in", operands: [value], values: placeholders.map(createLiteral), negated: true };
}

/** Whether the samples are consistent with a reference: the same kind, and the same length or an enclosed range. */
function haveCompatibleSamples(from: ColumnProfile, to: ColumnProfile): boolean {
  if (from.kind !== to.kind) return false;
  if (from.kind === "text") return from.meanLength === to.meanLength;
  // A sample misses the extremes of the key.
  const margin = (Number(to.max) - Number(to.min)) * (1 - minContainmentRatio);
  return Number(from.min) >= Number(to.min) - margin && Number(from.max) <= Number(to.max) + margin;
}

/** The probe's values as literals of the type of `to`. Undefined if DuckDB could not compare the two columns. */
async function readProbeLiterals(
  connection: Connection,
  probeValues: SelectQuery,
  from: ColumnProfile,
  to: ColumnProfile,
): Promise<SqlExpression[] | undefined> {
  const isNumeric = ({ kind, numericText, strayText }: ColumnProfile): boolean =>
    (kind === "integer" || numericText === true) && strayText !== "found";
  if (from.kind !== to.kind && !(isNumeric(from) && isNumeric(to))) return undefined;
  const values = (await selectRows(connection, probeValues).catch(ignoreTableError))?.flat().map(String) ?? [];
  const isInteger = (text: string): boolean => to.kind === "integer" && /^-?\d+$/.test(text);
  if (values.length === 0) return undefined;
  return values.map((text) => (isInteger(text) ? { type: "numeral", text } : createLiteral(text)));
}

/**
 * Whether the values of `from` occur in `to`, each in one row. Matching names alone give false positives.
 * `fromConnection` is given if `from` is in another database.
 */
export async function confirmJoin(
  connection: Connection,
  from: JoinSide,
  to: JoinSide,
  fromConnection?: Connection,
): Promise<boolean> {
  const isScanForbidden = engineTraits[connection.dialect.name].isRemote && !isDeclaredUnique(to.table, to.column);
  const probeValues: SelectQuery = {
    distinct: true,
    select,
    from: readFirstValues(from, maxReadRows),
    where: buildIsReferenceCondition(from.column),
    limit: maxProbeValues,
  };
  const literals = fromConnection && (await readProbeLiterals(fromConnection, probeValues, from.column, to.column));
  if (fromConnection && !literals) return false;
  const probe: QuerySource = { type: "table", table: { name: "asklite_probe" } };
  const count: SqlExpression = { type: "aggregate", name: "count", args: [] };
  const counts: SqlExpression[] = [
    literals
      ? createLiteral(literals.length)
      : { type: "subquery", query: { select: [{ expression: count }], from: probe } },
    { type: "aggregate", name: "countDistinct", args: [value] },
    count,
  ];
  const rows = await selectRows(connection, {
    with: literals ? undefined : [{ name: "asklite_probe", query: probeValues }],
    select: counts.map((expression) => ({ expression })),
    from: readFirstValues(to, isScanForbidden ? maxReadRows : undefined),
    where: { type: "in", operands: [value], values: literals ?? { select, from: probe } },
  }).catch(ignoreTableError);
  const [probedCount = 0, matchedCount = 0, rowCount = 0] = rows?.[0]?.map(Number) ?? [];
  if (matchedCount === 0 || matchedCount !== rowCount) return false;
  if (matchedCount / probedCount >= minContainmentRatio) return true;
  const isPartlyRead = isScanForbidden && (to.table.rowCount ?? Number.POSITIVE_INFINITY) > maxReadRows;
  return isPartlyRead && haveCompatibleSamples(from.column, to.column);
}
