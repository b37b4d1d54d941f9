import { getTableId, type TableProfile } from "@/core/contract/schema";
import { type Dialect, quoteTableId } from "@/core/sql/dialect";

/** Writes names as a query in the source's dialect has to write them. */
export interface NameQuoter {
  quoteTable(name: string): string;
  quoteColumns(...names: string[]): string;
}

export function createNameQuoter({ dialect, tables }: { dialect: Dialect; tables: TableProfile[] }): NameQuoter {
  const tableIds = new Map(tables.map((table) => [table.name, getTableId(table)]));
  return {
    quoteTable: (name) => quoteTableId(dialect, tableIds.get(name) ?? { name }),
    quoteColumns: (...names) => names.map(dialect.quoteIdentifier).join(", "),
  };
}
