/** In one locale, so that the server and the browser write the same text. */
export function formatNumber(number: number): string {
  return number.toLocaleString("en");
}

/** "1 row", "12,480 rows". */
export function formatCount(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatSize(bytes: number): string {
  const power = Math.min(3, Math.max(1, Math.floor(Math.log10(bytes) / 3)));
  return `${(bytes / 1000 ** power).toLocaleString("en", { maximumSignificantDigits: 3 })} ${" kMG"[power]}B`;
}

/**
 * Truncates `text` to `maxChars` plus an ellipsis. Lone surrogates are replaced, since some JSON parsers reject them.
 */
export function truncateText(text: string, maxChars: number): string {
  return text.length > maxChars ? `${text.slice(0, maxChars).toWellFormed()}…` : text;
}
