import { createContext, use, useEffect, useMemo, useRef, useState } from "react";

/** The prefix of the storage keys of the enclosed editors. It names the user and the thread. */
export const SqlDraftContext = createContext<string | undefined>(undefined);

export interface SqlDraft {
  /** The editor's text when it opened. Undefined while it is closed. */
  initialSql?: string;
  open: (sql: string) => void;
  close: () => void;
  save: (sql: string) => void;
  /** Discards the stored text if `sql` is all of it. Returns false if some text has not been run. */
  markAsRun: (sql: string) => boolean;
}

/** The state of one SQL editor. Text that has not been run is kept in `sessionStorage`, and reopens the editor. */
export function useSqlDraft(editorId: string): SqlDraft {
  const prefix = use(SqlDraftContext);
  const storageKey = prefix && `${prefix}:${editorId}`;
  const [initialSql, setInitialSql] = useState<string>();
  const current = useRef<{ storageKey?: string; unrunSql?: string }>({});

  const actions = useMemo(() => {
    function store(unrunSql: string | undefined, key = current.current.storageKey): void {
      if (current.current.storageKey) sessionStorage.removeItem(current.current.storageKey);
      current.current = { storageKey: key, unrunSql };
      if (key && unrunSql) sessionStorage.setItem(key, unrunSql);
    }
    function close(): void {
      store(undefined);
      setInitialSql(undefined);
    }
    function markAsRun(sql: string): boolean {
      const hasUnrunSql = (current.current.unrunSql ?? sql).trim() !== sql.trim();
      if (!hasUnrunSql) store(undefined);
      return !hasUnrunSql;
    }
    const open = (sql: string): void => setInitialSql((openSql) => openSql ?? sql);
    return { store, open, close, markAsRun, save: (sql: string) => store(sql) };
  }, []);

  // The key changes when a new thread is stored, and the text moves with it.
  useEffect(() => {
    if (!storageKey) return;
    const unrunSql = current.current.unrunSql ?? sessionStorage.getItem(storageKey) ?? undefined;
    actions.store(unrunSql, storageKey);
    if (unrunSql) actions.open(unrunSql);
  }, [storageKey, actions]);

  return { ...actions, initialSql };
}
