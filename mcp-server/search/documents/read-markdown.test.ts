import MarkdownIt from "markdown-it";
import { afterEach, expect, test, vi } from "vitest";
import { parseMarkdownSections } from "./read-markdown";

async function* splitChunks(text: string) {
  for (let index = 0; index < text.length; index += 65_536) yield text.slice(index, index + 65_536);
}

const parseMarkdown = (text: string) => parseMarkdownSections(splitChunks(text));

afterEach(() => vi.restoreAllMocks());

test.each(["\n", "\r\n"])("a long document has the sections of its parts, with %j line endings", async (newline) => {
  const part =
    "Title\n---\n\nSome **bold\ntext**.\n\n1. one\n2. two\n\n```\n# code\n```\n\na | b\n-|-\n1 | 2\n\n".replaceAll(
      "\n",
      newline,
    );
  const [emptySection, section] = await parseMarkdown(part);
  expect(await parseMarkdown(part.repeat(10_000))).toEqual([emptySection, ...Array(10_000).fill(section)]);
});

test("a code block that is longer than a segment has no headings", async () => {
  const code = "# comment\n".repeat(80_000);
  expect(await parseMarkdown(`\`\`\`\n${code}\`\`\`\n# End\n`)).toMatchObject([{ text: code }, { heading: "End" }]);
});

test.each([
  ["list", "", "- word\n"],
  ["table", "a | b\n-|-\n", "word | 1\n"],
  ["line", "", "word "],
  ["line with no spaces", "", "word😀"],
])("a long %s is parsed in bounded segments, and keeps its text", async (_, start, item) => {
  const parse = vi.spyOn(MarkdownIt.prototype, "parse");
  const [{ text }] = await parseMarkdown(start + item.repeat(70_000));
  expect(text.replaceAll("\n", "").match(/word/g)).toHaveLength(70_000);
  expect(text.isWellFormed()).toBe(true);
  expect(parse.mock.calls.length).toBeGreaterThan(1);
  for (const [segment] of parse.mock.calls) expect(segment.length).toBeLessThanOrEqual(256 * 1024);
});
