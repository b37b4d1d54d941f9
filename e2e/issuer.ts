import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { exportJWK, generateKeyPair, type JWTPayload, SignJWT } from "jose";
import Provider from "oidc-provider";

async function startServer() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const { privateKey } = await generateKeyPair("RS256", { extractable: true });
  const jwks = { keys: [{ ...(await exportJWK(privateKey)), kid: "first" }] };
  return { server, url, privateKey, jwks, close: () => server.close().closeAllConnections() };
}

/** A real OIDC provider on loopback, which signs in the user of the last `setUser` call with no form. */
export async function startSignInProvider(redirectUri: string) {
  const { server, url, jwks, close } = await startServer();
  const client = { client_id: "asklite", client_secret: "zq-client-secret" };
  let user = { sub: "" };
  const provider = new Provider(url, {
    jwks,
    cookies: { keys: ["test"] },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    clients: [{ ...client, redirect_uris: [redirectUri] }],
    claims: { email: ["email", "email_verified"], profile: ["name"] },
    features: { devInteractions: { enabled: false } },
    findAccount: (_context, accountId) => ({ accountId, claims: () => user }),
  });
  const handleRequest = provider.callback();
  server.on("request", async (request, response) => {
    if (!request.url?.startsWith("/interaction/")) return handleRequest(request, response);
    const grant = new provider.Grant({ accountId: user.sub, clientId: client.client_id });
    grant.addOIDCScope("openid email profile");
    await provider.interactionFinished(request, response, {
      login: { accountId: user.sub },
      consent: { grantId: await grant.save() },
    });
  });
  return {
    env: {
      ASKLITE_OIDC_ISSUER: url,
      ASKLITE_OIDC_CLIENT_ID: client.client_id,
      ASKLITE_OIDC_CLIENT_SECRET: client.client_secret,
    },
    setUser(claims: { sub: string } & Record<string, unknown>) {
      user = claims;
    },
    close,
  };
}

/** A real OAuth server on loopback, which issues JWTs to one client. */
export async function startIssuer() {
  const { server, url, privateKey, jwks, close } = await startServer();
  const client = { client_id: "agent", client_secret: "secret" };
  const provider = new Provider(url, {
    jwks,
    cookies: { keys: ["unused"] },
    ttl: { ClientCredentials: 600 },
    clients: [{ ...client, grant_types: ["client_credentials"], redirect_uris: [], response_types: [] }],
    features: {
      devInteractions: { enabled: false },
      clientCredentials: { enabled: true },
      resourceIndicators: {
        getResourceServerInfo: (_context, audience) => ({
          audience,
          scope: "mcp.search mcp.sql",
          accessTokenFormat: "jwt",
        }),
      },
    },
  });
  server.on("request", provider.callback());

  return {
    url,
    client,
    async issue(scope: string, resource: string): Promise<string> {
      const body = new URLSearchParams({ ...client, grant_type: "client_credentials", scope, resource });
      return (await (await fetch(`${url}/token`, { method: "POST", body })).json()).access_token;
    },
    /** For claims that the provider would not issue. */
    sign: (claims: JWTPayload, key = privateKey) =>
      new SignJWT(claims).setProtectedHeader({ alg: "RS256", kid: "first" }).sign(key),
    close,
  };
}
