import type { JobContext } from "../runner-pool/job";
import type { Connection, DatabaseLocation } from "./connection";
import { openConnection } from "./registry";

/** The context of a job that reads databases. */
export interface DatabaseJobContext extends JobContext {
  /** Aborts when a job in the server process is cancelled or times out. Its connections already observe this. */
  signal: AbortSignal;
  /** The time limit of a job in the server process. */
  timeoutMs?: number;
  /** A read-only connection, shared within the job and released when it ends. Never dispose of it. */
  connect(location: DatabaseLocation): Promise<Connection>;
  /**
   * Call it before storing anything that was read. If a file that is read without locks has changed, it throws and the
   * whole job runs again.
   */
  verifyReads(): void;
}

/** Runs a job's function, and then disposes of the connections that it opened. */
export async function runWithConnections<Input, Output>(
  run: (input: Input, context: DatabaseJobContext) => Output | Promise<Output>,
  input: Input,
  context: Omit<DatabaseJobContext, "connect">,
): Promise<Output> {
  await using resources = new AsyncDisposableStack();
  const connections = new Map<string, Promise<Connection>>();
  const connect = (location: DatabaseLocation): Promise<Connection> =>
    connections.getOrInsertComputed(JSON.stringify(location), () => {
      const opening = openConnection(location, context);
      resources.defer(async () => (await opening.catch(() => undefined))?.[Symbol.asyncDispose]());
      return opening;
    });
  return await run(input, { ...context, connect });
}
