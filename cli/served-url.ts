import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { getBaseUrl, getSettings } from "@/lib/platform/settings";

function getUrlPath(): string {
  return join(getSettings().dataDir, "server.url");
}

/** Records the server's URL for other commands, which do not get its `--port` and `--host`. */
export function recordServedUrl(): void {
  writeFileSync(getUrlPath(), getBaseUrl());
}

/** ASKLITE_PUBLIC_URL if it is set, and otherwise the URL at which this data directory was last served. */
export function getServedUrl(): string {
  const isRecorded = !getSettings().publicUrl && existsSync(getUrlPath());
  return (isRecorded && readFileSync(getUrlPath(), "utf8")) || getBaseUrl();
}
