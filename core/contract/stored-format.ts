import { AskliteError } from "./errors";

interface StoredFile {
  name: string;
  pragma(name: string, options: { simple: true }): unknown;
}

/** Reads the format version of a data directory database. Throws if it exceeds `maxSupportedVersion`. */
export function readFormatVersion(database: StoredFile, maxSupportedVersion: number): number {
  const format = database.pragma("user_version", { simple: true }) as number;
  if (format <= maxSupportedVersion) return format;
  throw new AskliteError(
    "unavailable",
    `${database.name} was written by a newer version of Asklite, so this one leaves it untouched.`,
    "Upgrade Asklite, or point ASKLITE_DATA_DIR at another directory.",
  );
}
