"use server";

import { headers } from "next/headers";
import { z } from "zod";
import { AskliteError } from "@/core/contract/errors";
import { createServerAction } from "@/lib/auth/action";
import { getSettings } from "@/lib/platform/settings";
import { toNextPath } from "./next-path";

const password = z.string().min(8).max(128);

/** Imported lazily, so that a page in local mode never loads the accounts library. */
async function loadSessionsModule(): Promise<typeof import("@/lib/auth/accounts/sessions")> {
  if (!getSettings().deployed) throw new AskliteError("not_found", "There are no accounts in local mode.");
  return import("@/lib/auth/accounts/sessions");
}

export const signIn = createServerAction(
  "public",
  z.object({ email: z.string().trim().max(254), password: z.string() }),
  async (_actor, form) => (await loadSessionsModule()).signIn(await headers(), form.email, form.password),
);

export const signInWithProvider = createServerAction(
  "public",
  z.object({ next: z.string() }),
  async (_actor, { next }) =>
    (await import("@/lib/auth/accounts/oidc")).startProviderSignIn(await headers(), toNextPath(next)),
);

export const redeemAccountLink = createServerAction(
  "public",
  z.object({ secret: z.string(), name: z.string().trim().max(100), email: z.email().max(254), password }),
  async (_actor, { secret, ...form }) => (await loadSessionsModule()).signInWithLink(secret, form),
);

export const signOut = createServerAction("user", z.void(), async () =>
  (await loadSessionsModule()).signOut(await headers()),
);

export const changePassword = createServerAction(
  "user",
  z.object({ current: z.string(), password }),
  async (actor, form) =>
    (await loadSessionsModule()).changePassword(await headers(), actor, form.current, form.password),
);
