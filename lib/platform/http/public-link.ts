import { headers } from "next/headers";
import { getBaseUrl, getSettings } from "@/lib/platform/settings";

/** Returns the absolute URL of `path`. Without `publicUrl`, it uses the request's Origin. */
export async function buildPublicUrl(path: string): Promise<string> {
  return (getSettings().publicUrl ?? (await headers()).get("origin") ?? getBaseUrl()) + path;
}
