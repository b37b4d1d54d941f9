import type { ActionResult } from "@/lib/platform/action-result";
import { catchNetworkError } from "@/lib/platform/http/browser";
import { showErrorToast } from "./toast";

/** For a server action without a form: returns its data, or shows the error as a toast and returns undefined. */
export async function unwrapActionResult<Data>(call: Promise<ActionResult<Data>>): Promise<Data | undefined> {
  const { data, error } = await catchNetworkError(call);
  if (error) showErrorToast(error);
  return data;
}
