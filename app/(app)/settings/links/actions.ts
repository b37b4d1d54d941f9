"use server";

import { refresh } from "next/cache";
import { z } from "zod";
import { createServerAction } from "@/lib/auth/action";
import { revokeShare } from "@/lib/shares/store";

export const revokePublicLink = createServerAction("admin", z.string(), (actor, token) => {
  revokeShare(actor, token);
  refresh();
});
