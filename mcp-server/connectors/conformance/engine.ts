import type { Connection } from "../connection";

/** An empty database that exists for one run of the suite. */
export interface TestDatabase {
  /** Runs one statement through the engine's own driver, with permission to write. */
  execute(sql: string): Promise<void>;
  /** Opens a connection for the duration of `use`, as a job does. `signal` is the job's. */
  withConnection<Result>(use: (connection: Connection) => Promise<Result>, signal?: AbortSignal): Promise<Result>;
}

/** What the conformance suite needs to know about an engine. */
export interface ConformanceEngine {
  createDatabase(): Promise<TestDatabase>;
  /** The column type for binary values, and the literal for the bytes 00 FF. */
  binary: { type: string; literal: string };
  /** Returns rows without end, or at least for minutes. */
  unboundedQuery: string;
  /** Runs for minutes before its first row. Omit it for an engine that is cancelled by killing its runner. */
  blockingQuery?: string;
  /** False for an engine that has no primary keys, foreign keys or NOT NULL constraints. */
  hasKeys: boolean;
  /** For a test database that cannot alter a table. */
  addColumnStatement?: string;
  /** False for an engine that stores decimals as doubles. */
  hasDecimals: boolean;
  /** The engine's own statements that change something, which `executeRead` must refuse. */
  writeStatements: string[];
}
