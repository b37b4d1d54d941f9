import type { ConnectOptions, DuckdbLocation } from "../connection";
import { getStatSignature } from "../file-signature";
import { openFile } from "./open-file";
import type { Session } from "./session";

const idleCloseMs = 10_000;

let idle: { key: string; session: Session; timer: NodeJS.Timeout } | undefined;

/** Starting DuckDB takes longer than most queries. A Parquet session holds no lock, so the next job may reuse it. */
export async function acquireSession(location: DuckdbLocation, options: ConnectOptions): Promise<Session> {
  const key = JSON.stringify([location, getStatSignature(location.path)]);
  const session = (await takeIdleSession(key)) ?? (await openFile(location, options));
  if (location.format !== "parquet") return session;
  return {
    ...session,
    [Symbol.dispose](): void {
      closeIdleSession();
      idle = { key, session, timer: setTimeout(closeIdleSession, idleCloseMs).unref() };
    },
  };
}

function closeIdleSession(): void {
  clearTimeout(idle?.timer);
  idle?.session[Symbol.dispose]();
  idle = undefined;
}

async function takeIdleSession(key: string): Promise<Session | undefined> {
  if (idle?.key !== key) closeIdleSession();
  const session = idle?.session;
  clearTimeout(idle?.timer);
  idle = undefined;
  try {
    // After an internal error, DuckDB fails every statement.
    await session?.connection.run("SELECT 1");
    return session;
  } catch {
    session?.[Symbol.dispose]();
    return undefined;
  }
}
