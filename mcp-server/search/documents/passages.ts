/** The text under one heading or on one page. */
export interface DocumentSection {
  text: string;
  heading?: string;
  /** From 1, for the outermost heading. */
  headingLevel?: number;
  /** The enclosing headings, outermost first. */
  parentHeadings?: string[];
  page?: number;
  /** The page has an image and no text. */
  isScanned?: boolean;
}

/** Gives each section its parent headings, and drops a heading with no text whose subsections now carry it. */
export function nestSections(sections: DocumentSection[]): DocumentSection[] {
  let ancestors: DocumentSection[] = [];
  return sections.flatMap((section, index) => {
    const { headingLevel, text } = section;
    if (headingLevel === undefined) return section;
    ancestors = ancestors.filter((ancestor) => (ancestor.headingLevel ?? 0) < headingLevel);
    const parentHeadings = ancestors.flatMap(({ heading }) => heading || []);
    ancestors.push(section);
    const hasSubsection = (sections[index + 1]?.headingLevel ?? 0) > headingLevel;
    return hasSubsection && text.trim() === "" ? [] : { ...section, parentHeadings };
  });
}

/** About two paragraphs: enough to be about one thing, and short enough for a model to read several. */
const passageChars = 1_200;
/** Split points in order of preference: paragraph, sentence, word. */
const breakPatterns = [/\n\s*\n/g, /[.!?]\s|[。！？]/g, /\s/g];

/** Cuts a section into passages, between paragraphs where it can. */
export function splitSection(section: DocumentSection): DocumentSection[] {
  const passages: DocumentSection[] = [];
  let rest = section.text.trim();
  while (rest.length > passageChars) {
    const breakIndex = findLastBreak(rest.slice(0, passageChars));
    passages.push({ ...section, text: rest.slice(0, breakIndex).trimEnd() });
    rest = rest.slice(breakIndex).trimStart();
  }
  return rest || section.heading ? [...passages, { ...section, text: rest }] : passages;
}

function findLastBreak(text: string): number {
  for (const pattern of breakPatterns) {
    const last = [...text.matchAll(pattern)].at(-1);
    if (last && last.index > passageChars / 3) return last.index + last[0].length;
  }
  return text.isWellFormed() ? text.length : text.length - 1;
}
