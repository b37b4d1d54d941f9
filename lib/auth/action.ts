import { headers } from "next/headers";
import { unstable_rethrow } from "next/navigation";
import type { z } from "zod";
import type { ActionResult } from "@/lib/platform/action-result";
import { parseFormInput } from "@/lib/platform/http/form-input";
import { reportError } from "@/lib/platform/log";
import { authenticateRequest } from "./authenticate";
import { type AccessRequirement, type AuthorizedActor, authorize } from "./authorize";

/** A server action behind the access check. It returns its failure, since Next hides a thrown error's message. */
export function createServerAction<Requirement extends AccessRequirement, Schema extends z.ZodType, Data>(
  requirement: Requirement,
  schema: Schema,
  run: (actor: AuthorizedActor<Requirement>, input: z.output<Schema>) => Promise<Data> | Data,
): (input: z.input<Schema>) => Promise<ActionResult<Data>> {
  return async (input) => {
    try {
      const actor = authorize(await authenticateRequest(await headers()), requirement, { isBrowser: true });
      return { data: await run(actor, parseFormInput(schema, input)) };
    } catch (error) {
      unstable_rethrow(error);
      return { error: reportError(error) };
    }
  };
}
