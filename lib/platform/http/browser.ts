import type { ErrorBody } from "@/core/contract/errors";
import type { ActionResult } from "@/lib/platform/action-result";

export const networkError: ErrorBody = {
  code: "unavailable",
  message: "Asklite cannot be reached.",
  hint: "Check that it is running and that you are online, then try again.",
};

/** Converts a rejected server action call into a result with `networkError`. */
export function catchNetworkError<Data>(call: Promise<ActionResult<Data>>): Promise<ActionResult<Data>> {
  return call.catch(() => ({ error: networkError }));
}

/** Calls a route from the browser, with POST when there is a body. */
export async function sendRequest(url: string, body?: object, signal?: AbortSignal): Promise<ActionResult<Response>> {
  const post = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  try {
    const response = await fetch(url, { ...(body && post), signal });
    // A proxy's own error page is not JSON, and also means that the app was not reached.
    return response.ok ? { data: response } : { error: (await response.json()).error ?? networkError };
  } catch {
    return { error: networkError };
  }
}

export async function requestJson<Data>(url: string, body?: object, signal?: AbortSignal): Promise<ActionResult<Data>> {
  const { data: response, error } = await sendRequest(url, body, signal);
  return error ? { error } : catchNetworkError(response.json().then((data: Data) => ({ data })));
}
