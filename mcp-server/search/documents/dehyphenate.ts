const ideographBreak = /(?<=[\p{sc=Han}ぁ-ー])\n(?=[\p{sc=Han}ぁ-ー])/gu;
const hyphenBreak = /(?<![\p{L}-])([\p{L}-]*\p{Ll})-\n(\p{Ll}[\p{L}-]*)/gu;

/** Rejoins words split across lines, keeping the hyphen of compounds such as "self-service". */
export function dehyphenatePages(pages: string[]): string[] {
  const intactText = pages.join("\n").replace(hyphenBreak, " ").toLowerCase();
  const words = new Set(intactText.match(/\p{L}+(?:-\p{L}+)*/gu));

  function isCompound(start: string, end: string): boolean {
    if (words.has(start + end)) return false;
    const isTwoWords = [start, end].every((part) => part.length > 3 && words.has(part));
    return isTwoWords || words.has(`${start}-${end}`) || start === "self" || (start + end).includes("-");
  }

  return pages.map((text) =>
    text
      .replace(ideographBreak, "")
      .replace(hyphenBreak, (_, start: string, end: string) =>
        isCompound(start.toLowerCase(), end.toLowerCase()) ? `${start}-${end}` : start + end,
      ),
  );
}
