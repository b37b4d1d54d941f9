import * as fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { formatThreadAsMarkdown } from "./to-markdown";

function exportMarkdown({
  question = "Who?",
  sql = "SELECT name FROM t",
  rows = [["Ann"]],
  text = "Ann.",
  html = undefined,
}) {
  const output = { columns: [{ name: "name", type: "TEXT" }], rows, truncated: false, elapsed_ms: 1 };
  const step = { type: "tool-run_select", toolCallId: "c", state: "output-available", input: { sql }, output };
  const messages = [
    { id: "q", role: "user", parts: [{ type: "text", text: question }] },
    { id: "a", role: "assistant", metadata: { status: "answered" }, parts: [step, { type: "text", text, html }] },
  ];
  return formatThreadAsMarkdown("People", messages);
}

const viewer = new MarkdownIt({ html: true, linkify: true });
const parseMarkdown = (markdown) => viewer.parse(markdown, {});
const getInlineTypes = (tokens) => tokens.flatMap(({ children }) => children ?? []).map(({ type }) => type);
const getTextAfter = (tokens, type) =>
  tokens[tokens.findLastIndex((token) => token.type === type) + 1].children.map(({ content }) => content).join("");

const pieces = [
  ...["|", "\\", "`", "```", "*", "_", "<b>", "<img src=y>", "![x](y)", "![x]", "[x]: y", "[", "]", "(y)", "#", "\n"],
  ...["\r", "&amp;", "~~", "订单", "a b", "-", "1.", " ", "    ", "x", "http://a.test", "="],
];
const hostile = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 8 }).map((parts) => parts.join(""));

test("includes each question with its SQL, rows and answer", () => {
  expect(exportMarkdown({ rows: [["Ann"], [null]] })).toBe(
    "# People\n\n## Who?\n\n```sql\nSELECT name FROM t\n```\n\n| name |\n| - |\n| Ann |\n| NULL |\n\n2 rows.\n\nAnn.\n",
  );
});

test("reports a truncated table", () => {
  const rows = Array.from({ length: 101 }, (_, index) => [index]);
  expect(exportMarkdown({ rows })).toContain("| 99 |\n\nFirst 100 rows; more exist.");
});

test("keeps a model's emphasis and multiplication asterisks", () => {
  const markdown = exportMarkdown({ text: "**Ann** has 2*3*4, by `a*b`", html: "" });
  expect(viewer.render(markdown)).toContain("<strong>Ann</strong> has 2*3*4, by <code>a*b</code>");
});

test("model output cannot load resources or escape its blockquote", async () => {
  const property = fc.property(hostile, (text) => {
    const html = viewer.render(`${exportMarkdown({ text, html: "" })}\n## Next`);
    expect(html).not.toMatch(/<(img|b)\b|href="y/);
    expect(html).toMatch(/<h2>Next<\/h2>\n$/);
  });
  await fc.assert(property, { seed: 5, numRuns: 500 });
});

test("any cell, sentence or query round-trips as the same text", async () => {
  const property = fc.property(hostile, (text) => {
    fc.pre(!text.includes("\n\n"));
    const tokens = parseMarkdown(exportMarkdown({ question: text, sql: text, rows: [[text]], text }));
    expect([getTextAfter(tokens, "td_open"), getTextAfter(tokens, "paragraph_open")]).toEqual([text, text]);
    expect(tokens.find(({ type }) => type === "fence").content).toBe(`${text}\n`.replace(/\r\n?/g, "\n"));
    expect(new Set(getInlineTypes(tokens))).toEqual(new Set(["text"]));
  });
  await fc.assert(property, { seed: 5, numRuns: 500 });
});
