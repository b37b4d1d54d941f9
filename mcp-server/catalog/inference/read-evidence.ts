import { getTableId, type TableProfile } from "@/core/contract/schema";
import { createBinary, createCall, createColumn, createValueTest } from "@/core/sql/expressions";
import type { SqlExpression } from "@/core/sql/select-query";
import type { Connection, EngineValue, TableSchema } from "../../connectors/connection";
import { engineTraits } from "../../connectors/engine-traits";
import { selectRows } from "../select-rows";
import {
  createNotNullTest,
  isBlankValue,
  type SampledRow,
  type SampledValue,
  type TableEvidence,
} from "./rules/evidence";
import { hasBalanceColumn } from "./rules/infer-balance";
import { findDocumentKey } from "./rules/infer-grain";

export interface SampledTable {
  schema: TableSchema;
  profile: TableProfile;
  /** The names of the columns of `rows`. */
  columnNames: string[];
  rows: EngineValue[][];
}

const maxValueLength = 200;
const maxAdjacentRowCount = 1_000;
/** Finding the other lines of the sampled orders scans the table, so a larger one is read from its start. */
const maxKeyLookupRowCount = 500_000;
const lookedUpKeyCount = 200;
const documentCount = 100;
const maxDocumentLength = 20_000;

export function toSampledValue(value: EngineValue | undefined): SampledValue | null {
  if (typeof value === "bigint") return Number(value);
  if (typeof value === "string") return value.slice(0, maxValueLength);
  return typeof value === "number" && Number.isFinite(value) ? value : null;
}

function alignRows({ columns }: TableProfile, columnNames: string[], rows: EngineValue[][]): SampledRow[] {
  const indexesByName = new Map(columnNames.map((name, index) => [name, index]));
  const readers = columns.map(({ name, secret, nativeType }) => {
    const index = secret ? -1 : (indexesByName.get(name) ?? -1);
    // A decimal that a double cannot hold arrives as text.
    const isNumber = nativeType === "decimal" || nativeType === "integer";
    return (row: EngineValue[]) =>
      toSampledValue(isNumber && typeof row[index] === "string" ? Number(row[index]) : row[index]);
  });
  return rows.map((row) => readers.map((read) => read(row)));
}

/** Reads rows in stored order, without the secret, binary and long columns. */
export async function readRowsWhere(
  connection: Connection,
  profile: TableProfile,
  where?: SqlExpression,
): Promise<SampledRow[]> {
  const columnNames = profile.columns
    .filter(({ secret, kind, meanLength = 0 }) => !secret && kind !== "blob" && meanLength < maxValueLength / 2)
    .map(({ name }) => name);
  const rows = await selectRows(connection, {
    select: columnNames.map((name) => ({ expression: createColumn(name) })),
    from: { type: "table", table: getTableId(profile) },
    where,
    limit: maxAdjacentRowCount,
  });
  return alignRows(profile, columnNames, rows);
}

/** A spread sample has neither the other lines of an order nor the row before a running balance. */
async function readAdjacentRows(
  connection: Connection,
  { schema, profile }: SampledTable,
  rows: SampledRow[],
): Promise<SampledRow[]> {
  const key = findDocumentKey(profile);
  const keyName = key && profile.columns[key.columnIndex]?.name;
  const hasKey = keyName !== undefined && !schema.foreignKeys.some(({ from }) => from.columns.includes(keyName));
  if (hasBalanceColumn(profile)) return readRowsWhere(connection, profile);
  if (!key || !hasKey) return [];
  const keys = [...new Set(rows.map((row) => row[key.columnIndex] ?? null))].filter((value) => !isBlankValue(value));
  const mayScan =
    !engineTraits[connection.dialect.name].isRemote && (profile.rowCount ?? Infinity) <= maxKeyLookupRowCount;
  const step = Math.ceil(keys.length / lookedUpKeyCount);
  const spreadKeys = keys.filter((_, index) => index % step === 0);
  return readRowsWhere(
    connection,
    profile,
    mayScan && keys.length > 0 ? createValueTest(createColumn(keyName), spreadKeys) : undefined,
  );
}

async function readDocuments(
  connection: Connection,
  profile: TableProfile,
  rows: SampledRow[],
): Promise<TableEvidence["documents"]> {
  const documents: TableEvidence["documents"] = new Map();
  for (const [index, { name, nativeType }] of profile.columns.entries()) {
    const isTruncatedJson = ({ [index]: value }: SampledRow): boolean =>
      typeof value === "string" && value.length >= maxValueLength && /^\s*[[{]/.test(value);
    if (!rows.some(isTruncatedJson)) continue;
    const column = createColumn(name);
    const isText = nativeType === undefined || nativeType === "text";
    const values = await selectRows(connection, {
      select: [{ expression: column }],
      from: { type: "table", table: getTableId(profile) },
      where: isText ? createBinary(createCall("length", [column]), "<=", maxDocumentLength) : createNotNullTest(column),
      limit: documentCount,
    });
    documents.set(name, values.flat().map(String));
  }
  return documents;
}

/** Completes a table's sample with the rows and values that some rules need and a sample lacks. */
export async function readTableEvidence(connection: Connection, table: SampledTable): Promise<TableEvidence> {
  const { profile } = table;
  const rows = alignRows(profile, table.columnNames, table.rows);
  return {
    profile,
    rows,
    adjacentRows: rows.length === profile.rowCount ? rows : await readAdjacentRows(connection, table, rows),
    documents: await readDocuments(connection, profile, rows),
    counterexamples: new Map(),
    hasDynamicTypes: engineTraits[connection.dialect.name].hasDynamicTypes,
    now: Date.now() / 1000,
  };
}
