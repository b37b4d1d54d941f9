import type { Auth } from "better-auth";
import { isAPIError } from "better-auth/api";
import { type GenericOAuthUserInfo, genericOAuth } from "better-auth/plugins/generic-oauth";
import { decodeJwt, type JWTPayload } from "jose";
import { AskliteError } from "@/core/contract/errors";
import { clientHeader } from "@/lib/platform/http/request-filter";
import { getProcessSingleton } from "@/lib/platform/process-singleton";
import { getSettings, type OidcSettings } from "@/lib/platform/settings";
import { discoverEndpoint, getDiscoveryUrl } from "../discovery";
import { enforceProviderSignInRateLimit } from "../rate-limit";
import { createAuth } from "./better-auth";
import { applyInvitation, findInvitation, findRejectionCode, formatSubject } from "./oidc-admission";

const providerId = "oidc";

/** Some providers give `email_verified` only at the UserInfo endpoint. The plugin has already verified `idToken`. */
async function fetchProfile(
  issuer: string,
  { idToken, accessToken }: { idToken?: string; accessToken?: string },
): Promise<GenericOAuthUserInfo | null> {
  if (!idToken) return null;
  let claims = decodeJwt(idToken);
  // Microsoft Entra ID has `xms_edov` in place of `email_verified`.
  if (claims.email === undefined || (claims.email_verified ?? claims.xms_edov) === undefined) {
    const headers = { authorization: `Bearer ${accessToken}` };
    const response = await fetch(await discoverEndpoint(issuer, "userinfo_endpoint"), {
      headers,
      signal: AbortSignal.timeout(10_000),
    });
    // The plugin rejects a `sub` other than the ID token's.
    claims = (await response.json()) as JWTPayload;
  }
  const { sub, email, name, email_verified, xms_edov } = claims;
  if (!sub) return null;
  const address = typeof email === "string" ? email : undefined;
  const displayName = typeof name === "string" && name.trim() ? name.slice(0, 100) : address;
  return { sub, email: address, name: displayName, emailVerified: String(email_verified ?? xms_edov) === "true" };
}

function createProviderAuth(settings: OidcSettings): Auth {
  const { issuer, clientId, clientSecret } = settings;
  const provider = genericOAuth({
    config: [
      {
        providerId,
        clientId,
        clientSecret,
        authentication: "basic",
        discoveryUrl: getDiscoveryUrl(issuer),
        requireIdTokenVerification: true,
        scopes: ["openid", "email", "profile"],
        accountSubject: ({ profile }) => formatSubject(issuer, String(profile.sub)),
        getUserInfo: (tokens) => fetchProfile(issuer, tokens),
      },
    ],
  });
  return createAuth({
    plugins: [provider],
    onAPIError: { errorURL: "/sign-in" },
    // An administrator invited each existing address, so only the provider's verification is required.
    account: { updateAccountOnSignIn: false, accountLinking: { requireLocalEmailVerified: false } },
    user: {
      validateUserInfo: ({ source }) => {
        const { sub, email, emailVerified } = source.oauth?.profile ?? {};
        const identity = {
          subject: formatSubject(issuer, String(sub)),
          email: String(email),
          isVerified: emailVerified === true,
        };
        const error = findRejectionCode(settings, identity);
        return error && { error };
      },
    },
    databaseHooks: {
      user: {
        create: {
          // An invitation's grants are stored under the id that it reserved.
          before: async (user) => ({ data: { id: findInvitation(user.email)?.userId ?? crypto.randomUUID() } }),
          after: async (user) => applyInvitation(user),
        },
      },
      // Asklite never calls the provider for a user, so it stores none of their tokens.
      account: { create: { before: async () => ({ data: { accessToken: null, refreshToken: null, idToken: null } }) } },
    },
  });
}

/** Separate from `getAuth`, whose every call would otherwise wait for the provider's discovery document. */
function getProviderAuth(): Auth {
  const { oidc } = getSettings();
  if (!oidc) throw new AskliteError("not_found", "No OIDC provider is configured.");
  return getProcessSingleton("provider-auth", () => createProviderAuth(oidc));
}

/** Returns the provider's URL, from which the browser returns to `nextPath`. */
export async function startProviderSignIn(headers: Headers, nextPath: string): Promise<string> {
  await enforceProviderSignInRateLimit(headers.get(clientHeader) ?? "");
  const errorCallbackURL = `/sign-in?${new URLSearchParams({ next: nextPath })}`;
  const body = { provider: providerId, callbackURL: nextPath, errorCallbackURL };
  const result = await getProviderAuth()
    .api.signInSocial({ headers, body })
    .catch((error: unknown) => {
      if (!isAPIError(error)) throw error;
    });
  if (result?.url) return result.url;
  throw new AskliteError(
    "unavailable",
    "The sign-in provider cannot be reached.",
    "Try again, or ask an administrator to check ASKLITE_OIDC_ISSUER.",
  );
}

export function handleProviderCallback(request: Request): Promise<Response> {
  return getProviderAuth().handler(request);
}
