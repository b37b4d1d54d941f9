/** Collapses whitespace and truncates `text` to `maxLength`, at a word boundary if possible. */
export function formatTitle(text: string, maxLength = 80): string {
  const line = text.replace(/\s+/g, " ").trim();
  if (line.length <= maxLength) return line;
  const lastSpace = line.lastIndexOf(" ", maxLength - 1);
  const end =
    lastSpace > maxLength / 2 ? lastSpace : new Intl.Segmenter().segment(line).containing(maxLength - 1)?.index;
  return `${line.slice(0, end)}…`;
}
