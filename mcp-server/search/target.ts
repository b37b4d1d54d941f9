import { hash } from "node:crypto";
import { join } from "node:path";
import { isTitleField } from "@/core/contract/hits";
import type { ColumnProfile, TableProfile } from "@/core/contract/schema";
import { getValueKind } from "@/core/sql/value-kind";
import type { ServedSource } from "../sources/sources";
import type { SearchIndexTable } from "./index-table";

/** A searchable table or document set, and the path of its index. */
export interface SearchTarget {
  /** The source's key. */
  source: string;
  kind: ServedSource["kind"];
  path: string;
  location: ServedSource["location"];
  /** `database.table`, or the id of a source of documents. */
  label: string;
  table: SearchIndexTable;
  indexPath: string;
  /** Null when it is not known. */
  rowCount: number | null;
  isView?: boolean;
}

/** The passages of a source's documents are a table inside its index. */
export const passageTable: SearchIndexTable = { name: "passages", fields: ["topic", "parents", "text"], columns: [] };

/** A word in a title says more about a row than the same word in its body. */
const titleWeight = 2;

export function getDefaultFieldWeight(field: string): number {
  return isTitleField(field) ? titleWeight : 1;
}

/** A column that seems empty may have text that the profile's sample missed. */
function isSearchable(column: ColumnProfile): boolean {
  const kind = getValueKind(column);
  return !column.secret && (kind === "text" || (kind === "unknown" && !/blob|date|time/i.test(column.type)));
}

export function createTableTarget(source: ServedSource, profile: TableProfile): SearchTarget {
  const { name, rowCount } = profile;
  const fields = profile.columns.filter(isSearchable).map((column) => column.name);
  const columns = profile.columns.filter((column) => !column.secret).map((column) => column.name);
  const keyColumns = profile.columns.filter((column) => column.primaryKey);
  const primaryKey = keyColumns.some(({ secret }) => secret) ? [] : keyColumns.map((column) => column.name);
  return {
    ...createTarget(source, `${source.id}.${name}`, { name, fields, columns, primaryKey, id: profile.id }),
    rowCount,
    isView: profile.kind === "view",
  };
}

/** A table on a database server is scanned only on request, so its index stays in use until the next request. */
export function isRemoteTarget({ location }: SearchTarget): boolean {
  return "url" in location;
}

export function createDocumentsTarget(source: ServedSource): SearchTarget {
  return createTarget(source, source.id, passageTable);
}

function createTarget(source: ServedSource, label: string, table: SearchIndexTable): SearchTarget {
  // Hash the table name, which may not be a valid file name.
  const indexPath = join(source.directory, "search", `${hash("sha1", table.name)}.sqlite`);
  const { key, kind, path, location } = source;
  return { source: key, kind, path, location, label, table, indexPath, rowCount: null };
}
