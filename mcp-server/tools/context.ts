import { type Caller, callerSchema, callMetaKey } from "@/core/contract/call-meta";
import { AskliteError } from "@/core/contract/errors";
import type { Source } from "@/core/contract/sources";
import type { DatabaseJob } from "../connectors/job-scheduler";
import type { JobProgress } from "../runner-pool/job";
import type { CallContext, Services } from "../services";
import type { ServedSource } from "../sources/sources";
import { findSource, resolveDatabase } from "./resolve";

type Meta = Record<string, unknown> | undefined;

export interface CallChannel {
  /** Aborts when the caller cancels. */
  signal: AbortSignal;
  progress(progress: JobProgress): void;
}

/**
 * Caller metadata is trusted only from the app. Any other host supplied the files itself and can access all of them.
 */
export function readCaller({ launch }: Services, meta: Meta): Caller {
  if (!launch.forApp) return { actor: "local" };
  const caller = callerSchema.safeParse(meta?.[callMetaKey]);
  if (caller.success) return caller.data;
  throw new AskliteError("unauthorized", `The call has no valid caller in _meta["${callMetaKey}"].`);
}

export function listVisibleSources(services: Services, caller: Caller): ServedSource[] {
  const { sources: allowed } = caller;
  const served = services.sources.list();
  return applyCallerIds(services, caller, allowed ? served.filter(({ key }) => allowed.includes(key)) : served);
}

export function applyCallerIds(
  services: Services,
  { actor, hasOwnIds }: Caller,
  sources: ServedSource[],
): ServedSource[] {
  return hasOwnIds ? services.sources.applyAccountIds(actor, sources) : sources;
}

/** The caller, sources and services of one tool call. Jobs started here stop when the call is cancelled. */
export class ToolContext implements CallContext {
  readonly caller: Caller;
  readonly sources: ServedSource[];

  constructor(
    readonly services: Services,
    meta: Meta,
    private readonly channel: CallChannel,
  ) {
    this.caller = readCaller(services, meta);
    this.sources = listVisibleSources(services, this.caller);
  }

  get limits(): Services["limits"] {
    return this.services.limits;
  }

  get dataDir(): string {
    return this.services.dataDir;
  }

  get signal(): AbortSignal {
    return this.channel.signal;
  }

  progress(progress: JobProgress): void {
    this.channel.progress(progress);
  }

  resolve(database?: string, table?: string): Promise<ServedSource> {
    return resolveDatabase(this, database, table);
  }

  getSource(idOrKey: string): ServedSource {
    return findSource(this.sources, idOrKey);
  }

  /** A source as the caller may see it. */
  toPublicSource({ directory, path, location, members, ...source }: ServedSource): Source {
    if (location.engine === "federation") return source;
    const dialect = location.engine === "sqlite" ? undefined : location.engine;
    return this.caller.remote ? { ...source, dialect } : { ...source, dialect, path };
  }

  run<Input, Output>(job: DatabaseJob<Input, Output>, input: NoInfer<Input>): Promise<Output> {
    const onProgress = job.isBackground ? this.channel.progress : undefined;
    return this.services.jobs.run(job, input, { signal: this.signal, onProgress });
  }
}
