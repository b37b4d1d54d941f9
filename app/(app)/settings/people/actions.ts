"use server";

import { refresh } from "next/cache";
import { z } from "zod";
import { createInvitation, createResetLink } from "@/lib/auth/accounts/links";
import { createServerAction } from "@/lib/auth/action";
import { deleteUser, setRole } from "@/lib/auth/users";
import { buildPublicUrl } from "@/lib/platform/http/public-link";

const role = z.enum(["admin", "member"]);

export const inviteUser = createServerAction(
  "admin",
  z.object({ email: z.email().max(254), role, sources: z.array(z.string()) }),
  async (actor, form) => {
    const path = await createInvitation(actor, form.email, form.role, form.sources);
    refresh();
    return buildPublicUrl(path);
  },
);

export const issueResetLink = createServerAction("admin", z.string(), (actor, id) =>
  buildPublicUrl(createResetLink(actor, id)),
);

export const changeRole = createServerAction("admin", z.object({ id: z.string(), role }), (actor, form) => {
  setRole(actor, form.id, form.role);
  refresh();
});

export const deleteUserAccount = createServerAction("admin", z.string(), (actor, id) => {
  deleteUser(actor, id);
  refresh();
});
