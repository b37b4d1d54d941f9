import { AskliteError } from "./errors";

export const columnarCacheSetting = "ASKLITE_COLUMNAR_CACHE";

/** Inside a source's directory. It can be rebuilt, so backups and quotas leave it out. */
export const columnarCacheDirectoryName = "columnar-cache";

export function isColumnarCacheEnabled(env: Record<string, string | undefined>): boolean {
  const value = env[columnarCacheSetting] || "on";
  if (/^(?:on|true|1)$/i.test(value)) return true;
  if (/^(?:off|false|0)$/i.test(value)) return false;
  throw new AskliteError("invalid_request", `${columnarCacheSetting} must be on or off, not "${value}".`);
}
