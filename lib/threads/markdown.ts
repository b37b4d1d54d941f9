import MarkdownIt from "markdown-it";
import cjkFriendly from "markdown-it-cjk-friendly";

/** The marks in 2*3*4, COUNT(*) and __init__, which Markdown would drop as emphasis. */
export const literalEmphasisPattern = /(?<=[\w)])\*(?=[\w(])|(?<=\()\*(?=\))|(?<=_)_|_(?=_)/;

// Prompt injection in a cell can make a model write a URL that exfiltrates data, so images and links are disabled.
const parser = new MarkdownIt({ html: false }).disable(["image", "link", "autolink", "reference"]);

// Chinese has no space after **合计：**, without which CommonMark sees no emphasis.
parser.use(cjkFriendly);

const stickyLiteralPattern = new RegExp(literalEmphasisPattern, "y");
parser.inline.ruler.before("emphasis", "literal", (state, silent) => {
  stickyLiteralPattern.lastIndex = state.pos;
  if (!stickyLiteralPattern.test(state.src)) return false;
  if (!silent) state.pending += state.src[state.pos];
  state.pos += 1;
  return true;
});

// An answer sits under its question's h2.
parser.renderer.rules.heading_open = () => "<h3>";
parser.renderer.rules.heading_close = () => "</h3>";
// A wide table scrolls, by keyboard too.
parser.renderer.rules.table_open = () => '<table tabindex="0">';

/** Renders a model's Markdown as HTML. Images, links and raw HTML remain plain text. */
export function renderMarkdown(text: string): string {
  return parser.render(text);
}
