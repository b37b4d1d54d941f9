import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const baseTheme = EditorView.theme({
  "&": { fontSize: "13px", maxHeight: "22rem" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--font-mono)", lineHeight: "1.6" },
  ".cm-content": { minHeight: "6rem", padding: "10px 6px", caretColor: "var(--color-ink)" },
  ".cm-placeholder": { color: "var(--color-muted)" },
  ".cm-tooltip": {
    background: "var(--color-surface)",
    border: "1px solid var(--color-line)",
    borderRadius: "8px",
    boxShadow: "var(--shadow-float)",
    overflow: "hidden",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--font-mono)", fontSize: "13px" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "3px 10px" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]": {
    background: "var(--color-accent-soft)",
    color: "var(--color-ink)",
  },
});

const colors = HighlightStyle.define([
  { tag: [tags.keyword, tags.null, tags.bool], color: "var(--color-sql-keyword)" },
  { tag: tags.string, color: "var(--color-sql-string)" },
  { tag: tags.special(tags.string), color: "var(--color-ink)" },
  { tag: tags.number, color: "var(--color-sql-number)" },
  { tag: [tags.standard(tags.name), tags.typeName], color: "var(--color-sql-function)" },
  { tag: tags.comment, color: "var(--color-sql-comment)" },
  { tag: tags.operator, color: "var(--color-sql-operator)" },
]);

export const editorTheme: Extension = [baseTheme, syntaxHighlighting(colors)];
