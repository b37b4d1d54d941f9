import { createRemoteJWKSet, errors, type JWTPayload, type JWTVerifyGetKey, jwtVerify } from "jose";
import { AskliteError } from "@/core/contract/errors";
import { getLogger } from "@/lib/platform/log";
import { getProcessSingleton } from "@/lib/platform/process-singleton";
import { getBaseUrl, type Settings } from "@/lib/platform/settings";
import { type Actor, jwtPrefix, tokenScopes } from "./actor";
import { discoverEndpoint } from "./discovery";
import { listIssuerSourceKeys } from "./grants";

type JwtSettings = NonNullable<Settings["jwt"]>;

const state = getProcessSingleton<{ keys?: Promise<JWTVerifyGetKey> }>("jwks", () => ({}));

/** Returns the actor for a JWT of the external issuer, or undefined if `jwt` is invalid. */
export async function authenticateJwt(jwt: string, settings: JwtSettings): Promise<Actor | undefined> {
  const claims = await verifyJwt(jwt, settings);
  if (!claims) return undefined;
  // Entra and Okta name the claim `scp`, and Okta makes it an array.
  const granted = String(claims.scope ?? claims.scp ?? "").split(/[ ,]/);
  return {
    id: jwtPrefix + claims.sub,
    role: "member",
    sources: await listIssuerSourceKeys(),
    scopes: tokenScopes.filter((scope) => granted.includes(scope)),
  };
}

async function verifyJwt(jwt: string, settings: JwtSettings): Promise<JWTPayload | undefined> {
  const audience = settings.audience ?? [getBaseUrl(), `${getBaseUrl()}/`, `${getBaseUrl()}/api/mcp`];
  const getKey: JWTVerifyGetKey = async (header, token) => (await getIssuerKeys(settings))(header, token);
  try {
    const options = { issuer: settings.issuer, audience, requiredClaims: ["exp", "sub"], clockTolerance: 5 };
    return (await jwtVerify(jwt, getKey, options)).payload;
  } catch (error) {
    getLogger().warn({ reason: (error as Error).message }, "A JWT was refused");
    if (isInvalidTokenError(error)) return undefined;
    throw new AskliteError("unavailable", "The keys of the JWT issuer could not be fetched.", "Try again shortly.");
  }
}

function isInvalidTokenError(error: unknown): boolean {
  const issuerErrorCodes: string[] = [errors.JOSEError.code, errors.JWKSTimeout.code, errors.JWKSInvalid.code];
  const { code } = error as { code?: unknown };
  return typeof code === "string" && /^ERR_J(OSE|W)/.test(code) && !issuerErrorCodes.includes(code);
}

function getIssuerKeys({ issuer, jwksUrl }: JwtSettings): Promise<JWTVerifyGetKey> {
  state.keys ??= Promise.resolve(jwksUrl ?? discoverEndpoint(issuer, "jwks_uri")).then(
    (url) => createRemoteJWKSet(new URL(url)),
    (error) => {
      state.keys = undefined;
      throw error;
    },
  );
  return state.keys;
}
