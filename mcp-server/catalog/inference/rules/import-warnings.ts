import { hasImportAnnotation } from "@/core/contract/import-annotations";
import type { ColumnProfile, TableProfile } from "@/core/contract/schema";
import type { Assumption } from "@/core/semantic/semantic-model";
import { createWarning } from "./evidence";

/** What import found wrong with a column. Every answer that reads the column repeats it. */
export function listImportWarnings({ name, comment }: ColumnProfile): Assumption[] {
  const messages = [
    hasImportAnnotation(comment, "missingFormulaValues") &&
      `Some formulas in ${name} had no saved value, so those cells count as empty. Save the workbook in a spreadsheet program and import it again.`,
    hasImportAnnotation(comment, "severalCurrencies") &&
      `${name} has amounts in several currencies, which are not converted.`,
  ];
  return messages.flatMap((message) => (message ? createWarning(message) : []));
}

export function getHiddenSheetWarning({ name, comment }: TableProfile): Assumption | undefined {
  return hasImportAnnotation(comment, "hiddenSheet")
    ? createWarning(`${name} comes from a sheet that is hidden in the workbook.`)
    : undefined;
}
