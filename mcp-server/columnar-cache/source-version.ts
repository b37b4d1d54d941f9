import { getStatSignature } from "../connectors/file-signature";

/** Increment when a copy's layout or meaning changes. */
const formatVersion = 1;

/** Differs after any commit, and on every call while the last write is too recent to rule out another. */
export function getSourceVersion(path: string): string {
  return `${formatVersion}/${getStatSignature(path)}`;
}
