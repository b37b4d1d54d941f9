import pg from "pg";
import { AskliteError, isAskliteError } from "@/core/contract/errors";
import { createTimeoutError } from "@/core/contract/limits";
import type { ServerAddress } from "@/core/contract/server-address";
import { UnknownNameError } from "../network/name-hints";
import {
  createAuthenticationError,
  createConnectionLostError,
  createRefusalError,
  createUnknownDatabaseError,
  translateConnectError,
} from "../network/server-errors";
import type { SessionOptions } from "../network/session";

export function translatePostgresConnectError(error: unknown, address: ServerAddress): AskliteError {
  if (isAskliteError(error)) return error;
  const { code, message } = error as pg.DatabaseError;
  if (code === "28P01" || message.includes("password must be")) return createAuthenticationError(address);
  return code === "3D000" ? createUnknownDatabaseError(address) : translateConnectError(error, address);
}

export function translatePostgresError(error: unknown, { address, limits }: SessionOptions): AskliteError {
  if (isAskliteError(error)) return error;
  const { message } = error as Error;
  if (!(error instanceof pg.DatabaseError) || error.code?.startsWith("57P")) {
    return createConnectionLostError(address, `${message}.`);
  }
  const [, kind, name] = /^(relation|column) (.+) does not exist$/s.exec(message) ?? [];
  if (name) return new UnknownNameError(kind === "column" ? "column" : "table", name.replaceAll('"', ""));
  switch (error.code) {
    case "25006":
      return createRefusalError(`The statement is refused: ${message}.`);
    case "42501":
      return new AskliteError("forbidden", message);
    case "55P03":
      return createTimeoutError("The wait for a lock on the server", "lockWaitMs", limits, "locked");
    case "57014":
      return new AskliteError("timeout", `The server ended the query: ${message}.`);
    default:
      return new AskliteError("sql_error", message, error.hint);
  }
}
