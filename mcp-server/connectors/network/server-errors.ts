import { AskliteError } from "@/core/contract/errors";
import { formatHostAndPort, type ServerAddress } from "@/core/contract/server-address";

const engineLabels = { postgres: "PostgreSQL", mysql: "MySQL", trino: "Trino" };

export const connectTimeoutMs = 10_000;

export function describeServer(address: ServerAddress): string {
  return `${engineLabels[address.engine]} at ${formatHostAndPort(address)}`;
}

export function createAuthenticationError(address: ServerAddress): AskliteError {
  const problem = address.password ? "rejected the password of" : "requires a password for";
  const message = `${describeServer(address)} ${problem} the user ${address.user}.`;
  return new AskliteError("unavailable", message, "Check the user name and the password in the connection URL.");
}

export function createUnknownDatabaseError(
  address: ServerAddress,
  kind = "database",
  name = address.database,
): AskliteError {
  const message = `${describeServer(address)} has no ${kind} named ${name} that the user ${address.user} can open.`;
  return new AskliteError("unavailable", message, `Check the ${kind} in the connection URL.`);
}

export function createConnectionLostError(address: ServerAddress, reason: string): AskliteError {
  const message = `The connection to ${describeServer(address)} was lost before the query finished: ${reason}`;
  return new AskliteError("unavailable", message, "Try again when the server is back.");
}

export function isTlsUnsupported(error: unknown): boolean {
  return /does not support (?:SSL|secure)|wrong version number/.test((error as Error).message);
}

/** Names the cause of a failure to connect that is not specific to an engine. */
export function translateConnectError(error: unknown, address: ServerAddress): AskliteError {
  const { code = "", message = "" } = error as NodeJS.ErrnoException;
  if (code === "ENOTFOUND" || code === "EAI_AGAIN") {
    const hint = "Check the host in the connection URL.";
    return new AskliteError("unavailable", `The host ${address.host} was not found.`, hint);
  }
  if (/certificate|altnames/i.test(message)) {
    const hint =
      "Add sslrootcert=PATH to the URL, with the PEM file of its authority, or sslmode=disable on a trusted network.";
    const summary = `The TLS certificate of ${describeServer(address)} could not be verified: ${message}.`;
    return new AskliteError("unavailable", summary, hint);
  }
  if (isTlsUnsupported(error)) {
    const hint = "Turn on TLS on the server, or use sslmode=disable on a trusted network.";
    return new AskliteError(
      "unavailable",
      `${describeServer(address)} does not support TLS, which the URL requires.`,
      hint,
    );
  }
  const reason = code === "ECONNREFUSED" ? "the host refused the connection" : message || code;
  const hint = "Check the host and the port, and that the server is running.";
  return new AskliteError("unavailable", `Cannot connect to ${describeServer(address)}: ${reason}.`, hint);
}

export function createRefusalError(message: string, hint = "This source is read-only: send one SELECT."): AskliteError {
  return new AskliteError("not_read_only", message, hint);
}

export function createOutsideSchemaError(relation: string): AskliteError {
  const message = `${relation} is outside the schemas of this source.`;
  return new AskliteError("forbidden", message, "The source's schema lists the tables that can be read.");
}
