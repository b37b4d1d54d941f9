import { setTimeout } from "node:timers/promises";
import { Pool } from "tarn";
import { cleanupTasks } from "../../runner-pool/shutdown";
import { getAbortError, raceAbort } from "../race-abort";
import type { Session } from "./session";

const maxSessionCount = 8;
const idleTimeoutMs = 60_000;
/** The largest delay that a timer accepts. The caller's signal bounds the wait for a session. */
const acquireTimeoutMs = 2 ** 31 - 1;
/** A server ignores a cancel request that arrives before its statement, so the request is repeated. */
const cancelRetry = { attemptCount: 10, delayMs: 300 };

async function cancelStatement(session: Session, operation: Promise<unknown>): Promise<void> {
  const settled = Promise.allSettled([operation]);
  for (let attempt = 0; attempt < cancelRetry.attemptCount; attempt++) {
    session.cancel().catch(() => {});
    if (await Promise.race([settled, setTimeout(cancelRetry.delayMs)])) return;
  }
}

/** The sessions of one source. None is opened until it is needed, so a server may be down at any time. */
export class SessionPool {
  private readonly pool: Pool<Session>;

  constructor(openSession: () => Promise<Session>) {
    this.pool = new Pool({
      create: openSession,
      destroy: (session) => session.close(),
      validate: (session) => session.isOpen,
      min: 0,
      max: maxSessionCount,
      idleTimeoutMillis: idleTimeoutMs,
      acquireTimeoutMillis: acquireTimeoutMs,
      propagateCreateError: true,
    });
  }

  /** Holds a session while the items are consumed. If `signal` aborts, the statement ends on the server. */
  async *stream<Item>(signal: AbortSignal, open: (session: Session) => AsyncIterable<Item>): AsyncIterable<Item> {
    const session = await this.acquire(signal);
    const iterator = open(session)[Symbol.asyncIterator]();
    let operation: Promise<IteratorResult<Item>> | undefined;
    const cancel = (): Promise<void> => session.cancel();
    cleanupTasks.add(cancel);
    try {
      for (;;) {
        operation = iterator.next();
        const result = await raceAbort(operation, signal);
        if (result.done) return;
        yield result.value;
      }
    } finally {
      cleanupTasks.delete(cancel);
      // The caller does not wait for the cleanup.
      const cleanup =
        signal.aborted && operation
          ? cancelStatement(session, operation).then(() => session.close())
          : Promise.resolve(iterator.return?.()).then(() => session.reset());
      cleanup.catch(() => session.close()).finally(() => this.pool.release(session));
    }
  }

  async run<Result>(signal: AbortSignal, callback: (session: Session) => Promise<Result>): Promise<Result> {
    const [result] = await Array.fromAsync(
      this.stream(signal, async function* (session) {
        yield await callback(session);
      }),
    );
    return result as Result;
  }

  private async acquire(signal: AbortSignal): Promise<Session> {
    if (signal.aborted) throw getAbortError(signal);
    const request = this.pool.acquire();
    try {
      return await raceAbort(request.promise, signal);
    } catch (error) {
      request.abort();
      request.promise.then(
        (session) => this.pool.release(session),
        () => {},
      );
      throw error;
    }
  }
}
