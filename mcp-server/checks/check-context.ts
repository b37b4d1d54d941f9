import type { Finding } from "@/core/contract/findings";
import type { Cell, ResultSummary } from "@/core/contract/rows";
import type { TableProfile } from "@/core/contract/schema";
import { compileQuery } from "@/core/sql/compile-query";
import type { SelectQuery } from "@/core/sql/select-query";
import type { Catalog } from "../catalog/catalog";
import { runOptionalJob } from "../catalog/run-with-timeout";
import { ignoreTableError } from "../catalog/select-rows";
import { scheduleCopy } from "../columnar-cache/copy-scheduler";
import { type EngineTraits, engineTraits } from "../connectors/engine-traits";
import type { CallContext } from "../services";
import { runProbeJob } from "./jobs";
import type { Select, Statement } from "./statement/parse-statement";

export interface CheckedQuery extends ResultSummary {
  sql: string;
}

/** A check yields each finding as soon as it has it, so that a timeout loses none. */
export type Check = (context: CheckContext) => AsyncIterable<Finding> | Iterable<Finding>;

export interface ProbeResult {
  names: string[];
  rows: Cell[][];
}

export class CheckTimeoutError extends Error {}

const maxProbeRows = 1_000;
const maxScannedRemoteRows = 10_000;

/** The inputs of one check. Its probe queries pass the same read guard as the statement, and share `remainingMs`. */
export class CheckContext {
  readonly traits: EngineTraits;
  /** The statement's own SELECTs, without those of views. */
  readonly selects: Select[];
  private readonly results = new Map<string, ProbeResult>();

  constructor(
    readonly call: CallContext,
    readonly catalog: Catalog,
    readonly query: CheckedQuery,
    readonly statement: Statement,
    private remainingMs: number,
  ) {
    this.traits = engineTraits[catalog.dialect.name];
    this.selects = statement.selects.filter(({ view }) => view === undefined);
  }

  /** Whether a probe may read all of `table`, and not only what the statement read. */
  mayScan({ rowCount }: TableProfile): boolean {
    const isRemote = this.traits.isRemote || this.catalog.source.members?.some(({ location }) => "url" in location);
    return !isRemote || (rowCount !== null && rowCount <= maxScannedRemoteRows);
  }

  /** Reads a probe's first `maxProbeRows` rows. */
  async runProbe(probe: string | SelectQuery): Promise<ProbeResult> {
    const sql = typeof probe === "string" ? probe : compileQuery(probe, this.catalog.dialect);
    const cached = this.results.get(sql);
    if (cached) return cached;
    const input = { location: this.catalog.source.location, sql, maxRows: maxProbeRows };
    const result =
      this.remainingMs > 0 ? await runOptionalJob(this.call, runProbeJob, input, this.remainingMs) : undefined;
    if (!result?.isCached) scheduleCopy(this.call.services, input, result?.elapsedMs ?? Infinity);
    if (!result) throw new CheckTimeoutError();
    this.remainingMs -= result.elapsedMs;
    this.results.set(sql, result);
    return result;
  }

  /** Returns undefined if the engine rejects the probe. */
  tryProbe(probe: string | SelectQuery): Promise<ProbeResult | undefined> {
    return this.runProbe(probe).catch(ignoreTableError);
  }

  /** Runs a probe that is built from `select`. Returns undefined for a correlated subquery, which cannot run alone. */
  runSelectProbe({ prefix, parent }: Select, sql: string): Promise<ProbeResult | undefined> {
    return parent ? this.tryProbe(`${prefix} ${sql}`) : this.runProbe(`${prefix} ${sql}`);
  }
}
