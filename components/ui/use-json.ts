import { useEffect, useState } from "react";
import type { ActionResult } from "@/lib/platform/action-result";
import { requestJson } from "@/lib/platform/http/browser";

/**
 * Loads a route's response, unless `url` is undefined. A changed `body` is sent after `debounceMs`. Until its response
 * arrives, the previous one is returned with `isStale`.
 */
export function useJson<Data>(
  url: string | undefined,
  body?: object,
  debounceMs = 200,
): (ActionResult<Data> & { isStale: boolean }) | undefined {
  const [response, setResponse] = useState<{ bodyJson: string; result: ActionResult<Data> }>();
  const bodyJson = JSON.stringify(body);
  const [initialJson] = useState(bodyJson);
  useEffect(() => {
    if (url === undefined) return;
    const controller = new AbortController();
    const loadResponse = async (): Promise<void> => {
      const result = await requestJson<Data>(url, bodyJson && JSON.parse(bodyJson), controller.signal);
      if (!controller.signal.aborted) setResponse({ bodyJson, result });
    };
    const timer = setTimeout(loadResponse, bodyJson === initialJson ? 0 : debounceMs);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [url, bodyJson, initialJson, debounceMs]);
  return response && { ...response.result, isStale: response.bodyJson !== bodyJson };
}
