import type { Column } from "@/core/contract/rows";
import { findByName } from "@/core/contract/similar-names";
import type { TableSchema } from "./connection";

/** The columns with these `names`, each with its declared type. */
export function listDeclaredColumns(table: TableSchema, names: string[]): Column[] {
  return names.map((name) => ({ name, type: findByName(table.columns, name)?.type ?? "" }));
}
