"use server";

import { z } from "zod";
import { createServerAction } from "@/lib/auth/action";
import type { Actor } from "@/lib/auth/actor";
import { boardRequestSchema } from "@/lib/boards/board-request";
import { buildPublicUrl } from "@/lib/platform/http/public-link";
import { isLoopback } from "@/lib/platform/loopback";
import { getSettings } from "@/lib/platform/settings";
import { audiences, type ShareKind, shareHandlers } from "@/lib/shares/kinds";
import { createShare, openShare } from "@/lib/shares/sharing";
import { createShareNotFoundError, listShares, revokeShare, type Share, type ShareTarget } from "@/lib/shares/store";
import { continueThread } from "@/lib/shares/threads";

export interface SharingState {
  links: (Share & { url: string })[];
  hasMembers: boolean;
  isLoopbackOnly: boolean;
}

const shareTargetSchema = z.object({ kind: z.enum(Object.keys(shareHandlers) as ShareKind[]), id: z.string() });

async function describeSharing(actor: Actor, target: ShareTarget): Promise<SharingState> {
  const base = await buildPublicUrl("/s/");
  return {
    links: listShares(actor, target).map((link) => ({ ...link, url: base + link.token })),
    hasMembers: getSettings().deployed,
    isLoopbackOnly: isLoopback(new URL(base).hostname),
  };
}

export const listShareLinks = createServerAction("user", shareTargetSchema, describeSharing);

export const createShareLink = createServerAction(
  "user",
  z.object({ target: shareTargetSchema, audience: z.enum(audiences), request: boardRequestSchema.optional() }),
  async (actor, form) => {
    await createShare(actor, form.target, form.audience, form.request);
    return describeSharing(actor, form.target);
  },
);

export const revokeShareLink = createServerAction(
  "user",
  z.object({ target: shareTargetSchema, token: z.string() }),
  (actor, form) => {
    revokeShare(actor, form.token);
    return describeSharing(actor, form.target);
  },
);

/** Returns the id of the new thread. */
export const continueSharedThread = createServerAction("user", z.string(), async (actor, token) => {
  const opened = openShare(actor, token);
  if (opened === "sign_in" || opened?.kind !== "thread") throw createShareNotFoundError();
  return (await continueThread(actor, opened.snapshot)).id;
});
