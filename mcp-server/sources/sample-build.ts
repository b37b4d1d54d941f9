import { existsSync } from "node:fs";

export interface SampleBuild {
  id: string;
  path: string;
  today: string;
  /** A file that exists once this version has built the sample for `today`. */
  markerPath: string;
}

export function isSampleBuilt({ path, markerPath }: SampleBuild): boolean {
  return existsSync(markerPath) && existsSync(path);
}
