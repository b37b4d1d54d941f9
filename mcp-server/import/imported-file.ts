import { renameSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { getFileSignature, readChangeCounter } from "../connectors/file-signature";
import type { Services } from "../services";
import { getFileStem } from "../sources/file-type";
import { withFileLock } from "../sources/lock";
import type { ServedSource } from "../sources/sources";
import { importTablesJob } from "./jobs";
import { formatImportReport } from "./report-text";
import { importReportStore } from "./saved-report";
import {
  getStaleCopyWarning,
  hasSourceFileChanged,
  type ImportSourceVersion,
  isCopyEdited,
  readImportSourceVersion,
  sourceVersionStore,
} from "./source-version";

/** A file that has not been modified for this long is treated as completely written. */
const debounceMs = 300;
/** A continuously written file, such as a log, is read anyway after this many waits. */
const maxWaits = 10;

/** Serves a CSV, workbook or JSON file from a copy. */
export async function serveImportedFile(path: string, services: Services): Promise<void> {
  const source = services.sources.serve({
    name: getFileStem(path),
    kind: "database",
    origin: "import",
    location: path,
  });
  await refreshCopy(source, { path, encoding: services.launch.encoding }, services);
  const warning = getStaleCopyWarning(source);
  if (warning) console.error(warning);
}

/** Re-imports the source's file if it has changed, so that queries never use a stale copy. */
export async function refreshImportedFile(source: ServedSource, services: Services): Promise<void> {
  const sourceVersion = readImportSourceVersion(source);
  if (!sourceVersion || !hasSourceFileChanged(sourceVersion)) return;
  await waitUntilStable(sourceVersion.path);
  if (hasSourceFileChanged(sourceVersion)) await refreshCopy(source, sourceVersion, services);
}

/** Waits for writes to stop: a partially written CSV file parses as a valid file with fewer rows. */
async function waitUntilStable(path: string): Promise<void> {
  const getModifiedAgeMs = (): number => Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
  for (let waits = 0; waits < maxWaits && Math.abs(getModifiedAgeMs()) < debounceMs; waits++) await sleep(debounceMs);
}

function refreshCopy(
  source: ServedSource,
  { path, encoding }: Pick<ImportSourceVersion, "path" | "encoding">,
  { jobs }: Services,
): Promise<void> {
  return withFileLock(join(source.directory, "import.lock"), async () => {
    const file = getFileSignature(path);
    const sourceVersion = readImportSourceVersion(source);
    if (
      sourceVersion &&
      ((sourceVersion.file === file && sourceVersion.encoding === encoding) || isCopyEdited(source, sourceVersion))
    )
      return;

    const stagingPath = join(source.directory, "draft.sqlite");
    for (const stalePath of [stagingPath, `${stagingPath}-journal`]) rmSync(stalePath, { force: true });
    const files = [{ path, name: basename(path), previousTables: importReportStore.read(source)?.tables }];
    const report = await jobs.run(importTablesJob, { files, into: stagingPath, options: { encoding } });
    // The copy may have been edited during the import.
    if (sourceVersion && isCopyEdited(source, sourceVersion)) return rmSync(stagingPath);
    const copy = readChangeCounter(stagingPath);
    renameSync(stagingPath, source.path);
    sourceVersionStore.write(source, { path, file, encoding, copy });
    importReportStore.write(source, report);
    // Standard output carries MCP messages.
    console.error(formatImportReport(report));
  });
}
