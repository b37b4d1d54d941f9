export function isFormulaLike(text: string): boolean {
  return /^\s*[=+\-@]/.test(text);
}

/** Prefixes formula-like `text` with an apostrophe so that spreadsheets do not evaluate it. */
export function escapeFormula(text: string): string {
  return isFormulaLike(text) ? `'${text}` : text;
}
