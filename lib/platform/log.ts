import type pino from "pino";
import type { Logger } from "pino";
import { type ErrorBody, isAskliteError, toErrorBody } from "@/core/contract/errors";
import { getProcessSingleton } from "./process-singleton";
import { getSettings } from "./settings";

/** The app's log: one JSON object a line, on standard output. */
export function getLogger(): Logger {
  return getProcessSingleton("log", createLogger);
}

/** Converts `error` to a response body. Unexpected errors are logged, and a deployed server hides their details. */
export function reportError(error: unknown): ErrorBody {
  const body = toErrorBody(error);
  if (isAskliteError(error)) return body;
  getLogger().error({ err: error }, "A request failed");
  if (body.code !== "internal" || !getSettings().deployed) return body;
  return { code: "internal", message: "Something went wrong on the server.", hint: "The app's log says what." };
}

function createLogger(): Logger {
  // Loaded at run time to bypass the bundler: `npm pack` drops the symlink that Next creates for this package.
  const load = process.getBuiltinModule("node:module").createRequire(import.meta.url);
  const { logLevel, modelKeys } = getSettings();
  const keys = Object.values(modelKeys).filter((key) => key !== undefined);
  const redactKeys = (line: string): string => keys.reduce((text, key) => text.replaceAll(key, "[key]"), line);
  const create = load("pino") as typeof pino;
  // Written in the background, and flushed on exit, so that no request waits for the log's reader.
  const output = create.destination({ sync: false });
  return create({ level: logLevel, base: undefined, hooks: { streamWrite: redactKeys } }, output);
}
