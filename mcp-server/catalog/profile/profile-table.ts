import type { ColumnProfile, TableProfile } from "@/core/contract/schema";
import { isSecretName } from "@/core/contract/secrets";
import { splitIdentifier } from "@/core/text/words";
import type { Connection, EngineValue, TableSchema } from "../../connectors/connection";
import { engineTraits } from "../../connectors/engine-traits";
import { readTableEvidence } from "../inference/read-evidence";
import { inferTable, type TableInference } from "../inference/rules/infer-table";
import { computeColumnStatistics, createEmptyStatistics } from "./column-statistics";

/** Everything that is derived from one table's rows. It is plain JSON, and is retained until that table changes. */
export interface ProfiledTable {
  profile: TableProfile;
  /** Absent, like `sampledRowCount`, for a table that was not read. */
  inference?: TableInference;
  sampledRowCount?: number;
}

const sampleSize = 1_000;

/** Adds statistics from a sample to `declared`, the table's profile from its schema. Secret columns are never read. */
export async function profileTable(
  connection: Connection,
  schema: TableSchema,
  declared: TableProfile,
  fullScanRowLimit = sampleSize,
): Promise<ProfiledTable> {
  const readable = declared.columns.filter((column) => !column.secret).map((column) => column.name);
  const sample = await connection.sampleRows(
    schema,
    readable,
    Math.min(sampleSize, fullScanRowLimit),
    fullScanRowLimit,
  );
  const { rows, rowCount } = sample;
  const hasSecretSetting = readable.some((name, index) => hasSecretSettingName(name, rows, index));

  const columns = declared.columns.map((column): ColumnProfile => {
    if (column.secret || (hasSecretSetting && /^val(?:ue)?$/.test(splitIdentifier(column.name).at(-1) ?? ""))) {
      return { ...column, ...createEmptyStatistics("text"), secret: true };
    }
    const index = readable.indexOf(column.name);
    const values = rows.map((row) => row[index] ?? null);
    return { ...column, ...computeColumnStatistics(column, values) };
  });
  // The profile of a remote table is retained while its rows change, so it never counts as exact.
  const mayBeOutdated = engineTraits[connection.dialect.name].isRemote && !schema.isComputed;
  const countEstimated = sample.isCountEstimated || mayBeOutdated;
  const estimated = rows.length !== rowCount || countEstimated;
  const profile = { ...declared, rowCount, estimated, countEstimated, columns };
  const evidence = await readTableEvidence(connection, { schema, profile, columnNames: readable, rows });
  return { profile, inference: inferTable(evidence), sampledRowCount: rows.length };
}

/** In a key-value settings table, a name such as `smtp_password` is a cell value, not a column name. */
function hasSecretSettingName(column: string, rows: EngineValue[][], index: number): boolean {
  if (rows.length > 1_000 || !/(?:key|name|setting|option)$/i.test(column)) return false;
  const isSettingName = (text: string): boolean => !text.includes(" ") && !/^(?:salt|pass|pin|cookie)$/i.test(text);
  return rows.some(({ [index]: value }) => typeof value === "string" && isSettingName(value) && isSecretName(value));
}
