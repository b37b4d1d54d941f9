import type { ActionResult } from "@/lib/platform/action-result";
import { networkError } from "@/lib/platform/http/browser";

/** Uploads `file` and returns the upload id. Uses XMLHttpRequest because fetch reports no upload progress. */
export function uploadFile(
  file: File,
  signal: AbortSignal,
  onProgress: (bytes: number) => void,
): Promise<ActionResult<string>> {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.responseType = "json";
    request.upload.onprogress = ({ loaded }) => onProgress(loaded);
    request.onloadend = () => {
      const { id, error = networkError } = request.response ?? {};
      resolve(id ? { data: id } : { error });
    };
    signal.addEventListener("abort", () => request.abort());
    request.open("POST", "/api/uploads");
    request.send(file);
  });
}
