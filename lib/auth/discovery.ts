import { z } from "zod";

export function getDiscoveryUrl(issuer: string): string {
  return `${issuer.replace(/\/$/, "")}/.well-known/openid-configuration`;
}

/** Reads one URL from the OpenID configuration of `issuer`. */
export async function discoverEndpoint(issuer: string, name: "jwks_uri" | "userinfo_endpoint"): Promise<string> {
  const response = await fetch(getDiscoveryUrl(issuer), { signal: AbortSignal.timeout(5_000) });
  return z.url().parse((await response.json())[name]);
}
