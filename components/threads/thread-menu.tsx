import { Download, Ellipsis, Pencil, Pin, PinOff, Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useRef, useState } from "react";
import { setThreadDeleted, setThreadPinned, setThreadTitle } from "@/app/(app)/actions";
import { Button } from "@/components/ui/button";
import { Menu, MenuItem, MenuSeparator } from "@/components/ui/menu";
import { RenameDialog } from "@/components/ui/rename-dialog";
import { showErrorToast, showToast } from "@/components/ui/toast";
import type { ActionResult } from "@/lib/platform/action-result";
import { catchNetworkError } from "@/lib/platform/http/browser";
import type { Thread } from "@/lib/threads/threads";
import { emitThreadChange } from "./thread-changes";

/** Returns true if `call` succeeded. */
async function applyChange(call: Promise<ActionResult<unknown>>): Promise<boolean> {
  const { error } = await catchNetworkError(call);
  if (error) showErrorToast(error);
  emitThreadChange();
  return !error;
}

export function ThreadMenu({ thread, isOpen }: { thread: Thread; isOpen: boolean }): ReactNode {
  const { id: threadId, title, pinned } = thread;
  const router = useRouter();
  const button = useRef<HTMLButtonElement>(null);
  const [isRenaming, setIsRenaming] = useState(false);

  function startRenaming(): void {
    // Focus the trigger first: the dialog restores focus on close, when the menu item is already unmounted.
    button.current?.focus();
    setIsRenaming(true);
  }

  async function rename(newTitle: string): Promise<ActionResult<unknown>> {
    const result = await setThreadTitle({ threadId, title: newTitle });
    emitThreadChange();
    if (isOpen) router.refresh();
    return result;
  }

  async function remove(): Promise<void> {
    if (!(await applyChange(setThreadDeleted({ threadId, deleted: true })))) return;
    if (isOpen) router.replace("/");
    const undo = { label: "Undo", onClick: () => applyChange(setThreadDeleted({ threadId, deleted: false })) };
    showToast(`Deleted “${title}”`, { action: undo });
  }

  const trigger = (
    <Button ref={button} variant="ghost" size="sm" square aria-label={`Options for ${title}`}>
      <Ellipsis />
    </Button>
  );

  return (
    <>
      <Menu trigger={trigger} align="start">
        <MenuItem onSelect={startRenaming}>
          <Pencil /> Rename
        </MenuItem>
        <MenuItem onSelect={() => applyChange(setThreadPinned({ threadId, pinned: !pinned }))}>
          {pinned ? <PinOff /> : <Pin />} {pinned ? "Unpin" : "Pin"}
        </MenuItem>
        <MenuItem asChild>
          <a href={`/api/threads/${threadId}/markdown`} download>
            <Download /> Download as Markdown
          </a>
        </MenuItem>
        <MenuSeparator />
        <MenuItem danger onSelect={remove}>
          <Trash2 /> Delete
        </MenuItem>
      </Menu>
      {isRenaming && <RenameDialog kind="thread" title={title} rename={rename} onClose={() => setIsRenaming(false)} />}
    </>
  );
}
