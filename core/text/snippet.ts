/** A segment of a snippet, as plain text. */
export interface SnippetPart {
  text: string;
  marked: boolean;
}

/** Wraps matches in `<mark>` and escapes all text, so that stored text cannot inject markup. */
export function formatSnippet(parts: SnippetPart[]): string {
  const formatted = parts.map(({ text, marked }) => {
    const escaped = text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
    return marked ? `<mark>${escaped}</mark>` : escaped;
  });
  return formatted.join("");
}

export function parseSnippet(snippet: string): SnippetPart[] {
  const parts = snippet.split(/<\/?mark>/).map((escaped, position) => ({
    text: escaped.replaceAll("&gt;", ">").replaceAll("&lt;", "<").replaceAll("&amp;", "&"),
    marked: position % 2 === 1,
  }));
  return parts.filter((part) => part.text !== "");
}

export function stripSnippetMarkup(snippet: string): string {
  const parts = parseSnippet(snippet);
  return parts.map(({ text }) => text).join("");
}
