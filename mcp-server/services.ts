import type { Caller } from "@/core/contract/call-meta";
import type { Limits } from "@/core/contract/limits";
import type { DatabaseJob } from "./connectors/job-scheduler";
import type { JobProgress } from "./runner-pool/job";
import type { ServedSource, SourceServices } from "./sources/sources";

/** Services with the lifetime of the server process. */
export interface Services extends SourceServices {
  dataDir: string;
  limits: Limits;
}

/** What a feature can use during one tool call. */
export interface CallContext {
  readonly services: Services;
  readonly limits: Limits;
  readonly dataDir: string;
  readonly caller: Caller;
  /** The only sources that the caller may see. */
  readonly sources: ServedSource[];
  /** Aborts when the caller cancels. */
  readonly signal: AbortSignal;
  progress(progress: JobProgress): void;
  /** The database that a call means: the one named, the only one, or the only one that has `table`. */
  resolve(database?: string, table?: string): Promise<ServedSource>;
  /** A source of any kind, by id or key. */
  getSource(idOrKey: string): ServedSource;
  /** Runs a job that stops when the call is cancelled. A background job's progress goes to the caller. */
  run<Input, Output>(job: DatabaseJob<Input, Output>, input: NoInfer<Input>): Promise<Output>;
}
