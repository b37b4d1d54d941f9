import { randomUUID } from "node:crypto";
import { subscribe } from "node:diagnostics_channel";
import type { IncomingMessage, ServerResponse } from "node:http";
import { AskliteError } from "@/core/contract/errors";
import { getProcessSingleton } from "@/lib/platform/process-singleton";
import { getSettings } from "@/lib/platform/settings";
import { logRequestOnClose } from "./request-log";
import {
  findRejectionReason,
  getClientAddress,
  isAllowedCorsOrigin,
  isSameOrigin,
  type RejectionReason,
  rejectionMessages,
} from "./request-policy";
import { setCorsHeaders, setSecurityHeaders } from "./security-headers";

const filterTokenHeader = "x-asklite-pass";
const rejectionHeader = "x-asklite-refusal";
export const pathHeader = "x-asklite-path";
export const clientHeader = "x-asklite-client";

/** A per-process secret. A request that carries it has passed the request filter. */
const filterToken = getProcessSingleton("gate-pass", randomUUID);

/**
 * Filters every HTTP request of this process before Next handles it, however Next was started. A Next proxy cannot do
 * this: it has no access to the socket, and it buffers uploads.
 */
export function installRequestFilter(): void {
  subscribe("http.server.request.start", (message) => {
    const { request, response } = message as { request: IncomingMessage; response: ServerResponse };
    logRequestOnClose(request, response);
    filterRequest(request, response);
  });
}

export function hasPassedRequestFilter(headers: Pick<Headers, "get">): boolean {
  return headers.get(filterTokenHeader) === filterToken;
}

/** Returns the error for a request that the filter rewrote to /api/refused. */
export function createRejectionError(headers: Headers): AskliteError {
  const { message, hint } =
    rejectionMessages[headers.get(rejectionHeader) as RejectionReason] ?? rejectionMessages.peer;
  return new AskliteError("forbidden", message, hint);
}

function filterRequest(request: IncomingMessage, response: ServerResponse): void {
  const { headers } = request;
  setSecurityHeaders(request, response);
  // Next calls itself to follow a server action's redirect, with the headers of a request that has passed.
  if (headers[filterTokenHeader] === filterToken) return;

  const settings = getSettings();
  const raw = { path: request.url?.split("?")[0] ?? "", headers, peer: request.socket.remoteAddress ?? "" };
  const rejection = findRejectionReason(raw, settings);
  // A health check may use any Host. Without the filter token it is unauthenticated and gets only the up/down status.
  if (raw.path === "/api/status" && (rejection === "host" || rejection === "proxy")) return;
  if (rejection) {
    // A diagnostics subscriber cannot stop Next from handling a request, but it can rewrite the method and URL.
    request.method = "GET";
    request.url = "/api/refused";
    headers[rejectionHeader] = rejection;
    return;
  }

  headers[filterTokenHeader] = filterToken;
  headers[pathHeader] = raw.path;
  headers[clientHeader] = getClientAddress(raw, settings);
  delete headers["x-forwarded-proto"];
  delete headers["x-forwarded-host"];
  if (!headers.origin) return;
  // Next refuses a server action whose Origin differs from this.
  if (isSameOrigin(headers, settings)) headers["x-forwarded-host"] = new URL(headers.origin).host;
  else if (isAllowedCorsOrigin(raw, settings)) {
    setCorsHeaders(headers.origin, response);
    // A cross-origin request must authenticate with its own token, never with the visitor's cookie.
    delete headers.cookie;
  }
}
