import { AskliteError } from "@/core/contract/errors";
import type { ServerAddress } from "@/core/contract/server-address";
import { UnknownNameError } from "../network/name-hints";
import { createRefusalError, createUnknownDatabaseError, describeServer } from "../network/server-errors";

export interface TrinoFailure {
  message: string;
  errorName: string;
  errorType: "USER_ERROR" | "INTERNAL_ERROR" | "INSUFFICIENT_RESOURCES" | "EXTERNAL";
}

export function translateTrinoFailure(
  { message, errorName, errorType }: TrinoFailure,
  address: ServerAddress,
): AskliteError {
  const name = /'(.*)'/s.exec(message)?.[1] ?? "";
  if (errorName === "TABLE_NOT_FOUND") {
    return new UnknownNameError("table", name.replace(`${address.database}.${address.schemas[0]}.`, ""));
  }
  if (errorName === "COLUMN_NOT_FOUND") return new UnknownNameError("column", name);
  if (errorName === "CATALOG_NOT_FOUND" && name === address.database)
    return createUnknownDatabaseError(address, "catalog");
  if (errorName === "READ_ONLY_VIOLATION") return createRefusalError(`The statement is refused: ${message}.`);
  if (errorName === "PERMISSION_DENIED") return new AskliteError("forbidden", message);
  if (errorType === "USER_ERROR") return new AskliteError("sql_error", message);
  if (errorType === "INSUFFICIENT_RESOURCES") return new AskliteError("too_large", `Trino ended the query: ${message}`);
  if (/REMOTE_|PAGE_TRANSPORT|TOO_MANY_REQUESTS_FAILED|NO_NODES|SERVER_S/.test(errorName)) {
    const summary = `A node of ${describeServer(address)} failed or is not ready (${errorName}), so the query did not finish.`;
    return new AskliteError("unavailable", summary, "Try again: the cluster runs queries on its remaining workers.");
  }
  return new AskliteError("sql_error", `Trino could not run the query (${errorName}): ${message}`);
}
