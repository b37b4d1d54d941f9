import { type RefObject, useEffect, useMemo, useRef } from "react";

export interface QuestionDraft {
  textareaRef: RefObject<HTMLTextAreaElement | null>;
  read: () => string;
  write: (text: string) => void;
  /** Inserts `text` at the cursor. */
  insert: (text: string) => void;
  save: () => void;
  focus: () => void;
}

/**
 * The question being typed. It is stored in the textarea, so typing causes no render, and in `sessionStorage` for a
 * reload. The key includes `userId` because a session can expire, and another user sign in, in the same tab.
 */
export function useDraft(userId: string, threadId: string, initial?: string): QuestionDraft {
  const storageKey = `draft:${userId}:${threadId}`;
  const textareaRef = useRef<HTMLTextAreaElement>(null);

  const draft = useMemo(() => {
    const read = (): string => textareaRef.current?.value ?? "";
    const save = (): void =>
      read() ? sessionStorage.setItem(storageKey, read()) : sessionStorage.removeItem(storageKey);
    function write(text: string): void {
      if (textareaRef.current) textareaRef.current.value = text;
      save();
    }
    function insert(text: string): void {
      textareaRef.current?.setRangeText(
        text,
        textareaRef.current.selectionStart,
        textareaRef.current.selectionEnd,
        "end",
      );
      textareaRef.current?.focus();
      save();
    }
    function focus(): void {
      // On a touch screen, focus would raise the keyboard over the page.
      if (!matchMedia("(pointer: coarse)").matches) textareaRef.current?.focus({ preventScroll: true });
    }
    return { textareaRef, read, write, insert, save, focus };
  }, [storageKey]);

  useEffect(() => {
    draft.write(draft.read() || initial || sessionStorage.getItem(storageKey) || "");
  }, [draft, storageKey, initial]);

  useEffect(() => draft.focus(), [draft]);

  return draft;
}
