import { Table2 } from "lucide-react";
import { type ReactNode, type RefObject, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Button } from "@/components/ui/button";
import { createLazyPanel } from "@/components/ui/create-lazy-panel";
import { showErrorToast } from "@/components/ui/toast";
import type { ChatMessage } from "@/lib/threads/chat-message";
import type { InputHandle } from "./input-area";
import type { LiveThread } from "./thread-context";

const SchemaPanel = createLazyPanel(() => import("../explorer/schema-panel"));

/** Below Tailwind's `lg`, the panel covers the chat. */
const isChatCovered = (): boolean => !matchMedia("(min-width: 64rem)").matches;

/** The schema panel of a thread about a database, and the button that opens it. */
export function useSchemaPanel(
  { database, canAsk, runSql }: LiveThread,
  input: RefObject<InputHandle | null>,
  lastMessage: ChatMessage | undefined,
): { button?: ReactNode; panel?: ReactNode } {
  const [isOpen, setOpen] = useState(false);
  const triggerRef = useRef<HTMLButtonElement>(null);
  if (!database) return {};

  function close(): void {
    // A covered chat is hidden and cannot receive focus until the close is flushed.
    flushSync(() => setOpen(false));
    triggerRef.current?.focus();
  }

  function runInChat(callback: () => unknown): void {
    if (isChatCovered()) close();
    callback();
  }

  async function runPreview(sql: string): Promise<void> {
    const error = await runSql(sql);
    if (error) showErrorToast(error);
  }

  const button = (
    <Button ref={triggerRef} variant="ghost" size="sm" aria-pressed={isOpen} onClick={() => setOpen(!isOpen)}>
      <Table2 />
      Schema
    </Button>
  );
  const panel = isOpen && (
    <div className="flex min-h-0 shrink-0 flex-col bg-surface max-lg:absolute max-lg:inset-0 max-lg:z-20 lg:w-80 lg:border-l">
      <SchemaPanel
        key={database}
        database={database}
        lastFinishedAnswer={canAsk ? lastMessage : undefined}
        onInsert={(text) => runInChat(() => input.current?.insert(text))}
        onPreview={canAsk ? (sql) => runInChat(() => runPreview(sql)) : undefined}
        onWriteSql={() => runInChat(() => input.current?.writeSql())}
        onClose={close}
        onUnreachable={close}
      />
    </div>
  );
  return { button, panel };
}
