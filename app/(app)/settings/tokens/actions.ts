"use server";

import { refresh } from "next/cache";
import { z } from "zod";
import { createServerAction } from "@/lib/auth/action";
import { tokenScopes } from "@/lib/auth/actor";
import { createToken, revokeToken } from "@/lib/auth/tokens";
import { listSources } from "@/lib/mcp";

const tokenForm = z.object({
  name: z.string().trim().min(1).max(100),
  scopes: z.array(z.enum(tokenScopes)).min(1, "Tick at least one."),
  sources: z.array(z.string()),
});

export const issueApiToken = createServerAction("user", tokenForm, async (actor, form) => {
  const selectedSources = (await listSources(actor)).filter(({ key }) => form.sources.includes(key));
  const secret = createToken(actor, { ...form, sources: form.sources.length > 0 ? selectedSources : null });
  refresh();
  return secret;
});

export const deleteApiToken = createServerAction("user", z.string(), (actor, id) => {
  revokeToken(actor, id);
  refresh();
});
