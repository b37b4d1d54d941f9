/**
 * What only import knows about a table or column. Import writes these as comments in the table's DDL, so they stay with
 * the rows through appends, restores and copies of the file. A unit is written as `in $`, `in %` or `in kg`.
 */
export const importAnnotations = {
  hiddenSheet: "from a hidden sheet",
  childList: "one row for each record in a JSON list of the parent table",
  missingFormulaValues: "some formulas had no saved value",
  percentFraction: "0.25 is shown as 25%",
  duration: "duration as H:MM:SS",
  severalCurrencies: "shown in several currencies",
  utc: "in UTC",
} as const;

export type ImportAnnotation = keyof typeof importAnnotations;

export function hasImportAnnotation(comment: string | undefined, annotation: ImportAnnotation): boolean {
  return comment?.includes(importAnnotations[annotation]) ?? false;
}

export function formatAnnotationComment(texts: string[]): string {
  return texts.length === 0 ? "" : ` /* ${texts.join("; ")} */`;
}

/** The comment that holds, as JSON, how a table's file was read. It does not describe the stored values. */
export const readOptionsComment = /\/\* asklite read options (\{[^*]*\}) \*\/ /;
