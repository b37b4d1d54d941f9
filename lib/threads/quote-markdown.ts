import { literalEmphasisPattern } from "./markdown";

const markup =
  /[\\`*[\]<>|~#&$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|:(?=\/\/)|(?<=www)\.|^[-+](?!\d)|(?<=^\d+)[.)](?!\d)/giu;
/** Line breaks, and spaces that would be dropped or would start a block of code. */
const spacing = /[\r\n]|^[ \t]|[ \t]$/g;

const toHtmlEntity = (character: string): string => `&#${character.charCodeAt(0)};`;

/** One line of Markdown that a viewer shows as exactly this text. */
export function escapeMarkdownText(text: string): string {
  return text.replace(markup, "\\$&").replace(spacing, toHtmlEntity);
}

export function formatSqlCodeBlock(sql: string): string {
  const longest = (sql.match(/`+/g) ?? []).reduce((maxLength, run) => Math.max(maxLength, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}sql\n${sql}\n${fence}`;
}

/** Matches the start of an HTML tag, a link or image URL, or a reference definition. */
const activeContentPattern = /<(?=[a-z!?/])|(?<=\])[(:]/gi;
const codeOrMark = new RegExp(`\`[^\`]*\`|${literalEmphasisPattern.source}`, "g");

/** Keeps emphasis and lists but escapes links, images and HTML. The blockquote closes any unterminated code fence. */
export function quoteModelMarkdown(markdown: string): string {
  const sanitized = markdown
    .replace(activeContentPattern, toHtmlEntity)
    .replace(codeOrMark, (match) => (match.startsWith("`") ? match : `\\${match}`));
  return sanitized
    .trim()
    .split(/\r\n?|\n/)
    .map((line) => `> ${line}`)
    .join("\n");
}
