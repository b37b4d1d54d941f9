"use server";

import { z } from "zod";
import { writeEffectSchema } from "@/core/contract/tools/writes";
import { approveWrite, canUndoWrite, rejectWrite, undoWrite } from "@/lib/agent/approvals";
import { createServerAction } from "@/lib/auth/action";

const writeLocatorSchema = z.object({ threadId: z.string(), messageId: z.string(), toolCallId: z.string() });

export const approveProposedWrite = createServerAction(
  "admin",
  writeLocatorSchema.extend({ approvedEffect: writeEffectSchema }),
  (actor, { approvedEffect, ...locator }) => approveWrite(actor, locator, approvedEffect),
);

export const rejectProposedWrite = createServerAction("admin", writeLocatorSchema, rejectWrite);

export const undoAppliedWrite = createServerAction("admin", writeLocatorSchema, undoWrite);

export const checkUndoAvailability = createServerAction("admin", writeLocatorSchema, canUndoWrite);
