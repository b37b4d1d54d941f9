import type { DialectName } from "@/core/sql/dialect";

/** The differences between engines that matter to profiling and to the result checks. */
export interface EngineTraits {
  /** The data is on a server that others use, so no table is scanned unless a user's query does so. */
  isRemote: boolean;
  /** Any column can hold a value of any type, and dates are text. */
  hasDynamicTypes: boolean;
  /** An open read statement can block another program's commit. */
  readsBlockWriters: boolean;
  /** `/` discards the remainder when both operands are integers. */
  truncatesDivision: boolean;
  /** Set if reading the schema's version is as slow as a query. A catalog is then reused for this long without it. */
  schemaCheckIntervalMs?: number;
}

const serverTraits = { isRemote: true, hasDynamicTypes: false, readsBlockWriters: false, truncatesDivision: true };

export const engineTraits: Record<DialectName, EngineTraits> = {
  sqlite: { isRemote: false, hasDynamicTypes: true, readsBlockWriters: true, truncatesDivision: true },
  duckdb: { isRemote: false, hasDynamicTypes: false, readsBlockWriters: false, truncatesDivision: false },
  postgres: serverTraits,
  mysql: { ...serverTraits, truncatesDivision: false },
  trino: { ...serverTraits, schemaCheckIntervalMs: 30_000 },
};
