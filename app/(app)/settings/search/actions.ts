"use server";

import { z } from "zod";
import { type IndexStatus, indexCommandSchema } from "@/core/contract/tools/search-admin";
import { createServerAction } from "@/lib/auth/action";
import { runIndexCommand, watchIndexes } from "@/lib/sources/search/indexes";

export const submitIndexCommand = createServerAction("user", indexCommandSchema, runIndexCommand);

export const streamIndexStatuses = createServerAction(
  "user",
  z.void(),
  (actor): AsyncIterable<IndexStatus[]> => watchIndexes(actor),
);
