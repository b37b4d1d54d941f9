import type { IncomingHttpHeaders } from "node:http";
import type { Settings } from "@/lib/platform/settings";
import { isLoopback } from "../loopback";

/** A request as it came off the socket, before Next adds forwarding headers of its own. */
export interface RawRequest {
  path: string;
  headers: IncomingHttpHeaders;
  peer: string;
}

const deployHint = "To serve other machines, set ASKLITE_PUBLIC_URL to the address that they open.";

export const rejectionMessages = {
  peer: { message: "This Asklite answers only on the machine that runs it.", hint: deployHint },
  host: { message: "This Asklite answers only at localhost, and the request names another Host.", hint: deployHint },
  proxy: { message: "This Asklite has no sign-in, so it refuses requests through a proxy.", hint: deployHint },
  origin: {
    message: "The request comes from a page of another Origin.",
    hint: "Open Asklite at ASKLITE_PUBLIC_URL if that is set. ASKLITE_CORS_ORIGINS lets other sites call its API.",
  },
};

export type RejectionReason = keyof typeof rejectionMessages;

const proxyHeader = /^(forwarded|via|x-forwarded-.*|x-real-ip|cf-connecting-ip|true-client-ip)$/;
const publicApiPath = /^\/(api\/(ask|context|mcp|status)$|\.well-known\/)/;

export function findRejectionReason(request: RawRequest, settings: Settings): RejectionReason | undefined {
  const { headers, peer } = request;
  if (!settings.deployed) {
    if (!isLoopback(peer)) return "peer";
    if (!isLoopback(URL.parse(`http://${headers.host}`)?.hostname ?? "")) return "host";
    if (Object.keys(headers).some((name) => proxyHeader.test(name))) return "proxy";
  }
  if (headers.origin === undefined || isSameOrigin(headers, settings) || isAllowedCorsOrigin(request, settings)) {
    return undefined;
  }
  return "origin";
}

export function isSameOrigin({ origin = "", host }: IncomingHttpHeaders, { publicUrl }: Settings): boolean {
  return origin === publicUrl || (host !== undefined && URL.parse(origin)?.host === host);
}

export function isAllowedCorsOrigin({ path, headers }: RawRequest, { corsOrigins }: Settings): boolean {
  return corsOrigins.includes(headers.origin ?? "") && publicApiPath.test(path);
}

/**
 * Each trusted proxy appends its peer's address to X-Forwarded-For. Earlier entries are client-supplied and untrusted.
 */
export function getClientAddress({ headers, peer }: RawRequest, { trustedProxies }: Settings): string {
  const forwarded = headers["x-forwarded-for"]?.toString().split(",") ?? [];
  const chain = [...forwarded, peer].slice(-1 - trustedProxies);
  return chain[0]?.trim() ?? peer;
}
