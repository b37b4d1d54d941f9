"use server";

import { refresh } from "next/cache";
import { z } from "zod";
import { createServerAction } from "@/lib/auth/action";
import { setGrant } from "@/lib/auth/grants";

export const updateGrant = createServerAction(
  "user",
  z.object({ key: z.string(), grantee: z.string().max(100), granted: z.boolean() }),
  async (actor, { key, grantee, granted }) => {
    await setGrant(actor, key, grantee, granted);
    refresh();
  },
);
