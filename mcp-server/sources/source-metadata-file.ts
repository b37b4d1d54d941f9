import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ServedSource } from "./sources";

interface SourceMetadataFile<Value> {
  read(source: ServedSource): Value | undefined;
  write(source: ServedSource, value: Value): void;
}

/** A small JSON file in each source's directory, written atomically. */
export function defineSourceMetadataFile<Value>(name: string): SourceMetadataFile<Value> {
  return {
    read({ directory }): Value | undefined {
      const path = join(directory, name);
      return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined;
    },
    write({ directory }, value): void {
      const temporaryPath = join(directory, `${name}.${process.pid}`);
      writeFileSync(temporaryPath, JSON.stringify(value));
      renameSync(temporaryPath, join(directory, name));
    },
  };
}
