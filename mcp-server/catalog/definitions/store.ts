import { existsSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import type { SavedDefinition } from "@/core/semantic/definitions/definition";
import { getDefinitionKey } from "@/core/semantic/definitions/definition-key";
import { definitionsFileName, retainedDefinitionsName } from "../../sources/definition-files";
import { withFileLock } from "../../sources/lock";

interface SourceDirectory {
  directory: string;
}

export interface StoredDefinitions {
  /** Changes with every write, by any process. Empty if there is no file. */
  version: string;
  entries: SavedDefinition[];
}

const cache = new LRUCache<string, StoredDefinitions>({ max: 256 });

async function readEntries(path: string): Promise<SavedDefinition[]> {
  if (!existsSync(path)) return [];
  // Most sources have no definitions, so the YAML parser is loaded on demand.
  const { parseDefinitionsFile } = await import("./yaml-format");
  const entries = parseDefinitionsFile(readFileSync(path, "utf8"), `The stored ${definitionsFileName}`);
  return entries.map(({ definition, owner = "local" }) => ({ definition, owner }));
}

export async function readDefinitions({ directory }: SourceDirectory): Promise<StoredDefinitions> {
  const path = join(directory, definitionsFileName);
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  const version = stats ? `${stats.ino}-${stats.ctimeNs}-${stats.size}` : "";
  const cached = cache.get(path);
  if (cached?.version === version) return cached;
  const stored = { version, entries: await readEntries(path) };
  cache.set(path, stored);
  return stored;
}

/** Runs `update` on the definitions by key and writes them atomically, excluding other writers in any process. */
export function updateDefinitions(
  { directory }: SourceDirectory,
  update: (entries: Map<string, SavedDefinition>) => void | Promise<void>,
): Promise<void> {
  const path = join(directory, definitionsFileName);
  return withFileLock(join(directory, "definitions.lock"), async () => {
    const { formatDefinitionsFile } = await import("./yaml-format");
    const entries = new Map((await readEntries(path)).map((entry) => [getDefinitionKey(entry.definition), entry]));
    await update(entries);
    writeFileSync(`${path}.partial`, formatDefinitionsFile([...entries.values()]), { flush: true });
    renameSync(`${path}.partial`, path);
  });
}

/** Adopts the definitions of the replaced files with `adoptedKeys`, newest first, and deletes all retained ones. */
export async function resolveRetainedDefinitions(source: SourceDirectory, adoptedKeys: string[]): Promise<void> {
  const retainedDirectory = join(source.directory, retainedDefinitionsName);
  if (!existsSync(retainedDirectory)) return;
  await updateDefinitions(source, async (entries) => {
    for (const key of adoptedKeys) {
      for (const entry of await readEntries(join(retainedDirectory, `${key}.yaml`))) {
        entries.getOrInsert(getDefinitionKey(entry.definition), entry);
      }
    }
  });
  rmSync(retainedDirectory, { recursive: true, force: true });
}
