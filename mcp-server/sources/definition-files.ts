import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";

export const definitionsFileName = "definitions.yaml";
/** Holds `KEY.yaml` for each replaced file, until a user says whether the new file is the same database. */
export const retainedDefinitionsName = "retained-definitions";

/** Copies a replaced source's definitions, and those that it retained itself, to its replacement's directory. */
export function retainDefinitions(replacedKey: string, replacedDirectory: string, sourceDirectory: string): void {
  const copies = {
    [retainedDefinitionsName]: retainedDefinitionsName,
    [definitionsFileName]: join(retainedDefinitionsName, `${replacedKey}.yaml`),
  };
  for (const [from, to] of Object.entries(copies)) {
    const path = join(replacedDirectory, from);
    if (existsSync(path)) cpSync(path, join(sourceDirectory, to), { recursive: true });
  }
}
