import { SquareTerminal } from "lucide-react";
import { type ReactNode, type Ref, useImperativeHandle, useRef } from "react";
import { AddFilesButton } from "@/components/files/add-files-buttons";
import { type RunSql, SqlEditor } from "@/components/result/sql-editor";
import { useSqlDraft } from "@/components/result/use-sql-draft";
import { Button } from "@/components/ui/button";
import { ErrorNotice, Notice } from "@/components/ui/notice";
import { showErrorToast } from "@/components/ui/toast";
import type { SourceOption } from "@/lib/threads/source-option";
import { Composer } from "./composer";
import { SourcePicker } from "./source-picker";
import type { LiveThread } from "./thread-context";
import type { QuestionDraft } from "./use-draft";
import type { SubmitFailure } from "./use-live-thread";

export interface InputHandle {
  /** Inserts `text` at the cursor of the SQL editor or, if that is closed, of the question input. */
  insert: (text: string) => void;
  writeSql: () => void;
}

interface InputAreaProps {
  ref: Ref<InputHandle>;
  thread: LiveThread;
  source: SourceOption;
  sourceOptions: SourceOption[];
  draft: QuestionDraft;
  submitFailure?: SubmitFailure;
}

/** The question input, or the empty SQL editor that replaces it. */
export function InputArea({ ref, thread, source, sourceOptions, draft, submitFailure }: InputAreaProps): ReactNode {
  const sqlDraft = useSqlDraft("input");
  const isWritingSql = sqlDraft.initialSql !== undefined && thread.database !== undefined;
  const editor = useRef<Pick<InputHandle, "insert">>(null);

  useImperativeHandle(ref, () => ({
    insert: (text) => (editor.current ?? draft).insert(text),
    writeSql: () => sqlDraft.open(""),
  }));

  async function stopAnswer(): Promise<void> {
    const error = await thread.conversation.stop();
    if (error) showErrorToast(error);
  }

  const runSql: RunSql = async (sql, signal, parameters) => {
    const error = await thread.runSql(sql, signal, parameters);
    if (!error) sqlDraft.markAsRun(sql);
    return error;
  };

  function closeEditor(): void {
    sqlDraft.close();
    requestAnimationFrame(draft.focus);
  }

  const retry = submitFailure && thread.canAsk && (
    <Button size="sm" onClick={submitFailure.retry}>
      Retry
    </Button>
  );

  return (
    <div className="flex flex-col gap-2">
      {source.kind === "unavailable" && !source.warning && !submitFailure && (
        <Notice tone="warning">
          {source.isRevoked
            ? `Your access to ${source.name} was removed. These results are kept. To ask more, ask its owner or an administrator for access.`
            : `Asklite no longer has ${source.name}. These results are kept, but nothing new can be asked of it.`}
        </Notice>
      )}
      {source.warning && <Notice tone="warning">{source.warning}</Notice>}
      {submitFailure && <ErrorNotice error={submitFailure.error} action={retry} />}
      {isWritingSql && thread.database && (
        <section aria-label="SQL editor" className="card rounded-2xl">
          <SqlEditor
            ref={editor}
            database={thread.database}
            initialSql={sqlDraft.initialSql}
            onRun={runSql}
            onChange={sqlDraft.save}
            onClose={closeEditor}
          />
        </section>
      )}
      <div hidden={isWritingSql}>
        <Composer
          draft={draft}
          database={thread.database}
          placeholder={source.kind === "database" ? "Ask a question" : "Ask, or type words to search for"}
          isAnswering={!thread.canAsk}
          onAsk={thread.ask}
          onStop={stopAnswer}
        >
          <AddFilesButton />
          <SourcePicker source={source} sourceOptions={sourceOptions} />
          {thread.database && (
            <Button variant="ghost" className="px-2!" onClick={() => sqlDraft.open("")}>
              <SquareTerminal />
              Write SQL
            </Button>
          )}
        </Composer>
      </div>
    </div>
  );
}
