import MarkdownIt, { type Token } from "markdown-it";
import type { DocumentSection } from "./passages";

const parser = new MarkdownIt({ html: true });

/** Markdown alone would read its closing line as the underline of a heading. */
const frontMatter = /^---\r?\n([\w-]+:.*?)\r?\n---\r?\n/s;

const separators: Record<string, string> = {
  softbreak: "\n",
  hardbreak: "\n",
  paragraph_close: "\n\n",
  th_close: " | ",
  td_close: " | ",
  tr_close: "\n",
};

/** The most text that is parsed at once. Its tokens can take hundreds of times as much memory. */
const maxSegmentChars = 256 * 1024;

/** The text under each heading, without the mark-up. */
export async function parseMarkdownSections(chunks: AsyncIterable<string>): Promise<DocumentSection[]> {
  let section: DocumentSection = { text: "" };
  const sections = [section];
  for await (const tokens of parseSegments(chunks)) {
    // Joined, since a string that is concatenated token by token retains a node for each.
    const texts: string[] = [];
    for (const [index, token] of tokens.entries()) {
      const previous = tokens[index - 1];
      if (previous?.type === "heading_open") {
        section.text += texts.splice(0).join("");
        section = { text: "", heading: getTokenText(token).trim(), headingLevel: Number(previous.tag.slice(1)) };
        sections.push(section);
      } else {
        texts.push(getTokenText(token));
      }
    }
    section.text += texts.join("");
  }
  return sections;
}

/** Yields the tokens of consecutive segments of at most `maxSegmentChars`. */
async function* parseSegments(chunks: AsyncIterable<string>): AsyncGenerator<Token[]> {
  /** Holds the link reference definitions of earlier segments. */
  const environment = {};
  let buffer = "";
  let isFirstChunk = true;
  for await (const chunk of chunks) {
    buffer += isFirstChunk ? chunk.replace(frontMatter, "$1\n\n") : chunk;
    isFirstChunk = false;
    while (buffer.length > maxSegmentChars) {
      const segment = sliceSegment(buffer);
      const { tokens, unparsed } = splitLastBlock(segment, parser.parse(segment, environment));
      buffer = unparsed + buffer.slice(segment.length);
      yield tokens;
    }
  }
  yield parser.parse(buffer, environment);
}

/** The start of `text`, up to a line break or else a space in the second half of `maxSegmentChars`. */
function sliceSegment(text: string): string {
  const start = text.slice(0, maxSegmentChars);
  const index = [start.lastIndexOf("\n"), start.lastIndexOf(" ")].find((index) => index > maxSegmentChars / 2);
  return index ? start.slice(0, index + 1) : start.replace(/[\ud800-\udbff]$/, "");
}

/** Defers the last block to the next segment, where it may continue. A block that fills the segment is split. */
function splitLastBlock(segment: string, tokens: Token[]): { tokens: Token[]; unparsed: string } {
  const index = tokens.findLastIndex(({ level, map }) => level === 0 && map);
  const block = tokens[index];
  if (!block?.map) return { tokens, unparsed: "" };
  const lines = segment.split(/(?<=\n|\r(?!\n))/).slice(block.map[0]);
  const blockText = lines.join("");
  if (blockText.length < segment.length / 2) return { tokens: tokens.slice(0, index), unparsed: blockText };
  // The content of an unclosed fence has every line but the first. Reopening it keeps its code from becoming headings.
  const isOpenFence = block.type === "fence" && block.content.split(/(?<=\n)/).length === lines.length - 1;
  return { tokens, unparsed: isOpenFence ? `${block.markup.slice(0, maxSegmentChars / 4)}\n` : "" };
}

function getTokenText({ type, content, children, info }: Token): string {
  if (children) return children.map(getTokenText).join("");
  // `info` is the number of an ordered list's item.
  if (type === "list_item_open") return info ? `${info}. ` : "• ";
  if (type.startsWith("html")) return content.replace(/<!--.*?-->|<\/?[a-z][^<>]*>/gis, " ");
  return separators[type] ?? content;
}
