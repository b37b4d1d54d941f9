import { z } from "zod";
import { timeZoneSchema } from "@/lib/platform/http/time-zone";

/** `search` is the query string that holds the filters. `timeZone` is the viewer's, and defaults to the server's. */
export const boardRequestSchema = z.object({ search: z.string().optional(), timeZone: timeZoneSchema.optional() });

export type BoardRequest = z.infer<typeof boardRequestSchema>;
