import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";

export function setSecurityHeaders(request: IncomingMessage, response: ServerResponse): void {
  const nonce = randomUUID();
  const policy = buildContentSecurityPolicy(nonce);
  // Next takes the nonce for its own scripts from the request's policy.
  request.headers["content-security-policy"] = policy;
  request.headers["x-nonce"] = nonce;
  response.setHeader("Content-Security-Policy", policy);
  response.setHeader("X-Content-Type-Options", "nosniff");
  // Share and invitation links are secrets, which a Referer would carry to other sites.
  response.setHeader("Referrer-Policy", "same-origin");
}

export function setCorsHeaders(origin: string, response: ServerResponse): void {
  response.setHeader("Access-Control-Allow-Origin", origin);
  response.setHeader("Access-Control-Allow-Methods", "GET, POST");
  response.setHeader(
    "Access-Control-Allow-Headers",
    "Authorization, Content-Type, Mcp-Method, Mcp-Name, Mcp-Protocol-Version, Mcp-Session-Id",
  );
  response.setHeader("Access-Control-Expose-Headers", "Mcp-Session-Id, Retry-After, WWW-Authenticate");
  response.setHeader("Vary", "Origin");
}

function buildContentSecurityPolicy(nonce: string): string {
  // React rebuilds the server's stack traces with eval while developing.
  const devSources = process.env.NODE_ENV === "development" ? " 'unsafe-eval'" : "";
  return [
    "default-src 'self'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'${devSources}`,
    // Charts, menus and the editor position themselves with inline styles.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
}
