"use server";

import { z } from "zod";
import { deleteThreadAndStopRun } from "@/lib/agent/delete-thread";
import { readThread } from "@/lib/agent/read-thread";
import { createServerAction } from "@/lib/auth/action";
import { chartSpecSchema } from "@/lib/results/chart/spec";
import { saveChart } from "@/lib/threads/messages";
import { getThread, listThreads, pinThread, renameThread, restoreThread } from "@/lib/threads/threads";

const threadInputSchema = z.object({ threadId: z.string() });

export const findThreads = createServerAction(
  "user",
  z.object({ query: z.string(), limit: z.int().min(1) }),
  listThreads,
);

export const setThreadTitle = createServerAction(
  "user",
  threadInputSchema.extend({ title: z.string() }),
  (actor, { threadId, title }) => renameThread(actor, threadId, title),
);

export const setThreadPinned = createServerAction(
  "user",
  threadInputSchema.extend({ pinned: z.boolean() }),
  (actor, { threadId, pinned }) => pinThread(actor, threadId, pinned),
);

export const setThreadDeleted = createServerAction(
  "user",
  threadInputSchema.extend({ deleted: z.boolean() }),
  (actor, input) => (input.deleted ? deleteThreadAndStopRun : restoreThread)(actor, input.threadId),
);

export const loadMessages = createServerAction(
  "user",
  threadInputSchema.extend({ before: z.string().optional() }),
  (actor, input) => readThread(getThread(actor, input.threadId), input.before),
);

export const setChart = createServerAction(
  "user",
  threadInputSchema.extend({ messageId: z.string(), toolCallId: z.string(), chart: chartSpecSchema }),
  (actor, { threadId, messageId, toolCallId, chart }) =>
    saveChart(getThread(actor, threadId), messageId, toolCallId, chart),
);
