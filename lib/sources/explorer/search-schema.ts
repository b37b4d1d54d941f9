import type { TableProfile } from "@/core/contract/schema";
import { foldText } from "@/core/text/words";

export interface SchemaHit {
  table: TableProfile;
  /** Set when it was columns, and not the table's own name, that matched. */
  columns?: TableProfile["columns"];
}

const normalizeName = (text: string): string => foldText(text).replace(/[\s_-]/g, "");

/** One filter for tables, views and columns. "unit price" finds `UnitPrice` and `unit_price`. */
export function searchSchema(tables: TableProfile[], filter: string): SchemaHit[] {
  const normalizedFilter = normalizeName(filter);
  return tables.flatMap((table) => {
    if (normalizeName(table.name).includes(normalizedFilter)) return [{ table }];
    const columns = table.columns.filter(({ name }) =>
      normalizeName(`${table.name}.${name}`).includes(normalizedFilter),
    );
    return columns.length > 0 ? [{ table, columns }] : [];
  });
}
