import { resolve } from "node:path";
import { AskliteError } from "@/core/contract/errors";
import { isConnectionArgument, parseServerUrl } from "@/core/contract/server-address";

/** Turns each path into an absolute path and each `env:NAME` into its URL. Throws for an invalid URL. */
export function resolveSourceArguments(sourceArguments: string[]): string[] {
  // Any user of the machine can read a process's arguments. The title overwrites them.
  if (sourceArguments.some((argument) => argument.includes("://"))) process.title = "asklite";
  const variables = new Set<string>();
  const sources = sourceArguments.map((argument) => {
    if (!isConnectionArgument(argument)) return resolve(argument);
    const variable = /^env:(\w+)$/i.exec(argument)?.[1];
    const url = variable ? process.env[variable]?.trim() : argument;
    if (!url) throw new AskliteError("invalid_request", `The environment variable ${variable} is not set.`);
    parseServerUrl(url);
    if (variable) variables.add(variable);
    return url;
  });
  // Child processes would inherit them.
  for (const variable of variables) delete process.env[variable];
  return sources;
}
