import { isBlank, type RawRow } from "../raw-table";

/** Normalizes a table or column name to a single trimmed line. */
export function normalizeImportedName(name: unknown): string {
  return String(name ?? "")
    .normalize()
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
}

/**
 * Returns the header's names. Duplicates are prefixed with the group name from the row `above`: `2024 Q1`, `2025 Q1`.
 */
export function getHeaderNames(header: RawRow, above: RawRow = []): string[] {
  const names = Array.from(header, normalizeImportedName);
  const isGroupRow = above.slice(1).some((cell) => !isBlank(cell));
  if (!isGroupRow) return names;
  let group = "";
  return names.map((name, index) => {
    group = normalizeImportedName(above[index]) || group;
    if (!name) return normalizeImportedName(above[index]);
    return names.indexOf(name) === names.lastIndexOf(name) ? name : `${group} ${name}`.trim();
  });
}

/** Combines a `header` whose names span several columns with the sub-column names in the row `below`. */
export function combineHeaderRows(header: RawRow, below: RawRow): string[] {
  let group = "";
  return Array.from({ length: Math.max(header.length, below.length) }, (_, column) => {
    const [name, part] = [normalizeImportedName(header[column]), normalizeImportedName(below[column])];
    group = name || group;
    const isSpanned = !name || (isBlank(header[column + 1]) && !isBlank(below[column + 1]));
    return isSpanned && part ? `${group} ${part}`.trim() : name;
  });
}

/** Makes names unique, case-insensitively as in SQLite. The first occurrence of each name is unchanged. */
export function deduplicateNames(names: string[]): string[] {
  const originalNames = new Set(names.map((name) => name.toLowerCase()));
  const usedNames = new Set<string>();
  return names.map((name, index) => {
    const isTaken = (candidate: string): boolean =>
      usedNames.has(candidate.toLowerCase()) || (candidate !== name && originalNames.has(candidate.toLowerCase()));
    const uniqueName = findUnusedName(name || `column_${index + 1}`, isTaken);
    usedNames.add(uniqueName.toLowerCase());
    return uniqueName;
  });
}

/** Returns the first of `name`, `name_2`, `name_3` and so on that is not taken. */
export function findUnusedName(name: string, isTaken: (candidate: string) => boolean): string {
  let candidate = name;
  for (let suffix = 2; isTaken(candidate); suffix++) candidate = `${name}_${suffix}`;
  return candidate;
}
