import type { IncomingMessage, ServerResponse } from "node:http";
import { getLogger } from "@/lib/platform/log";
import { getSettings } from "@/lib/platform/settings";

const secretInPath = /^\/(s|join)\/.*/;

/** One line for each request. The query is left out, since it can hold a question. */
export function logRequestOnClose({ method, url = "" }: IncomingMessage, response: ServerResponse): void {
  if (!["debug", "info"].includes(getSettings().logLevel) || url.startsWith("/_next/")) return;
  const path = url.replace(/\?.*/, "").replace(secretInPath, "/$1/[token]");
  // Open tabs and health checks poll /api/status, so it is logged at debug level.
  const level = path === "/api/status" ? "debug" : "info";
  const started = performance.now();
  response.once("close", () => {
    getLogger()[level](
      { method, path, status: response.statusCode, ms: Math.round(performance.now() - started) },
      "request",
    );
  });
}
