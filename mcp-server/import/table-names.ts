import { parse } from "node:path";
import { AskliteError } from "@/core/contract/errors";
import type { ImportOptions } from "@/core/contract/import";
import { isAppendMode } from "@/core/contract/import-changes";
import { deduplicateNames, normalizeImportedName } from "./layout/column-names";

export interface TableOrigin {
  fileName: string;
  /** The sheet or list, where the file has several. */
  part?: string;
}

/** A name for each table of one import. Two get the same name only when both are to be appended to it. */
export function assignTableNames(origins: TableOrigin[], { table, existing }: ImportOptions): string[] {
  if (table && origins.length > 1 && !isAppendMode(existing)) {
    const hint = "Leave the table name out, or append to put them all in one table.";
    throw new AskliteError(
      "invalid_request",
      `There are ${origins.length} tables to import, but one table name.`,
      hint,
    );
  }
  const names = origins.map(({ fileName, part }) => {
    const { name: stem, dir } = parse(fileName);
    const sameNameOrigins = isAppendMode(existing)
      ? []
      : origins.filter((other) => other.part === part && other.fileName !== fileName);
    // Files with the same name in an uploaded directory are prefixed with their subdirectories: `2024_sales`.
    const hasDuplicateStem = sameNameOrigins.some((other) => parse(other.fileName).name === stem);
    const file = [...(hasDuplicateStem ? dir.split("/").slice(1) : []), stem].join("_");
    const name =
      normalizeImportedName(table ?? (part && sameNameOrigins.length > 0 ? `${file}_${part}` : (part ?? file))) ||
      "data";
    // SQLite reserves this prefix.
    return name.replace(/^sqlite_/i, "_$&");
  });
  return isAppendMode(existing) ? names : deduplicateNames(names);
}
