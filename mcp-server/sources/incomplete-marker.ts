import { readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const marker = "unfinished";
const abandonedAfterMs = 24 * 60 * 60 * 1000;

/**
 * Marks `directory` as incomplete while `writeContent` runs, and deletes sibling directories that a killed process left
 * marked.
 */
export async function withIncompleteMarker(directory: string, writeContent: () => unknown): Promise<void> {
  for (const name of readdirSync(dirname(directory))) deleteIfAbandoned(join(dirname(directory), name));
  writeFileSync(join(directory, marker), "");
  await writeContent();
  rmSync(join(directory, marker));
}

function deleteIfAbandoned(directory: string): void {
  const markerStats = statSync(join(directory, marker), { throwIfNoEntry: false });
  if (markerStats && Date.now() - markerStats.mtimeMs > abandonedAfterMs)
    rmSync(directory, { recursive: true, force: true });
}
