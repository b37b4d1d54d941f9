import { z } from "zod";

/** The `_meta` key under which the app identifies the caller. */
export const callMetaKey = "asklite/caller";

export const callerSchema = z.object({
  actor: z.string(),
  /** The keys of the only sources that this call can see. Absent means all. */
  sources: z.array(z.string()).optional(),
  /** The actor is one of several accounts and has per-account source ids. */
  hasOwnIds: z.boolean().optional(),
  /** The caller is remote, so results must not contain file paths. */
  remote: z.boolean().optional(),
  /** Only the structured result will be read. */
  dataOnly: z.boolean().optional(),
});

export type Caller = z.infer<typeof callerSchema>;
