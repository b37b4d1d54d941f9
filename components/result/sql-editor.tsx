"use client";

import { Play, Square } from "lucide-react";
import { type ReactNode, type Ref, useEffect, useEffectEvent, useImperativeHandle, useRef, useState } from "react";
import { listCompletionTables } from "@/app/(app)/editor/actions";
import { Button } from "@/components/ui/button";
import { ignoreRepeatedClick } from "@/components/ui/ignore-repeated-click";
import { Input } from "@/components/ui/input";
import { ErrorNotice } from "@/components/ui/notice";
import type { ErrorBody } from "@/core/contract/errors";
import type { DialectName } from "@/core/sql/dialect";
import { catchNetworkError, networkError } from "@/lib/platform/http/browser";
import type { SqlTemplate } from "@/lib/threads/chat-message";
import type { Editor } from "./editor/create-editor";

type ParameterTexts = SqlTemplate["parameters"];

/** Runs `sql` and resolves to the error to display beside the editor, if any. */
export type RunSql = (sql: string, signal?: AbortSignal, parameters?: ParameterTexts) => Promise<ErrorBody | undefined>;

interface SqlEditorProps {
  database: string;
  initialSql?: string;
  initialParameters?: ParameterTexts;
  /** The SQL is saved, not run: the button says so, and parameters have no inputs. */
  isSaving?: boolean;
  onRun: RunSql;
  onChange: (sql: string) => void;
  onClose: () => void;
  ref?: Ref<Pick<Editor, "insert">>;
}

export function SqlEditor(props: SqlEditorProps): ReactNode {
  const { database, initialSql = "", isSaving, onRun, onChange, onClose, ref } = props;
  const containerRef = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<Editor>();
  const [running, setRunning] = useState<AbortController>();
  const [failure, setFailure] = useState<ErrorBody>();
  const [dialect, setDialect] = useState<DialectName>();
  const [parameterNames, setParameterNames] = useState<string[]>([]);
  const [parameters, setParameters] = useState(new Map(Object.entries(props.initialParameters ?? {})));

  async function runStatement(): Promise<void> {
    const sql = editor?.getStatement().trim();
    if (!sql || running) return;
    const controller = new AbortController();
    setRunning(controller);
    setFailure(undefined);
    const error = await onRun(sql, controller.signal, Object.fromEntries(parameters));
    if (!controller.signal.aborted) setFailure(error);
    setRunning(undefined);
  }
  const runFromKeyboard = useEffectEvent(runStatement);
  const reportChange = useEffectEvent((sql: string) => {
    onChange(sql);
    setParameterNames(editor?.listParameterNames(dialect) ?? []);
  });
  useEffect(() => setParameterNames(editor?.listParameterNames(dialect) ?? []), [editor, dialect]);

  useEffect(() => {
    const created = import("./editor/create-editor").then(
      ({ createEditor }) =>
        containerRef.current
          ? createEditor(
              containerRef.current,
              initialSql,
              () => runFromKeyboard(),
              (sql) => reportChange(sql),
            )
          : undefined,
      () => void setFailure(networkError),
    );
    void created.then(setEditor);
    return () => void created.then((instance) => instance?.destroy());
  }, [initialSql]);

  useEffect(() => {
    if (editor)
      void catchNetworkError(listCompletionTables({ database })).then(({ data }) => {
        if (data) editor.setCompletionSchema(data);
        setDialect(data?.dialect);
      });
  }, [editor, database]);

  useImperativeHandle(ref, () => ({ insert: (text) => editor?.insert(text) }), [editor]);

  return (
    <div className="flex flex-col gap-2 p-2">
      <div
        ref={containerRef}
        className="min-h-24 rounded-lg border border-line-strong bg-surface focus-within:border-accent focus-within:ring-1 focus-within:ring-accent"
      />
      {!isSaving && parameterNames.length > 0 && (
        <fieldset aria-label="Parameters" className="flex min-w-0 flex-wrap gap-x-4 gap-y-2 px-1">
          {parameterNames.map((name) => (
            // biome-ignore lint/a11y/noLabelWithoutControl: Input renders the control.
            <label key={name} className="flex items-center gap-1.5 text-xs">
              <code>:{name}</code>
              {name === "end" && <span className="text-muted">(excluded)</span>}
              <Input
                size="sm"
                type={name === "start" || name === "end" ? "date" : "text"}
                className="w-32!"
                value={parameters.get(name) ?? ""}
                onChange={({ target }) => setParameters(new Map(parameters).set(name, target.value))}
              />
            </label>
          ))}
        </fieldset>
      )}
      {failure && <ErrorNotice error={failure} />}
      <div className="flex items-center justify-end gap-2">
        <p className="mr-auto pl-1 text-muted text-xs max-sm:hidden">
          Ctrl or ⌘ + Enter {isSaving ? "saves" : "runs"}. Escape, then Tab, leaves.
        </p>
        <Button size="sm" variant="ghost" onClick={onClose}>
          Close
        </Button>
        <Button
          size="sm"
          variant="primary"
          busy={isSaving && running !== undefined}
          onClick={ignoreRepeatedClick(running ? () => running.abort() : runStatement)}
        >
          {!isSaving && (running ? <Square className="size-3" /> : <Play className="size-3" />)}
          {isSaving ? "Save" : running ? "Stop" : "Run"}
        </Button>
      </div>
    </div>
  );
}
