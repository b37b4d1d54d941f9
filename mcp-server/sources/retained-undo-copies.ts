import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";

const undoName = "undo";
/** Holds the Undo copies of replaced files until a user says whether the new file is the same database. */
const retainedName = "retained-undo";

/** Moves a replaced source's Undo copies, and those that it retained itself, to its replacement's directory. */
export function retainUndoCopies(replacedDirectory: string, sourceDirectory: string): void {
  for (const name of [undoName, retainedName]) {
    moveCopies(join(replacedDirectory, name), join(sourceDirectory, retainedName));
  }
}

/** Adds the retained copies to the source's own if `isNewVersion`, and deletes them otherwise. */
export function resolveRetainedUndoCopies(sourceDirectory: string, isNewVersion: boolean): void {
  const retainedDirectory = join(sourceDirectory, retainedName);
  if (isNewVersion) moveCopies(retainedDirectory, join(sourceDirectory, undoName));
  rmSync(retainedDirectory, { recursive: true, force: true });
}

function moveCopies(inputDirectory: string, outputDirectory: string): void {
  if (!existsSync(inputDirectory)) return;
  for (const name of readdirSync(inputDirectory).filter((entry) => entry.endsWith(".sqlite"))) {
    mkdirSync(outputDirectory, { recursive: true });
    renameSync(join(inputDirectory, name), join(outputDirectory, name));
  }
}
