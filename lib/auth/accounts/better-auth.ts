import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Auth, type BetterAuthOptions, betterAuth } from "better-auth";
import { nextCookies } from "better-auth/next-js";
import { generateSecret } from "@/lib/auth/secrets";
import { getHistoryDatabase } from "@/lib/platform/history/database";
import { getProcessSingleton } from "@/lib/platform/process-singleton";
import { getBaseUrl, getSettings } from "@/lib/platform/settings";

const daySeconds = 24 * 60 * 60;

/**
 * The better-auth instance, for passwords and sessions. Its HTTP routes are not mounted; only server actions call it.
 */
export function getAuth(): Auth {
  return getProcessSingleton("auth", () => createAuth());
}

/** Every instance shares the database and the cookies, and so the sessions. */
export function createAuth({ plugins = [], ...options }: BetterAuthOptions = {}): Auth {
  return betterAuth<BetterAuthOptions>({
    ...options,
    database: getHistoryDatabase(),
    baseURL: getBaseUrl(),
    secret: loadCookieSecret(),
    emailAndPassword: { enabled: true, disableSignUp: true },
    // A page cannot set cookies, so a session is not extended: it lasts from sign-in.
    session: { expiresIn: 30 * daySeconds, disableSessionRefresh: true },
    advanced: { cookiePrefix: "asklite" },
    telemetry: { enabled: false },
    logger: { level: "error" },
    plugins: [...plugins, nextCookies()],
  });
}

function loadCookieSecret(): string {
  const path = join(getSettings().dataDir, "cookie-secret");
  if (!existsSync(path)) {
    // Write and rename atomically, so that a crash or a full disk cannot leave a partial secret.
    writeFileSync(`${path}.new`, generateSecret() + generateSecret(), { mode: 0o600, flush: true });
    renameSync(`${path}.new`, path);
  }
  return readFileSync(path, "utf8");
}
