import { acceptCompletion, autocompletion, closeBrackets, closeCompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { Compartment } from "@codemirror/state";
import { EditorView, keymap, placeholder, tooltips } from "@codemirror/view";
import type { DialectName } from "@/core/sql/dialect";
import { listParameterNames } from "@/core/sql/find-parameters";
import { editorTheme } from "./editor-theme";
import { type CompletionSchema, createLanguageExtension } from "./sql-language";

export interface Editor {
  /** The selection, or everything when nothing is selected. */
  getStatement(): string;
  /** The named parameters of the whole text. */
  listParameterNames(dialect?: DialectName): string[];
  insert(text: string): void;
  setCompletionSchema(schema: CompletionSchema): void;
  destroy(): void;
}

export function createEditor(
  parent: HTMLElement,
  text: string,
  onRun: () => void,
  onChange: (text: string) => void,
): Editor {
  const completions = new Compartment();
  function run(): boolean {
    closeCompletion(view);
    onRun();
    return true;
  }
  const view = new EditorView({
    parent,
    doc: text,
    selection: { anchor: text.length },
    extensions: [
      keymap.of([
        { key: "Mod-Enter", run },
        { key: "Tab", run: acceptCompletion },
        indentWithTab,
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && onChange(state.doc.toString())),
      history(),
      closeBrackets(),
      autocompletion({ icons: false }),
      tooltips({ position: "fixed" }),
      completions.of(createLanguageExtension({ tables: [] })),
      placeholder("SELECT …"),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "SQL", tabindex: "0" }),
      editorTheme,
    ],
  });
  view.focus();
  return {
    getStatement(): string {
      const { from, to, empty } = view.state.selection.main;
      return empty ? view.state.doc.toString() : view.state.sliceDoc(from, to);
    },
    listParameterNames: (dialect) => listParameterNames(view.state.doc.toString(), dialect),
    insert(inserted): void {
      view.dispatch(view.state.replaceSelection(inserted));
      view.focus();
    },
    setCompletionSchema: (schema) =>
      view.dispatch({ effects: completions.reconfigure(createLanguageExtension(schema)) }),
    destroy: () => view.destroy(),
  };
}
