import type { QueryError } from "mysql2";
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

export function translateMysqlConnectError(error: unknown, address: ServerAddress): AskliteError {
  if (isAskliteError(error)) return error;
  const { code } = error as QueryError;
  if (code?.startsWith("ER_ACCESS_DENIED")) return createAuthenticationError(address);
  if (code === "ER_BAD_DB_ERROR" || code === "ER_DBACCESS_DENIED_ERROR") return createUnknownDatabaseError(address);
  return translateConnectError(error, address);
}

export function translateMysqlError(error: unknown, { address, limits }: SessionOptions): AskliteError {
  if (isAskliteError(error)) return error;
  const { code, message, sqlState, fatal } = error as QueryError;
  if (fatal || !sqlState || sqlState.startsWith("08")) return createConnectionLostError(address, message);
  const name = /'(.*?)'/s.exec(message)?.[1] ?? "";
  switch (code) {
    case "ER_NO_SUCH_TABLE":
      return new UnknownNameError("table", name.replace(`${address.database}.`, ""));
    case "ER_BAD_FIELD_ERROR":
      return new UnknownNameError("column", name);
    case "ER_CANT_EXECUTE_IN_READ_ONLY_TRANSACTION":
      return createRefusalError(`The statement is refused: ${message}`);
    case "ER_TABLEACCESS_DENIED_ERROR":
    case "ER_COLUMNACCESS_DENIED_ERROR":
      return new AskliteError("forbidden", message);
    case "ER_LOCK_WAIT_TIMEOUT":
      return createTimeoutError("The wait for a lock on the server", "lockWaitMs", limits, "locked");
    default:
      return new AskliteError("sql_error", message);
  }
}
