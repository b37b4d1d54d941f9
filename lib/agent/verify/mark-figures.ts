import { formatCellReferences } from "@/lib/threads/cell-reference";
import type { EvidenceIndex } from "./evidence";
import { type FigureOrigin, type TracedFigure, traceFigures } from "./trace-figures";

const originLabels: Record<FigureOrigin, string> = {
  cell: "From the result",
  count: "A count of the result's rows",
  result: "From the result",
  question: "From the question",
  sql: "From the query",
  earlier: "From an earlier turn",
  schema: "From the schema, a note or today's date",
  sum: "A sum of values in the result",
  average: "An average of values in the result",
  difference: "A difference between two values",
  ratio: "A ratio of two values",
  change: "A change between two values",
  product: "A product of two values",
};

export interface MarkedHtml {
  html: string;
  figureCount: number;
  /** The untraced figures, as written. */
  untracedFigures: string[];
}

const inlineTagPattern = /^<\/?(?:strong|em|s|code)>$/;
const entityCharacters: Record<string, string> = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"' };

/** Wraps each figure in the output of `renderMarkdown` in an element that gives its origin, or marks it as untraced. */
export function markFigures(html: string, evidence: EvidenceIndex): MarkedHtml {
  // Without its line breaks, a table row is one sentence.
  const tokens = html.replaceAll(/(?<=<\/t[dh]>|<tr>)\n/g, "").match(/<[^>]*>|&\w+;|./gs) ?? [];
  // The index in `tokens` of each character of the text. An inline tag has none, so "**1.2** million" is one figure.
  const tokenIndexes = [...tokens.keys()].filter((index) => !inlineTagPattern.test(tokens[index] ?? ""));
  const text = tokenIndexes.map((index) => toCharacter(tokens[index] ?? "")).join("");
  const figures = traceFigures(text, evidence);

  for (const figure of figures) {
    const indexes = tokenIndexes.slice(figure.start, figure.end);
    const [first = 0] = indexes;
    // The element ends before the first tag, so that elements nest.
    const last = indexes.findLast((index, offset) => index === first + offset) ?? first;
    const [openingTag, closingTag] = formatTags(figure);
    tokens[first] = openingTag + tokens[first];
    tokens[last] += closingTag;
  }
  const untracedFigures = figures.filter(({ trace }) => !trace).map(({ start, end }) => text.slice(start, end));
  return { html: tokens.join(""), figureCount: figures.length, untracedFigures: [...new Set(untracedFigures)] };
}

function toCharacter(token: string): string {
  return token.length === 1 ? token : (entityCharacters[token] ?? "\t");
}

function formatTags({ trace }: TracedFigure): [string, string] {
  if (!trace) return ['<mark data-untraced title="Not found in the results">', "</mark>"];
  const cells = trace.cells.length > 0 ? ` tabindex="0" data-cells="${formatCellReferences(trace.cells)}"` : "";
  return [`<span title="${originLabels[trace.origin]}"${cells}>`, "</span>"];
}
