import { isAdditive } from "./add-rows";
import { listColumnKeys } from "./chart/column-keys";
import type { ChartSpec } from "./chart/spec";
import type { ResultTable } from "./column-roles";

/** Applies the user's format overrides. Amounts in several currencies keep each row's own. */
export function applyFormats<Table extends ResultTable>(table: Table, formats: ChartSpec["formats"]): Table {
  if (!formats) return table;
  const overrides = new Map(Object.entries(formats));
  const columnInfo = listColumnKeys(table).map((key, column) => {
    const info = table.columnInfo?.[column] ?? { isAdditive: isAdditive(table, column) };
    const hasSeveralCurrencies = info.format?.type === "currency" && info.format.codeColumn !== undefined;
    return hasSeveralCurrencies ? info : { ...info, format: overrides.get(key) ?? info.format };
  });
  return { ...table, columnInfo };
}
