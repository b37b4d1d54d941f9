import { isAbsolute, relative, sep } from "node:path";

/** Whether `path` is `directory` or below it. Compares path segments, so `/database` is not inside `/data`. */
export function isInsideDirectory(path: string, directory: string): boolean {
  const relativePath = relative(directory, path);
  return relativePath.split(sep)[0] !== ".." && !isAbsolute(relativePath);
}
