import { hash, randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { ServedSource } from "../sources/sources";
import type { DatabaseProfile, TableRecord } from "./refresh-profile";

// A file's profile is cached in the source's directory, so that a new process profiles only the tables that changed.

interface StoredProfile extends Omit<DatabaseProfile, "tables" | "records"> {
  buildId: string;
  records: TableRecord[];
}

/** Writing waits this long, so that it delays no answer, and a database that changes often is written less often. */
const writeDelayMs = 2_000;

/** Another build may profile differently. Each entry point names its chunks by their content hashes. */
const buildId = ["./mcp-server.js", "./runner.js"]
  .map((name) => hash("sha1", readFileSync(new URL(name, import.meta.url))))
  .join();

/** The profiles that wait to be written, by path. */
const pendingProfiles = new Map<string, DatabaseProfile>();

const getProfilePath = ({ directory }: ServedSource): string => join(directory, "profile.json");

/** Returns undefined if the file is missing, unreadable or from another build. */
export async function readStoredProfile(source: ServedSource): Promise<DatabaseProfile | undefined> {
  try {
    const {
      buildId: storedBuildId,
      records,
      ...profile
    }: StoredProfile = JSON.parse(await readFile(getProfilePath(source), "utf8"));
    if (storedBuildId !== buildId) return undefined;
    return {
      ...profile,
      tables: records.map((record) => record.profile),
      records: new Map(records.map((record) => [record.schema.name, record])),
    };
  } catch {
    return undefined;
  }
}

export function scheduleProfileWrite(source: ServedSource, profile: DatabaseProfile): void {
  // A table that could not be read gets another attempt in the next process.
  if (profile.records.values().some((record) => record.profile.error && !record.schema.error)) return;
  const path = getProfilePath(source);
  if (!pendingProfiles.has(path)) setTimeout(writePendingProfile, writeDelayMs, path).unref();
  pendingProfiles.set(path, profile);
}

/** A failure, such as a full disk or a removed source, leaves the previous file, whose tables have their versions. */
async function writePendingProfile(path: string): Promise<void> {
  const { tables, records, ...profile } = pendingProfiles.get(path) as DatabaseProfile;
  pendingProfiles.delete(path);
  const stored: StoredProfile = { ...profile, buildId, records: [...records.values()] };
  const temporaryPath = `${path}.${randomUUID()}`;
  await writeFile(temporaryPath, JSON.stringify(stored), { mode: 0o600 })
    .then(() => rename(temporaryPath, path))
    .catch(() => rm(temporaryPath, { force: true }).catch(() => {}));
}
